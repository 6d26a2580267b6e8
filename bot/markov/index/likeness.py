"""Which words of a model can stand in for each other, learned from the model's own text.

Words that have the same neighbours play the same part in a sentence (Schütze, 1995). A word too
rare to tell is taken for an average word with its ending. So no language has to be known.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.markov.arrays import Bytes, Floats, Ids, Indices
from bot.markov.index.model import END, Model
from bot.markov.index.spelling import CASES, spelling_of
from bot.markov.pacing import checkpoint

_SAMPLE = 150_000  # Words of the text that are read, however long it is.
_KNOWN = 5  # A word seen so often is a kind of its own.
DIMENSIONS = 12
_SUFFIX_SLOTS = 65_521
_OFTEN = 0.3  # The share of its places at which a word ends a phrase, if it binds nothing.


@dataclass(frozen=True)
class Likeness:
    """A large model is stored with it, so a change needs a new `packing.VERSION`."""

    # By kind of word:
    vectors: Floats  # Of length 1.
    opening: Floats  # The share of its places at which it opens a sentence.
    binding: Floats  # From 0 if it often ends a phrase, as nouns do, to 1 if it never does.
    share: Floats  # Of the text, for a kind that is one word. 0 for a kind of rare words.
    binding_next: Floats  # The mean `binding` of the words that follow it in the text.
    # By word id. See `Spelling`.
    kind: NDArray[np.uint16]
    stem: Ids
    suffix1: Bytes
    suffix2: Bytes
    marks: Ids
    pauses: Bytes
    case: Bytes

    @property
    def nbytes(self) -> int:
        return sum(table.nbytes for table in vars(self).values())


def likeness_of(model: Model) -> Likeness:
    """For `Model.derived`."""
    stem, *suffixes, marks, pauses, case = spelling_of(model.vocabulary)
    step = len(model.ids) // _SAMPLE + 1
    before, words, after = (
        model.ids[shift:][::step][: (len(model.ids) - 2) // step].astype(np.intp)
        for shift in range(3)
    )
    counts = np.bincount(words, minlength=len(stem))
    one, two, three = (
        (suffix * np.uint32(len(CASES)) + case) % _SUFFIX_SLOTS for suffix in suffixes
    )
    checkpoint()
    levels = [(stem, _KNOWN, 1500), (three, 40, 60), (two, 30, 80), (one, 20, 40)]
    kind = _group(counts, levels, case).astype(np.uint16)
    checkpoint()
    # As a neighbour, a sentence's end is 0 and any other punctuation is 1.
    neighbour = _group(counts, [(stem, 1, 80), (two, 1, 16)], case).astype(np.uint8) + 2
    kinds, neighbours, ends = int(kind.max()) + 1, int(neighbour.max()) + 1, model.vocabulary.ends
    as_left = np.where((pauses > 0) | ends, ~ends, neighbour)
    neighbour[END] = 0
    own, rows = as_left.take(words), kind.take(words).astype(np.intp)
    sides = as_left.take(before), np.where((own < 2) & (after != END), own, neighbour.take(after))
    left, right = (
        np.bincount(rows * neighbours + side, minlength=kinds * neighbours).reshape(kinds, -1)
        for side in sides
    )
    checkpoint()
    table = np.concatenate([left, right], axis=1, dtype=np.float32)
    seen = np.bincount(kind, counts, kinds).astype(np.float32)
    opening: Floats = table[:, 0] / (seen + 2)
    closing = (table[:, neighbours] + table[:, neighbours + 1] + _OFTEN) / (seen + 2)
    binding = (1 - closing / _OFTEN).clip(min=0)
    previous = kind.take(before).astype(np.intp)
    totals = np.bincount(previous, binding.astype(float).take(rows), kinds) + binding.mean()
    binding_next = (totals / (np.bincount(previous, minlength=kinds) + 1)).astype(np.float32)
    share = seen / np.float32(len(words) + 1)
    share[kind[np.bincount(stem, counts).take(stem) < _KNOWN]] = 0
    suffix1, suffix2 = (suffix.astype(np.uint8) for suffix in suffixes[:2])
    by_kind = _vectors(table, seen), opening, binding, share, binding_next
    return Likeness(*by_kind, kind, stem, suffix1, suffix2, marks, pauses, case)


def _group(counts: Indices, levels: Iterable[tuple[Ids, int, int]], case: Bytes) -> Indices:
    """A group for each word: that of its first key which is common enough, or else its case.

    A level is the words' keys, the least count of a key, and the most groups to make.
    """
    groups, made = np.zeros(len(counts), np.int64), len(CASES)
    left, weights = np.arange(len(counts)), counts.astype(float)
    for keys, least, most in levels:
        own = keys.take(left).astype(np.intp)
        totals = np.bincount(own, weights.take(left))
        common = np.flatnonzero(totals >= least)
        common = common[np.argsort(-totals[common], kind="stable")[:most]]
        numbers = np.zeros(len(totals), np.int64)
        numbers[common] = made + np.arange(len(common))
        groups[left] = found = numbers.take(own)
        left, made = left.take(np.flatnonzero(found == 0)), made + len(common)
    groups[left] = case.take(left)
    return groups


def _vectors(table: Floats, seen: Floats) -> Floats:
    """The rows of a table of counts, in its few main directions, which leave out much noise."""
    table *= (table.sum(axis=0) + 1) ** -0.3
    scale = np.sqrt(seen.clip(max=200) / (table.sum(axis=1) + np.float32(1e-9)))
    rows = np.sqrt(table, out=table)
    rows *= scale[:, None]
    # Repeated multiplying finds the main directions, in a fraction of the time that all would take.
    products = (rows.T @ rows).astype(float)
    basis = np.random.default_rng(0).standard_normal((len(products), 2 * DIMENSIONS))
    for _ in range(3):
        basis, _ = np.linalg.qr(products @ (products @ basis))
    _, within = np.linalg.eigh(basis.T @ products @ basis)
    return _unit(rows @ (basis @ within[:, -DIMENSIONS:]).astype(np.float32))


def _unit(rows: Floats) -> Floats:
    scaled: Floats = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + np.float32(1e-9))
    return scaled

"""Which words of a model can stand in for each other, learned from the model's own text.

Words that have the same neighbours play the same part in a sentence (Schütze, 1995). A word too
rare to tell is taken for an average word with its ending. So no language has to be known.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.markov.arrays import Bytes, Flags, Ids, Indices
from bot.markov.index.model import END, Model
from bot.markov.pacing import checkpoint
from bot.markov.writing.auto.spelling import CASES, spelling_of

Floats = NDArray[np.float32]

_SAMPLE = 150_000  # Words of the text that are read, however long it is.
_KNOWN = 5  # A word seen so often is a kind of its own.
_DIMENSIONS = 12
_SUFFIX_SLOTS = 65_521
_OFTEN = 0.3  # The share of its places at which a word ends a phrase, if it binds nothing.


@dataclass(frozen=True)
class Likeness:
    # By kind of word:
    vectors: Floats  # Of length 1.
    binding: Floats  # From 0 if it often ends a phrase, as nouns do, to 1 if it never does.
    share: Floats  # Of the text, for a kind that is one word. 0 for a kind of rare words.
    binding_next: Floats  # The mean of that for the words that follow it.
    # By word id. See `Spelling`.
    kind: NDArray[np.uint16]
    stem: Ids
    suffix1: Bytes
    suffix2: Bytes
    marks: Ids
    pauses: Flags
    case: Bytes

    @property
    def nbytes(self) -> int:
        return sum(table.nbytes for table in vars(self).values())


def likeness_of(model: Model) -> Likeness:
    """For `Model.derived`."""
    stem, *suffixes, marks, pauses, case = spelling_of(model.vocabulary)
    step = len(model.ids) // _SAMPLE + 1
    before, words, after = (
        model.ids[shift:][::step][: (len(model.ids) - 2) // step] for shift in range(3)
    )
    counts = np.bincount(words, minlength=len(stem))
    one, two, three = (
        (suffix * np.uint32(len(CASES)) + case) % _SUFFIX_SLOTS for suffix in suffixes
    )
    checkpoint()
    kind = _group(
        counts, [(stem, _KNOWN, 1500), (three, 40, 60), (two, 30, 80), (one, 20, 40)], case
    )
    checkpoint()
    # As a neighbour, a sentence's end is 0 and any other punctuation is 1.
    neighbour = _group(counts, [(stem, 1, 80), (two, 1, 16)], case) + 2
    neighbours, ends = int(neighbour.max()) + 1, model.vocabulary.ends
    as_left = np.where(pauses | ends, ~ends, neighbour)
    right = np.where(as_left.take(words) < 2, as_left.take(words), neighbour.take(after))
    right[after == END] = 0
    rows = kind.take(words) * 2 * neighbours
    cells = np.concatenate([rows + as_left.take(before), rows + neighbours + right])
    pairs = np.bincount(cells, minlength=(kind.max() + 1) * 2 * neighbours)
    checkpoint()
    table = pairs.reshape(-1, 2 * neighbours).astype(np.float32)
    closing = (table[:, neighbours:][:, :2].sum(axis=1) + _OFTEN) / (table.sum(axis=1) / 2 + 2)
    binding = (1 - closing / _OFTEN).clip(min=0)
    previous = kind.take(before)
    totals = np.bincount(previous, binding.take(kind.take(words)), len(table)) + binding.mean()
    binding_next = (totals / (np.bincount(previous, minlength=len(table)) + 1)).astype(np.float32)
    share = (table.sum(axis=1) / (2 * len(words) + 1)).astype(np.float32)
    share[kind[np.bincount(stem, counts).take(stem) < _KNOWN]] = 0
    suffix1, suffix2 = (suffix.astype(np.uint8) for suffix in suffixes[:2])
    by_kind = _vectors(table), binding, share, binding_next
    return Likeness(*by_kind, kind.astype(np.uint16), stem, suffix1, suffix2, marks, pauses, case)


def _group(counts: Indices, levels: Iterable[tuple[Ids, int, int]], case: Bytes) -> Indices:
    """A group for each word: that of its first key which is common enough, or else its case.

    A level is the words' keys, the least count of a key, and the most groups to make.
    """
    groups, made = case.astype(np.int64), len(CASES)
    left = np.arange(len(counts))
    for keys, least, most in levels:
        keys = keys.take(left)
        totals = np.bincount(keys, counts.take(left))
        common = np.flatnonzero(totals >= least)
        common = common[np.argsort(-totals[common], kind="stable")[:most]]
        numbers = np.zeros(len(totals), np.int64)
        numbers[common] = made + np.arange(len(common))
        found = numbers.take(keys)
        groups[left[found > 0]] = found[found > 0]
        left, made = left[found == 0], made + len(common)
    return groups


def _vectors(table: Floats) -> Floats:
    """The rows of a table of counts, in its few main directions, which leave out much noise."""
    weights = np.sqrt(table.sum(axis=1, keepdims=True).clip(max=400))
    rows = _unit(np.sqrt(table / (table.sum(axis=0) + 1) ** 0.3))
    weighted = rows * weights
    _, directions = np.linalg.eigh(weighted.T @ weighted)
    return _unit(rows @ directions[:, -_DIMENSIONS:])


def _unit(rows: Floats) -> Floats:
    scaled: Floats = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + np.float32(1e-9))
    return scaled

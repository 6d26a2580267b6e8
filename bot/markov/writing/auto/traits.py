"""What `auto` needs to know of hundreds of words at once, as arrays by word id.

They are guessed from each word's count and outermost bytes, which takes no time worth saving
even though a model changes with every message. The search checks the few words that it keeps.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bot.markov.arrays import Bytes, Flags, Indices
from bot.markov.index.model import END, FIRST_WORD, Model
from bot.markov.writing.auto import costs

_OPENERS = "\"'([{_“„«‘‚‹（［「『《〈【〔"
_CLOSERS = "\"')]}_”»’›）］」』》〉】〕"
_PAUSES = ",;:.?!…，、；：。？！" + _CLOSERS
_SMILES = ":)", ";)", "-)", "=)"


@dataclass(frozen=True)
class Traits:
    cost: NDArray[np.float32]
    surprise: NDArray[np.float32]  # Minus the logarithm of its share of the text.
    nesting: NDArray[np.int8]  # 1 if it opens a quote or bracket, -1 if it closes one.
    pauses: Flags  # Whether it ends in punctuation.
    may_open: Flags  # Whether it is a word, and not in lower case.
    ending: NDArray[np.uint16]  # Its last two bytes.

    @property
    def nbytes(self) -> int:
        return sum(table.nbytes for table in vars(self).values())


def traits_of(model: Model) -> Traits:
    """For `Model.derived`."""
    text, offsets = model.vocabulary.text, model.vocabulary.offsets.astype(np.int64)
    ending = _byte_pairs(text, offsets[1:] - 3)
    first = text.take(offsets[:-1])
    may_open = ~_is_lower_case().take(_byte_pairs(text, offsets[:-1]))
    opens = np.zeros(len(first), np.int8)
    for mark in map(str.encode, _OPENERS):
        words = np.flatnonzero(first == mark[0])
        for place in range(1, len(mark)):
            words = words[text.take(offsets[words] + place) == mark[place]]
        opens[words] = 1
    closes, pauses, heading = (table.take(ending) for table in _by_ending())
    surprise = np.log(np.float32(model.words) / np.diff(model.rows).clip(1).astype(np.float32))
    cost = costs.RARITY * surprise + np.float32(costs.HEADING) * heading
    cost[:FIRST_WORD], may_open[:FIRST_WORD], pauses[END] = np.inf, False, True
    return Traits(cost, surprise, opens - closes, pauses, may_open, ending)


def _byte_pairs(text: Bytes, places: Indices) -> NDArray[np.uint16]:
    pairs: NDArray[np.uint16] = text.take(places).astype(np.uint16)
    pairs <<= 8
    pairs |= text[1:].take(places, mode="clip")
    return pairs


@cache
def _is_lower_case() -> Flags:
    """For every two first bytes, which hold a whole Latin, Greek or Cyrillic letter."""
    table = np.zeros((256, 256), np.bool_)
    for letter in filter(str.islower, map(chr, range(0x500))):
        table[tuple(letter.encode())] = True
    return table.ravel()


@cache
def _by_ending() -> Flags:
    """For every two last bytes: whether they close a mark, make a pause, or look like a heading."""
    tables = np.zeros((3, 256, 256), np.bool_)
    closes, pauses, heading = tables
    for table, marks in (closes, _CLOSERS), (pauses, _PAUSES):
        for *before, last in map(str.encode, marks):
            table[before[-1] if before else slice(None), last] = True
    for smile in _SMILES:
        closes[tuple(smile.encode())] = False
    capitals, digits = slice(ord("A"), ord("Z") + 1), slice(ord("0"), ord("9") + 1)
    heading[capitals, capitals] = heading[capitals, ord(".")] = heading[digits, ord(".")] = True
    heading[:, ord("*")] = True
    return tables.reshape(3, -1)

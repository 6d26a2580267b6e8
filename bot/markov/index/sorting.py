"""Sorts a text's positions by the words that follow them."""

import numpy as np

from bot.markov.arrays import Ids, Indices, chunks, insert, where
from bot.markov.index.model import DEPTH, FIRST_WORD, Text
from bot.markov.index.suffixes import Suffixes

_STRIDE = 8


def sort_all(text: Text) -> Ids:
    """The `order` of a model of this text."""
    positions = where(np.arange(len(text.vocabulary)) >= FIRST_WORD, text.ids)
    _sort(text, positions)
    return positions


def sort_into(text: Text, order: Ids, loose: Ids) -> Ids:
    """The same, given the order of all positions but the ascending `loose` ones."""
    if len(loose) * 10 > len(order):
        return sort_all(text)
    loose = loose.copy()
    _sort(text, loose)
    places = [_places(text.ids, order, loose[chunk]) for chunk in chunks(len(loose))]
    return insert(order, np.concatenate(places), loose) if places else order


def _sort(text: Text, positions: Ids) -> None:
    word_bits = (len(text.vocabulary) - 1).bit_length()
    Suffixes(text.ids, word_bits, FIRST_WORD, DEPTH).sort(positions)


def _places(ids: Ids, order: Ids, positions: Ids) -> Indices:
    """Where in `order` each of the sorted positions belongs: a bisection for all at once."""
    low, high = np.zeros(len(positions), np.int64), np.full(len(positions), len(order))
    if len(positions) > _STRIDE**3:
        # A few are placed first, which leaves a short stretch to search for those between them.
        bounds = np.append(_places(ids, order, positions[::_STRIDE]), len(order)).repeat(_STRIDE)
        low, high = bounds[: len(positions)].copy(), bounds[_STRIDE:][: len(positions)].copy()
    windows: np.ndarray = np.ndarray(len(ids) - DEPTH + 1, f"V{4 * DEPTH}", ids, strides=(4,))
    while len(unplaced := np.flatnonzero(low < high)):
        middle = (low[unplaced] + high[unplaced]) >> 1
        ours, theirs = positions[unplaced], order[middle]
        wanted, found = windows[ours].view(np.uint32), windows[theirs].view(np.uint32)
        decides = ((found != wanted) | (wanted < FIRST_WORD)).reshape(-1, DEPTH)
        decides[:, -1] = True
        at = decides.argmax(axis=1) + np.arange(0, len(wanted), DEPTH)
        after = np.where(found[at] == wanted[at], theirs < ours, found[at] < wanted[at])
        low[unplaced[after]] = middle[after] + 1
        high[unplaced[~after]] = middle[~after]
    return low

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


def sort_into(text: Text, order: Ids, loose: Ids, latest: Indices | None = None) -> Ids:
    """The same, given the order of all positions but the `loose` ones.

    `latest` are ascending places in `order` that those, once sorted, are known not to come after.
    """
    if len(loose) * 10 > len(order):
        return sort_all(text)
    loose = loose.copy()
    _sort(text, loose)
    if latest is None:
        latest = np.full(len(loose), len(order))
    places = [_places(text.ids, order, loose[part], latest[part]) for part in chunks(len(loose))]
    return insert(order, np.concatenate(places), loose) if places else order


def _sort(text: Text, positions: Ids) -> None:
    word_bits = (len(text.vocabulary) - 1).bit_length()
    Suffixes(text.ids, word_bits, FIRST_WORD, DEPTH).sort(positions)


def _places(ids: Ids, order: Ids, positions: Ids, latest: Indices) -> Indices:
    """Where in `order` each of the sorted positions belongs: a bisection for all at once."""
    low, high = np.zeros(len(positions), np.int64), latest.copy()
    if len(positions) > _STRIDE**3:
        # A few are placed first, which leaves a short stretch to search for those between them.
        few = _places(ids, order, positions[::_STRIDE], latest[::_STRIDE])
        bounds = np.append(few, len(order)).repeat(_STRIDE)
        low, high = bounds[: len(positions)], np.minimum(high, bounds[_STRIDE:][: len(positions)])
    window = f"V{ids.itemsize * DEPTH}"
    windows: np.ndarray = np.ndarray(len(ids) - DEPTH + 1, window, ids, strides=ids.strides)
    unplaced = np.flatnonzero(low < high)
    middle = high[unplaced] - 1  # After a word is blocked, most belong at their latest place.
    while len(unplaced):
        ours, theirs = positions[unplaced], order[middle]
        wanted, found = windows[ours].view(ids.dtype), windows[theirs].view(ids.dtype)
        decides = ((found != wanted) | (wanted < FIRST_WORD)).reshape(-1, DEPTH)
        decides[:, -1] = True
        at = decides.argmax(axis=1) + np.arange(0, len(wanted), DEPTH)
        after = np.where(found[at] == wanted[at], theirs < ours, found[at] < wanted[at])
        low[unplaced[after]] = middle[after] + 1
        high[unplaced[~after]] = middle[~after]
        unplaced = unplaced[low[unplaced] < high[unplaced]]
        middle = (low[unplaced] + high[unplaced]) >> 1
    return low

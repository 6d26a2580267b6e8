"""Sorts a text's positions by the words that follow them."""

import numpy as np

from bot.markov.arrays import Ids, Indices, chunks, insert, where
from bot.markov.index.model import DEPTH, FIRST_WORD, Text
from bot.markov.index.suffixes import Suffixes


def sort_all(text: Text) -> Ids:
    """The `order` of a model of this text."""
    positions = where(np.arange(len(text.vocabulary)) >= FIRST_WORD, text.ids)
    _sort(text, positions)
    return positions


def sort_into(text: Text, order: Ids, loose: Ids) -> Ids:
    """The same, given the order of all positions but the ascending `loose` ones."""
    if len(loose) * 40 > len(order):
        return sort_all(text)
    loose = loose.copy()
    _sort(text, loose)
    places = [_places(text.ids, order, loose[chunk]) for chunk in chunks(len(loose))]
    return insert(order, np.concatenate(places), loose) if places else order


def _sort(text: Text, positions: Ids) -> None:
    word_bits = (len(text.vocabulary) - 1).bit_length()
    Suffixes(text.ids, word_bits, FIRST_WORD, DEPTH).sort(positions)


def _places(ids: Ids, order: Ids, positions: Ids) -> Indices:
    """Where in `order` each position belongs: a bisection for all of them at once."""
    offsets, each = np.arange(DEPTH), np.arange(len(positions))
    wanted = ids[positions[:, None] + offsets]
    final = wanted < FIRST_WORD
    final[:, -1] = True
    places = np.zeros(len(positions), np.int64)
    for bit in reversed(range(len(order).bit_length())):
        probe = places + (1 << bit)
        others = order.take(probe - 1, mode="clip")
        found = ids[others[:, None] + offsets]
        deciding = ((found != wanted) | final).argmax(axis=1)
        theirs, ours = found[each, deciding], wanted[each, deciding]
        before = np.where(theirs == ours, others < positions, theirs < ours)
        places = np.where(before & (probe <= len(order)), probe, places)
    return places

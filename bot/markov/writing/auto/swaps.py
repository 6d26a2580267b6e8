"""Breaks up a copied run, by swapping a word or two for like ones from another sentence.

In `He stood in the door of the inn`, `door` may become any word that follows `the` elsewhere.
"""

from typing import NamedTuple

import numpy as np

from bot.markov.arrays import Indices
from bot.markov.index.likeness import likeness_of
from bot.markov.index.model import END, Model
from bot.markov.writing.auto import costs
from bot.markov.writing.auto.copies import longest_allowed

_LONGEST_SWAP = 2
# How many words are tried that follow any word, the same word, and the same two words.
_SAMPLES = 8, 150, 60
# The sizes of two tables that are indexed by the last bits of a word's id or stem. That is quicker
# than a table for the whole vocabulary, and it does no harm if two words share an entry.
_NOISES, _SLOTS = 128, 4096
_BEFORE = 2  # Words that are compared ahead of a swap.
_OFFSETS = np.arange(-_BEFORE, _LONGEST_SWAP + 1)[:, None]


class Swap(NamedTuple):
    cost: float
    place: int
    words: list[int]


def best_swap(
    model: Model,
    words: list[int],
    copy: range,
    typed: range,
    may_jump: bool,
    rng: np.random.Generator,
) -> Swap | None:
    """A swap that begins within the `copy`, and changes no word that was `typed`."""
    likeness, length = model.derived(likeness_of), len(words)
    places = np.arange(copy.start, copy.stop) + _OFFSETS
    ours = np.array([*words, *[END] * (_LONGEST_SWAP + 1)], np.uint32).take(places)
    theirs = model.ids.take(_candidates(model, words, copy, rng) + _OFFSETS[:, None], mode="clip")
    old, new = ours[_BEFORE:, :, None], theirs[_BEFORE:]
    if not model.is_chat:  # What follows a sentence's end is of no account.
        new[places[_BEFORE:] >= length] = END

    jump_after, jump_before = (
        (costs.JUMP_AFTER_SWAP, costs.JUMP_BEFORE_SWAP) if may_jump else (np.inf, np.inf)
    )
    doubt, changed, other_marks = costs.doubt_about(model, old, new, jump_after)
    doubt, changed, other_marks = doubt[:, :, 0], changed[:, :, 0], other_marks[:, :, 0]
    other_earlier, other_last = theirs[:_BEFORE] != ours[:_BEFORE, :, None]
    doubt += (
        np.where(other_last, np.float32(jump_before), np.float32(0))
        + costs.OTHER_CONTEXT * other_earlier
        + costs.BINDING_PLACE * likeness.binding_next.take(likeness.kind.take(ours[1]))[:, None]
    )
    cost = costs.of_doubt(doubt)
    first = new[0].astype(np.intp)
    in_sentence = np.zeros(_SLOTS, np.float32)
    in_sentence[likeness.stem.take(words) % _SLOTS] = costs.REPEATED_WORD
    cost += in_sentence.take(likeness.stem.take(first) & _SLOTS - 1)

    last, limit = places[_BEFORE:-1], longest_allowed(length, model.is_chat)
    needed = costs.of_copy(length - 1 - last, limit)
    is_barred = np.zeros(length + _LONGEST_SWAP, np.bool_)
    is_barred[typed.start : typed.stop] = is_barred[length:] = True
    rarities = model.derived(costs.rarities)
    rarer = costs.RARER * (rarities.take(first) - rarities.take(old[0]))
    # Noise is drawn for each word, not each candidate. Otherwise a word that is a candidate many
    # times would nearly always get the lowest noise, and win.
    noise = (costs.NOISE * (1 - rng.random(_NOISES, np.float32))).take(first & _NOISES - 1)
    fits = changed[:-1] & ~(other_marks[:-1] | is_barred.take(last)[..., None])
    fits[1] &= fits[0]
    outlook = np.where(fits, cost + noise * (0.5 + cost) + rarer + needed[..., None], np.inf)
    size, place, column = best = np.unravel_index(outlook.argmin(), outlook.shape)
    if outlook[best] == np.inf:
        return None
    return Swap(float(cost[best]), copy[place], new[: size + 1, place, column].tolist())


def _candidates(model: Model, words: list[int], copy: range, rng: np.random.Generator) -> Indices:
    """For each place of the copy, positions of words that could stand there."""
    anywhere, rows, spans = (0, model.words, 0), model.rows.data, list[int]()
    for place in copy:
        after_one = after_two = anywhere
        if place > 0:
            after_one = after_two = rows[words[place - 1]], rows[words[place - 1] + 1], 1
        if place > 1:
            after_two = *model.span(words[place - 2 : place]), 2
        spans += *anywhere, *after_one, *after_two
    start, stop, size = np.array(spans).reshape(-1, 3, 3).transpose(2, 0, 1).repeat(_SAMPLES, 2)
    ranks = start + (rng.random(start.shape) * (stop - start)).astype(np.int64)
    positions: Indices = model.order.take(ranks, mode="clip") + size
    return positions

"""Breaks up a copied run, by swapping a word or two for like ones from another sentence.

In `He stood in the door of the inn`, `door` may become any word that follows `the` elsewhere.
"""

from typing import NamedTuple

import numpy as np

from bot.markov.arrays import Indices
from bot.markov.index.model import END, Model
from bot.markov.writing.auto import costs
from bot.markov.writing.auto.copies import longest_allowed
from bot.markov.writing.auto.likeness import likeness_of

_LONGEST_SWAP = 2
# How many words are tried that follow any word, the same word, and the same two words.
_SAMPLES = 6, 56, 28
_FAMILIAR = 100  # A word's count, from which a larger one makes it read no smoother.
_NOISES = 127  # Random numbers drawn for the words, by id modulo this.
_OFFSETS = np.arange(-1, _LONGEST_SWAP + 1)[:, None]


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
    places = np.array(copy) + _OFFSETS
    ours = np.array([*words, *[END] * (_LONGEST_SWAP + 1)], np.uint32).take(places)
    before, old = ours[0], ours[1:, :, None]
    positions = _candidates(model, words, copy, rng)
    theirs = model.ids.take(positions + _OFFSETS[:, None], mode="clip")
    if not model.is_chat:  # What follows a sentence's end is of no account.
        theirs[1:][(places[1:] >= length)] = END

    jump_after, jump_before = (
        (costs.JUMP_AFTER_SWAP, costs.JUMP_BEFORE_SWAP) if may_jump else (np.inf, np.inf)
    )
    doubt, changed = (
        table[:, :, 0] for table in costs.doubt_about(likeness, old, theirs[1:], jump_after)
    )
    doubt += np.where(theirs[0] == before[:, None], np.float32(0), np.float32(jump_before))
    doubt += costs.BINDING_PLACE * likeness.binding_next.take(likeness.kind.take(before))[:, None]
    earlier = np.array([words[place - 2] if place > 1 else END for place in copy])[:, None]
    doubt += np.float32(costs.OTHER_CONTEXT) * (
        model.ids.take(positions - 2, mode="clip") != earlier
    )
    cost = costs.of_doubt(doubt)
    cost += costs.REPEATED_WORD * (theirs[1] == np.array(words, np.uint32)[:, None, None]).any(
        axis=0
    )
    counts = [model.rows[1:].take(ids) - model.rows.take(ids) for ids in (old[0], theirs[1])]
    rarer = np.log(counts[0].clip(1, _FAMILIAR) / counts[1].clip(1, _FAMILIAR), dtype=np.float32)
    last = places[1:-1]
    barred = np.logical_or.accumulate(
        (last >= length) | ((typed.start <= last) & (last < typed.stop))
    )
    limit = longest_allowed(length, model.is_chat)
    barred |= _OFFSETS[2:] + 1 > limit
    needed = np.where(barred, np.inf, costs.of_copy(length - 1 - last, limit))
    # By word, or a word that was drawn many times would always have the least.
    noise = costs.NOISE * (1 - rng.random(_NOISES, np.float32)).take(theirs[1] % _NOISES)
    fits = np.logical_and.accumulate(
        likeness.marks.take(theirs[1:-1]) == likeness.marks.take(old[:-1])
    )
    outlook = np.where(
        changed[0] & changed[:-1] & fits,
        cost + noise * (0.5 + cost) + costs.RARER * rarer + needed[..., None],
        np.inf,
    )
    size, place, column = best = np.unravel_index(outlook.argmin(), outlook.shape)
    if outlook[best] == np.inf:
        return None
    return Swap(float(cost[best]), copy[place], theirs[1 : size + 2, place, column].tolist())


def _candidates(model: Model, words: list[int], copy: range, rng: np.random.Generator) -> Indices:
    """For each place of the copy, positions of words that could stand there."""
    spans = [
        number
        for place in copy
        for size in (0, min(place, 1), min(place, 2))
        for number in (*model.span(words[place - size : place]), size)
    ]
    start, stop, size = (
        np.array(spans).reshape(-1, 3, 3).transpose(2, 0, 1).repeat(_SAMPLES, axis=2)
    )
    ranks = start + (rng.random(start.shape) * (stop - start)).astype(np.int64)
    positions: Indices = model.order.take(ranks, mode="clip") + size
    return positions

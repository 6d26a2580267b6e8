"""Breaks up a copied run, by swapping a word or two for like ones from another sentence.

In `He stood in the door of the inn`, `door` may become any word that follows `the` elsewhere.
"""

from typing import NamedTuple

import numpy as np

from bot.markov.index.model import END, Model
from bot.markov.writing.auto import costs
from bot.markov.writing.auto.copies import longest_allowed
from bot.markov.writing.auto.likeness import likeness_of

_LONGEST_SWAP = 2
_PLACES = 80  # Of the word before a swap, whose next words are tried.
_ANYWHERE = 8  # So many of those are replaced by any places, in case that word has no others.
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
    first, count = model.rows.take(before), model.rows.take(before + 1) - model.rows.take(before)
    chance = rng.random((len(copy), _PLACES))
    ranks = first[:, None] + chance * count[:, None]
    ranks[:, :_ANYWHERE] = chance[:, :_ANYWHERE] * model.words
    positions = model.order.take(ranks.astype(np.int64), mode="clip").astype(np.int64)
    positions[:, _ANYWHERE:] += 1
    theirs = model.ids.take(positions + _OFFSETS[:, None], mode="clip")
    if not model.is_chat:  # What follows a sentence's end is of no account.
        theirs[1:][(places[1:] >= length)] = END

    jump_after, jump_before = (
        (costs.JUMP_AFTER_SWAP, costs.JUMP_BEFORE_SWAP) if may_jump else (np.inf, np.inf)
    )
    doubt, changed = (
        table[:, :, 0] for table in costs.doubt_about(likeness, old, theirs[1:], jump_after)
    )
    doubt += np.where(theirs[0] == before[:, None], 0, jump_before)
    doubt += costs.BINDING_PLACE * likeness.binding_next.take(likeness.kind.take(before))[:, None]
    cost = costs.of_doubt(doubt)
    cost += costs.REPEATED_WORD * (theirs[1] == np.array(words)[:, None, None]).any(axis=0)
    counts = [model.rows[1:].take(ids) - model.rows.take(ids) for ids in (old[0], theirs[1])]
    rarer = np.log(counts[0].clip(1, _FAMILIAR) / counts[1].clip(1, _FAMILIAR), dtype=np.float32)
    last = places[1:-1]
    barred = np.logical_or.accumulate(
        (last >= length) | ((typed.start <= last) & (last < typed.stop))
    )
    limit = longest_allowed(length)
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

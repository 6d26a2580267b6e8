"""Joins the head of one sentence to the rest of another that opens in the same way.

    The ghost said that | he would rather not.
    The cook  said that | the soup was late.

The head takes the place of as many words, so the result has the length and the build of the second.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bot.markov.index.likeness import likeness_of
from bot.markov.index.model import FIRST_WORD, Model
from bot.markov.index.spelling import CAPITALS
from bot.markov.writing.auto import costs
from bot.markov.writing.auto.copies import fewest_changes, longest_allowed
from bot.markov.writing.auto.picking import Pick

_NEVER = np.float32(np.inf)


class Draft(NamedTuple):
    cost: float
    ahead: float  # A guess at what its swaps will add.
    words: list[int]
    parts: tuple[int, int]  # Where its head and its tail begin in the model.


def joins(model: Model, pick: Pick, may_jump: bool) -> Iterator[Draft]:
    """For each tail the draft with its best head, the most promising first."""
    heads, tails, sizes, extended, dropped, _ = pick
    if not len(tails.starts):
        return
    likeness = model.derived(likeness_of)
    places = np.arange(sizes.stop)[:, None]
    old, new = (model.ids.take(part.starts + places, mode="clip") for part in (tails, heads))
    old[0, :extended] = new[0, 0]
    jump = costs.JUMP_AT_JOIN if may_jump else np.inf
    doubt, changed, _ = costs.doubt_about(model, old, new, jump)
    cost = costs.of_doubt(doubt + costs.JOIN)
    size = places[1:]  # The arrays from here on are by the head's size, the tail and the head.
    of_heads = np.where((size >= sizes.start) & (size <= heads.lengths), heads.costs, _NEVER)
    if not model.is_chat:
        of_heads += costs.HEADING * (likeness.case.take(new[:-1]) == CAPITALS).cumsum(axis=0)

    # The sooner the last new word comes, the more of the tail is a copy that needs swaps.
    limit = longest_allowed(tails.lengths, model.is_chat)
    copied = costs.of_copy(tails.lengths - places, limit)[..., None]
    ahead, news = np.where(changed[:-1], copied[1:], copied[0]), changed[:-1].astype(np.float32)
    for last in range(1, len(cost)):
        np.copyto(ahead[last], ahead[last - 1], where=~changed[last])
        news[last] += news[last - 1]
    cost = np.where(news > 0, cost + costs.NEW_WORD * news, costs.UNJOINED)
    ahead += costs.of_copy(size, limit)[..., None]
    if model.is_chat:
        ahead += costs.UNCHANGED * np.maximum(fewest_changes(tails.lengths)[:, None] - news, 0)
    cost += of_heads[:, None] + np.where(size < tails.lengths, tails.costs, _NEVER)[..., None]
    # An extended tail must lose its real first word.
    cost[0, :extended] = np.inf
    cost[:, :extended] += np.where(changed[1, :extended], 0, np.inf)
    # A head that goes on as the tail does is counted at the place where they part.
    cost[~changed[1:] & (heads.starts != tails.starts[:, None])] = np.inf
    outlook = cost + ahead - (costs.USUAL * tails.lengths).astype(np.float32)[:, None]

    by_tail = outlook.swapaxes(0, 1).reshape(len(limit), -1)
    best = by_tail.min(axis=1)
    for tail in best.argsort(kind="stable")[: np.count_nonzero(best < np.inf)].tolist():
        last, head = divmod(int(by_tail[tail].argmin()), len(heads.starts))
        start, stop = tails.starts.item(tail), (tails.starts + tails.lengths).item(tail)
        words = new[: last + 1, head].tolist() + model.ids[start + last + 1 : stop].tolist()
        parts = heads.starts.item(head) + dropped, start + dropped
        if min(words) >= FIRST_WORD:
            at = last, tail, head
            yield Draft(cost.item(at), ahead.item(at), words[dropped:], parts)

"""The limits on copying, and where a sentence passes them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from bot.markov.index.model import Model

LONGEST_COPY = 7
SHORTEST_NEW = 3  # Fewer words than this have no room for a join.
_WHOLE_SENTENCE = 5  # No sentence of so many words stands in the source.


def longest_allowed(length: Any) -> Any:
    """The longest run of a sentence that may stand in the source: 70% of it, and at most 7.

    >>> longest_allowed(np.array([2, 3, 4, 5, 8, 30])).tolist()
    [2, 2, 3, 3, 6, 7]
    """
    return np.minimum(np.maximum((7 * length + 4) // 10, SHORTEST_NEW - 1), LONGEST_COPY)


def fewest_changes(length: Any) -> Any:
    """How many of a real sentence's words must change, so that nobody would call it theirs."""
    return (3 * length + 5) // 10


def too_like(words: Sequence[int], real: Sequence[int], typed: range) -> range | None:
    """The longest stretch that the words keep of a real sentence, if they have changed too few."""
    kept = [ours == theirs for ours, theirs in zip(words, real, strict=False)]
    if kept.count(False) >= min(fewest_changes(len(words)), (len(words) - len(typed)) // 2):
        return None
    free = bytes(is_kept and place > 0 and place not in typed for place, is_kept in enumerate(kept))
    longest = max(free.split(b"\0"), key=len)
    return range(free.find(longest), free.find(longest) + len(longest)) or None


def is_short_copy(model: Model, words: list[int]) -> bool:
    """Whether it is a real sentence so short that prose may have it, rather than a garbled one."""
    return len(words) < _WHOLE_SENTENCE and _stands(model, words)


def first_copy(
    model: Model, before: Sequence[int], words: Sequence[int], typed: range, checked: int = 0
) -> range | None:
    """The places in a sentence of its first run that is copied and too long.

    A run may begin in the words `before` it. It is excused if all of it was `typed`.
    Runs that end within the first `checked` words are known to be new.
    """
    text = [*before, *words]
    for first, stop in _runs(model, len(before), words):
        excused = stop <= checked or (first in typed and stop - 1 in typed)
        if not excused and _stands(model, text[len(before) + first : len(before) + stop]):
            return range(max(first, 0), stop)
    return None


def _runs(model: Model, before: int, words: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Every run that has to be new, in the order of their ends."""
    size, ends, clause = int(longest_allowed(len(words))) + 1, model.vocabulary.ends.data, 0
    if len(words) < _WHOLE_SENTENCE and not model.is_chat:
        size = LONGEST_COPY + 1  # See `is_short_copy`.
    for stop, word in enumerate(words, 1):
        if stop >= size:
            yield stop - size, stop
        elif before + stop > LONGEST_COPY:
            yield stop - LONGEST_COPY - 1, stop
        # The question in `“Is there any more tea?” said he.` is a sentence too.
        if ends[word] or stop == len(words):
            if _WHOLE_SENTENCE <= stop - clause < size and not model.is_chat:
                yield clause, stop
            clause = stop


def _stands(model: Model, run: Sequence[int]) -> bool:
    start, stop = model.span(run[:1])
    for depth, word in enumerate(run[1:], 1):
        if start == stop:
            return False
        if stop - start == 1:
            position = model.order.item(start)
            return bool(model.ids[position : position + len(run)].tolist() == run)
        start, stop = model.narrow(start, stop, depth, word, word)
    return start < stop

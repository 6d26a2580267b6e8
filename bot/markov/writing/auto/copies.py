"""The limits on copying, and where a sentence passes them."""

from collections.abc import Iterator, Sequence
from operator import eq
from typing import Any

import numpy as np

from bot.markov.index.model import Model

LONGEST_COPY = 7
SHORTEST_NEW = 3  # Fewer words than this have no room for a join.
_WHOLE_SENTENCE = 5  # No sentence of so many words stands in the source.


def longest_allowed(length: Any, is_chat: bool) -> Any:
    """The longest run of a sentence that may stand in the source: 70% of a message, and at most 7.

    >>> longest_allowed(np.array([3, 4, 5, 8, 30]), True).tolist()
    [2, 3, 3, 6, 7]
    """
    return np.minimum((7 * length + 4) // 10 if is_chat else length - 1, LONGEST_COPY)


def fewest_changes(length: Any) -> Any:
    """How many of a message's words must change, so that its author would not call it theirs."""
    return (3 * length + 5) // 10


def too_like(stems: list[int], real: list[int], typed: range, is_chat: bool) -> range | None:
    """A stretch to change, if a sentence keeps too much of a real one that it was made from.

    Stems are compared, since other capitals or quotes do not make a sentence new.
    """
    kept = bytes(map(eq, stems, real, strict=False))
    size = int(longest_allowed(len(stems), is_chat)) + 1
    first = kept.find(b"\1" * size, max(typed.stop + 1 - size, 0) if size <= len(typed) else 0)
    if first >= 0 and (is_chat or len(stems) >= _WHOLE_SENTENCE):
        return range(first, first + size)
    fewest = min(fewest_changes(len(stems)), (len(stems) - len(typed)) // 2)
    if not is_chat or len(stems) - sum(kept) >= fewest:
        return None
    free = bytes(is_kept and place > 0 and place not in typed for place, is_kept in enumerate(kept))
    longest = max(free.split(b"\0"), key=len)
    return range(free.find(longest), free.find(longest) + len(longest)) or None


def is_short_copy(model: Model, words: list[int]) -> bool:
    """Whether it is a real sentence so short that prose may have it, rather than a garbled one."""
    return len(words) < _WHOLE_SENTENCE and _stands(model, words)


def first_copy(
    model: Model, before: Sequence[int], words: Sequence[int], typed: range
) -> range | None:
    """The places in a sentence of its first run that is copied and too long.

    A run may begin in the words `before` it. It is excused if all of it was `typed`.
    """
    text = [*before, *words]
    for first, stop in _runs(model, len(before), words):
        excused = first in typed and stop - 1 in typed
        if not excused and _stands(model, text[len(before) + first : len(before) + stop]):
            return range(max(first, 0), stop)
    return None


def _runs(model: Model, before: int, words: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Every run that has to be new, in the order of their ends."""
    size, ends, clause = (
        int(longest_allowed(len(words), model.is_chat)) + 1,
        model.vocabulary.ends.data,
        0,
    )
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

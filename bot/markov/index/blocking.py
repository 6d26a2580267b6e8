"""Finds blocked words in a text, also where they are only part of a word or span several."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np
import regex

from bot.markov.arrays import Ids, chunks, code_points, where
from bot.markov.index.model import FIRST_WORD, Text
from bot.markov.text.punctuation import UNSPACED
from bot.markov.text.words import is_unspaced, lower, touches

# A blocked word may begin and end anywhere but between two letters of a spaced script.
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{Mn}}\p{{Mc}}]--[{UNSPACED}\ufe0e\ufe0f]]"
_EDGE = f"(?:(?<!{_LETTER})|(?!{_LETTER}))"


def blocked_positions(text: Text, blocked: frozenset[str]) -> Ids:
    """The positions of the words that hold a blocked word, or a piece of one, ascending."""
    lines = lower(str(text.vocabulary.text.data, "utf-8"))
    line_ends = np.flatnonzero(code_points(lines) == ord("\n"))
    hits = [match.start() for match in _pattern(blocked).finditer(lines)]
    is_blocked = np.zeros(len(text.vocabulary), np.bool_)
    is_blocked[line_ends.searchsorted(hits)] = True
    positions = where(is_blocked, text.ids)

    unspaced = frozenset(filter(is_unspaced, blocked))
    if not unspaced or not is_unspaced(lines):
        return positions
    across = np.fromiter(_across_segments(text.ids, lines, unspaced), np.uint32)
    return np.union1d(positions, across)


def holds_blocked(text: str, blocked: frozenset[str]) -> bool:
    """The same test, for a text that is in no model."""
    return _pattern(blocked).search(lower(text)) is not None


def _across_segments(ids: Ids, lines: str, blocked: frozenset[str]) -> Iterator[int]:
    """The positions of segments that spell a blocked word together with their neighbours."""
    words, pattern, reach = lines.split("\n"), _pattern(blocked), max(map(len, blocked))
    endings = {word[start:] for word in blocked for start in range(1, len(word) - 1)}
    for position in _suspects(ids, words, blocked):
        yield from _spanning(ids, words, position, pattern, reach)
        # A walk could spell one from three segments that never stood together in the text,
        # so the pair that would finish it is broken too.
        middle, last = words[ids[position]], words[ids[position + 1]]
        if any(middle + last[:stop] in endings for stop in range(1, min(reach, len(last) + 1))):
            yield position + 1


def _suspects(ids: Ids, words: list[str], blocked: frozenset[str]) -> Iterator[int]:
    """Where a word's last character and the next word's first are neighbours in a blocked one."""
    firsts = code_points("".join(word[:1] or "\n" for word in words))
    lasts = code_points("".join(word[-1:] or "\n" for word in words)).astype(np.int64) << 21
    pairs = np.sort([0, *(ord(a) << 21 | ord(b) for word in blocked for a, b in pairwise(word))])
    for chunk in chunks(len(ids) - 1):
        sides = lasts.take(ids[:-1][chunk]) | firsts.take(ids[1:][chunk])
        suspect = pairs.take(pairs.searchsorted(sides), mode="clip") == sides
        yield from (np.flatnonzero(suspect) + chunk.start).tolist()


def _spanning(
    ids: Ids, words: list[str], position: int, pattern: regex.Pattern[str], reach: int
) -> Iterator[int]:
    """The positions of the segments that spell a blocked word beginning in the one here."""
    first = spelled = words[ids[position]]
    stop = position + 1
    while len(spelled) < len(first) + reach and ids[stop] >= FIRST_WORD:
        if not touches(words[ids[stop - 1]], words[ids[stop]]):
            break
        spelled += words[ids[stop]]
        stop += 1
    matches = pattern.finditer(spelled, overlapped=True)
    remaining = max((match.end() for match in matches if match.start() < len(first)), default=0)
    while remaining > 0:
        yield position
        remaining -= len(words[ids[position]])
        position += 1


@lru_cache(maxsize=32)
def _pattern(blocked: frozenset[str]) -> regex.Pattern[str]:
    words = sorted(word for word in blocked if word and "\n" not in word)
    return regex.compile(f"{_EDGE}{_tree(words) if words else '(?!)'}{_EDGE}", regex.VERSION1)


def _tree(words: Iterable[str], levels: int = 3) -> str:
    """A pattern for any of the sorted words, the longest first, that branches on first letters."""
    if levels == 0:
        branches = [regex.escape(word) for word in words]
    else:
        branches = [
            first and regex.escape(first) + _tree([word[1:] for word in group], levels - 1)
            for first, group in groupby(words, lambda word: word[:1])
        ]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(reversed(branches))})"

"""Finds where blocked words stand in a model's text, also those that span several segments."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from bot.markov.arrays import Ids, chunks, code_points, union, where
from bot.markov.index.model import FIRST_WORD, Text
from bot.markov.pacing import paced
from bot.markov.text.blocklist import Blocklist, blocked_parts, blocklists
from bot.markov.text.characters import as_seen
from bot.markov.text.words import is_unspaced, lower, touches

_BATCH = 4096  # Words read between two checkpoints.


def blocked_positions(text: Text, blocked: frozenset[str]) -> Ids:
    """The positions of the words that hold a blocked word, or a piece of one, ascending."""
    vocabulary = text.vocabulary
    is_blocked = np.zeros(len(vocabulary), np.bool_)
    # Batches of nothing but ASCII are much quicker to read, so those words are put together.
    is_ascii = np.maximum.reduceat(vocabulary.text, vocabulary.offsets[:-1].astype(np.int64)) < 128
    ids = is_ascii.argsort(kind="stable")
    for batch in paced(ids[chunk] for chunk in chunks(len(ids), _BATCH)):
        spelled = [word + "\n" for word in vocabulary.spell(batch)]
        is_blocked[batch[list(blocked_parts(spelled, blocked))]] = True
    positions = where(is_blocked, text.ids)

    unspaced = [word for word in blocklists(blocked)[0].words if is_unspaced(word)]
    if not unspaced or not is_unspaced(lines := str(vocabulary.text.data, "utf-8")):
        return positions
    words, seen = lines.split("\n"), lower(as_seen(lines)).split("\n")
    across = _across_segments(text.ids, words, seen, Blocklist(unspaced))
    return union(positions, np.fromiter(across, np.uint32))


def _across_segments(
    ids: Ids, words: list[str], seen: list[str], blocked: Blocklist
) -> Iterator[int]:
    """The positions of segments that spell a blocked word together with their neighbours."""
    endings = {word[start:] for word in blocked.words for start in range(1, len(word) - 1)}
    for position in paced(_suspects(ids, seen, blocked.words)):
        yield from _spanning(ids, words, seen, position, blocked)
        # Generating could spell a blocked word from three segments that never stood together.
        # So a segment that would finish one after the segment here is removed too.
        middle, last = seen[ids[position]], seen[ids[position + 1]]
        stops = range(1, min(blocked.longest, len(last) + 1))
        if any(middle + last[:stop] in endings for stop in stops):
            yield position + 1


def _suspects(ids: Ids, words: list[str], blocked: list[str]) -> Iterator[int]:
    """Where two words meet in a pair of characters that also stands in some blocked word."""
    firsts = code_points("".join(word[:1] or "\n" for word in words))
    lasts = code_points("".join(word[-1:] or "\n" for word in words)).astype(np.int64) << 21
    pairs = np.sort([0, *(ord(a) << 21 | ord(b) for word in blocked for a, b in pairwise(word))])
    for chunk in chunks(len(ids) - 1):
        sides = lasts.take(ids[:-1][chunk]) | firsts.take(ids[1:][chunk])
        suspect = pairs.take(pairs.searchsorted(sides), mode="clip") == sides
        yield from (np.flatnonzero(suspect) + chunk.start).tolist()


def _spanning(
    ids: Ids, words: list[str], seen: list[str], position: int, blocked: Blocklist
) -> Iterator[int]:
    """The positions of the segments that spell a blocked word beginning in the one here."""
    first = spelled = seen[ids[position]]
    stop = position + 1
    while len(spelled) < len(first) + blocked.longest and ids[stop] >= FIRST_WORD:
        if not touches(words[ids[stop - 1]], words[ids[stop]]):
            break
        spelled += seen[ids[stop]]
        stop += 1
    remaining = max((end for start, end in blocked.spans(spelled) if start < len(first)), default=0)
    while remaining > 0:
        yield position
        remaining -= len(seen[ids[position]])
        position += 1

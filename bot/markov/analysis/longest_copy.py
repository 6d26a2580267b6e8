"""The longest run of words that a text shares with a model.

The index finds a run of up to DEPTH words. Following its matches further one by one would take
quadratic time on a repetitive model, so the stretches that hold them are scanned with rolling
hashes instead (Karp and Rabin, 1987).
"""

from bisect import bisect_left
from functools import partial

import numpy as np
from numpy.typing import NDArray

from bot.markov.analysis.counts import Span, ids_of, positions_in, spans_of, word_tokens
from bot.markov.arrays import SCRAMBLER, Ids
from bot.markov.index.model import DEPTH, Model
from bot.markov.pacing import paced

STRETCH = 1 << 15  # Words hashed at a time: few enough to stay in the processor's cache.
SIEVE_BITS = 18


class RunHashes:
    """Hashes every run of one length in a row of word ids."""

    def __init__(self, ids: Ids, powers: NDArray[np.uint64]) -> None:
        self.ids = ids
        self._sums = np.zeros(len(ids) + 1, np.uint64)
        np.cumsum(ids * powers[: len(ids)], out=self._sums[1:])
        # Multiplying by these makes a run's hash the same wherever the run starts.
        self._lifts = powers[::-1]

    def hashes(self, length: int) -> NDArray[np.uint64]:
        sums = self._sums[length:] - self._sums[:-length]
        return sums * self._lifts[: len(sums)]


def longest_copy(model: Model, text: Model) -> tuple[int, int | None]:
    """The run's length, and the key of the first passage of the model that holds such a run."""
    by_word = [ids_of(model, word) for word in paced(text.vocabulary.words())]
    words = [by_word[word] for word in text.ids.tolist()]
    length, spans = _longest_in_index(model, words)
    if not length:
        return 0, None
    positions = positions_in(model, spans)
    if length < DEPTH:
        return length, model.key_at(int(positions.min()))
    # An end, a gap or an unknown word becomes a token that is nowhere in the model.
    wanted = np.array([ids[0] if ids else len(model.vocabulary) for ids in words], np.uint32)
    return _longest_from(model, wanted, positions)


def _longest_in_index(model: Model, words: list[list[int]]) -> tuple[int, set[Span]]:
    """The length of the longest shared run, up to DEPTH, and the spans of all that are as long."""
    longest, found = 0, set[Span]()
    for start in paced(range(len(words))):
        for length in range(max(longest, 1), DEPTH + 1):
            if not (spans := spans_of(model, words[start : start + length])):
                break
            if length > longest:
                longest, found = length, set()
            found.update(spans)
    return longest, found


def _longest_from(model: Model, wanted: Ids, positions: Ids) -> tuple[int, int | None]:
    """As `longest_copy`, given the positions where the run may begin."""
    tokens = model.derived(word_tokens)
    step = max(STRETCH, len(wanted))
    powers = np.full(step + len(wanted), SCRAMBLER).cumprod(dtype=np.uint64)
    runs = RunHashes(wanted, powers)
    longest, key = 0, None
    for start in paced((np.flatnonzero(np.bincount(positions // step)) * step).tolist()):
        # Stretches overlap by the text's length, so every copy lies whole in one of them.
        stretch = tokens.take(model.ids[start : start + len(powers)])
        find = partial(_find, runs, RunHashes(stretch, powers))
        if find(longest + 1) is None:
            continue
        longer = range(longest + 1, len(wanted) + 1)
        longest += bisect_left(longer, True, key=lambda length: find(length) is None)
        key = model.key_at(start + (find(longest) or 0))
    return longest, key


def _find(text: RunHashes, stretch: RunHashes, length: int) -> int | None:
    """Where the stretch first has `length` words that also stand together in the text."""
    wanted, present = text.hashes(length), stretch.hashes(length)
    shift = np.uint64(64 - SIEVE_BITS)
    sieve = np.zeros(1 << SIEVE_BITS, bool)
    sieve[wanted >> shift] = True
    places = np.flatnonzero(sieve[(present >> shift).view(np.int64)])
    for place in places[np.isin(present[places], wanted)]:
        run = stretch.ids[place : place + length]
        # Equal hashes are only a hint.
        for origin in np.flatnonzero(wanted == present[place]):
            if np.array_equal(run, text.ids[origin : origin + length]):
                return int(place)
    return None

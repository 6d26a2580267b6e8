"""The longest run of words that a text shares with a model.

The index is only DEPTH words deep, and following its matches one by one takes quadratic time on a
repetitive model. So this scans the model once with rolling hashes (Karp and Rabin, 1987).
"""

from bisect import bisect_left
from functools import partial

import numpy as np
from numpy.typing import NDArray

from bot.markov.analysis.counts import word_tokens
from bot.markov.arrays import Ids
from bot.markov.index.model import FIRST_WORD, Model
from bot.markov.text.words import PHRASE_END

STRETCH = 1 << 15  # Words hashed at a time: few enough to stay in the processor's cache.
BASE = np.uint64(0x9E3779B97F4A7C15)
SIEVE_BITS = 18


class Runs:
    """Hashes every run of one length in a row of word ids."""

    def __init__(self, ids: Ids, powers: NDArray[np.uint64]) -> None:
        self.ids = ids
        self._sums = np.zeros(len(ids) + 1, np.uint64)
        np.cumsum(ids * powers[: len(ids)], out=self._sums[1:])
        # Lifts each run to the same power of BASE, wherever it starts.
        self._lifts = powers[::-1]

    def hashes(self, length: int) -> NDArray[np.uint64]:
        sums = self._sums[length:] - self._sums[:-length]
        return sums * self._lifts[: len(sums)]


def longest_copy(model: Model, text: Model) -> tuple[int, int | None]:
    """The run's length, and the key of the first passage of the model that holds such a run."""
    tokens, wanted = model.derived(word_tokens), _in_tokens_of(model, text)
    step = max(STRETCH, len(wanted))
    powers = np.full(step + len(wanted), BASE).cumprod(dtype=np.uint64)
    runs = Runs(wanted, powers)
    longest, key = 0, None
    for start in range(0, len(model.ids), step):
        # Stretches overlap by the text's length, so every copy lies whole in one of them.
        stretch = tokens.take(model.ids[start : start + len(powers)])
        find = partial(_find, runs, Runs(stretch, powers))
        if find(longest + 1) is None:
            continue
        longer = range(longest + 1, len(wanted) + 1)
        longest += bisect_left(longer, True, key=lambda length: find(length) is None)
        key = model.key_at(start + (find(longest) or 0))
    return longest, key


def _in_tokens_of(model: Model, text: Model) -> Ids:
    """The text in the model's tokens. Ends, gaps and unknown words become one that is nowhere."""
    find, nowhere = model.vocabulary.find, len(model.vocabulary)
    tokens = np.full(len(text.vocabulary), nowhere, np.uint32)
    for word in range(FIRST_WORD, len(tokens)):
        bare = text.vocabulary[word].removesuffix(PHRASE_END)
        tokens[word] = find(bare) or find(bare + PHRASE_END) or nowhere
    return tokens[text.ids]


def _find(text: Runs, stretch: Runs, length: int) -> int | None:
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

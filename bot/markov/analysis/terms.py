"""The `terms` convention: lower case, and each punctuation mark a token of its own."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
import regex

from bot.markov.analysis.counts import Counts, Tally, WordCounts
from bot.markov.arrays import Ids, Indices, offsets_of
from bot.markov.index.model import FIRST_WORD, Model
from bot.markov.pacing import checkpoint, paced
from bot.markov.text.punctuation import PHRASE_END
from bot.markov.text.words import CUSTOM_EMOJI

LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*+"
# Words come one a line, and the line break is matched too. \X keeps an emoji sequence whole.
TERM = regex.compile(rf"\n|{LETTERS}(?:['’]{LETTERS})*+|{CUSTOM_EMOJI}|\X")
NO_TERM = 0
# Work is done in blocks of these sizes, which bounds the temporary lists and arrays.
VOCABULARY_BLOCK, TEXT_BLOCK = 1 << 13, 1 << 19
WORDS_A_SECOND = 5_000_000  # The top speed of counting, to tell `checkpoint` the work ahead.
HASH_MASK = (1 << 20) - 1


def split_terms(words: str) -> list[str]:
    """The terms of a word, or of several words and the line breaks between them."""
    return TERM.findall(words.lower().replace(PHRASE_END, ""))


class TermCounts(Counts):
    """Terms are numbered from 1 in order of first appearance, and their rows stored end to end.

    Each distinct word is split once. The text itself is only ever handled as numbers.
    """

    def __init__(self, model: Model) -> None:
        checkpoint(ahead=min(model.words / WORDS_A_SECOND, 1))
        pairs = PairCounter()
        names, first_terms, last_terms = _split_vocabulary(model, pairs)
        # Terms are looked up by their hashes, which take far less memory than a dict.
        self._hashes = _short_hashes(names)
        self._names = "\n".join([*names, ""]).encode()
        del names
        breaks = np.flatnonzero(np.frombuffer(self._names, np.uint8) == ord("\n"))
        self._name_starts = np.append(0, breaks + 1).astype(np.uint32)

        for start in paced(range(0, len(model.ids), TEXT_BLOCK)):
            ids = model.ids[start : start + TEXT_BLOCK + 1]
            pairs.add(last_terms[ids[:-1]], first_terms[ids[1:]])
        bounds, columns, times = pairs.drain(len(self._hashes))
        times[bounds[NO_TERM] : bounds[NO_TERM + 1]] = 0
        # reduceat needs rows that are not empty. None is yet, since a term at a passage's end or
        # before a blocked word has been counted as followed by NO_TERM.
        starts = bounds[:-1]
        self.occurrences = np.add.reduceat(times, starts, dtype=np.uint32).astype(np.int64)
        times[columns == NO_TERM] = 0
        totals = np.add.reduceat(times, starts, dtype=np.uint32).clip(min=1)
        # For each term u, the sum of P(u,v)² over its row.
        self.squares = np.add.reduceat(np.square(times, dtype=float), starts) / totals / totals
        real = times > 0
        self._row_starts = offsets_of(np.add.reduceat(real, starts, dtype=np.uint32))
        self._columns, self._times = columns[real], times[real]

    @property
    def first_places(self) -> Indices:
        return np.arange(len(self.occurrences))

    @property
    def pairs(self) -> int:
        """How many distinct pairs there are."""
        return len(self._columns)

    @property
    def nbytes(self) -> int:
        return sum(memoryview(part).nbytes for part in vars(self).values())

    def name(self, token: int) -> str:
        return self._names[self._name_starts[token] : self._name_starts[token + 1] - 1].decode()

    def find(self, names: Sequence[str]) -> Indices:
        """The number of each term; NO_TERM for one that is not here."""
        candidates = np.flatnonzero(np.isin(self._hashes, _short_hashes(names), kind="table"))
        known = {self.name(term): term for term in candidates.tolist()}
        return np.array([known.get(name, NO_TERM) for name in names], np.int64)

    def followers(self, token: int) -> Tally:
        row = slice(self._row_starts[token], self._row_starts[token + 1])
        return self._columns[row].astype(np.int64), self._times[row].astype(np.int64)

    def sample_pairs(self, size: int) -> list[tuple[int, int]]:
        """An even sample of the text's pairs, in which a common pair comes more often."""
        ends = self._times.cumsum(dtype=np.uint32)
        steps = ((np.arange(size) + 0.5) * ends[-1] / size).astype(np.uint32)
        cells = ends.searchsorted(steps, "right").astype(np.uint32)
        rows = self._row_starts.searchsorted(cells, "right") - 1
        return list(zip(rows.tolist(), self._columns[cells].tolist(), strict=True))

    def pair(self, first: int, second: int) -> tuple[int, int]:
        """C(first, second), and how many distinct terms follow the first."""
        columns, start, stop = self._columns.data, *self._row_starts.data[first : first + 2]
        cell = bisect_left(columns, second, start, stop)
        seen = cell < stop and columns[cell] == second
        return int(self._times[cell]) if seen else 0, stop - start

    def predecessors(self, token: int) -> Tally:
        cells = np.flatnonzero(self._columns == token)
        rows = self._row_starts.searchsorted(cells, "right") - 1
        return rows, self._times[cells].astype(np.int64)


class PairCounter:
    """A running count of pairs of numbers, each packed into one sorted key."""

    def __init__(self) -> None:
        self._keys = np.zeros(1, np.int64)
        self._times = np.zeros(1, np.uint32)

    def add(self, rows: Ids, columns: Ids, weights: Indices | None = None) -> None:
        keys = rows.astype(np.int64) << 32 | columns
        if weights is None:
            keys, times = np.unique(keys, return_counts=True)
        else:
            keys, groups = np.unique(keys, return_inverse=True)
            times = np.bincount(groups, weights).astype(np.int64)
        places = self._keys.searchsorted(keys)
        new = self._keys.take(places, mode="clip") != keys
        self._times[places[~new]] += times[~new].astype(np.uint32)
        self._keys = np.insert(self._keys, places[new], keys[new])
        self._times = np.insert(self._times, places[new], times[new])

    def drain(self, rows: int) -> tuple[Indices, Ids, Ids]:
        """The rows' bounds, and each pair's column and count. Frees the keys."""
        keys = self._keys
        del self._keys
        return keys.searchsorted(np.arange(rows + 1) << 32), keys.astype(np.uint32), self._times


def _split_vocabulary(model: Model, pairs: PairCounter) -> tuple[list[str], Ids, Ids]:
    """The terms by number, and each word's first and last. Counts the pairs inside words."""
    words = WordCounts(model)
    by_appearance = np.argsort(words.first_places[FIRST_WORD:]) + FIRST_WORD
    numbers = defaultdict(count(NO_TERM + 1).__next__, {"\n": NO_TERM})
    first_terms, last_terms = np.full((2, len(model.vocabulary)), NO_TERM, np.uint32)
    for start in paced(range(0, len(by_appearance), VOCABULARY_BLOCK)):
        block = by_appearance[start : start + VOCABULARY_BLOCK]
        found = split_terms("\n".join(["", *model.vocabulary.spell(block), ""]))
        terms = np.fromiter(map(numbers.__getitem__, found), np.uint32, len(found))
        breaks = np.flatnonzero(terms == NO_TERM)
        first_terms[block], last_terms[block] = terms[breaks[:-1] + 1], terms[breaks[1:] - 1]
        inner = np.flatnonzero((terms[:-1] != NO_TERM) & (terms[1:] != NO_TERM))
        uses = words.occurrences[block].repeat(np.diff(breaks))
        pairs.add(terms[inner], terms[inner + 1], uses[inner])
    return ["", *list(numbers)[1:]], first_terms, last_terms


def _short_hashes(names: Iterable[str]) -> Ids:
    return (np.fromiter(map(hash, names), np.int64) & HASH_MASK).astype(np.uint32)

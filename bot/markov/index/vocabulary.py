"""A model's distinct words, held as one string of bytes."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.markov.arrays import (
    Bytes,
    CharacterTable,
    Flags,
    Ids,
    Indices,
    chunks,
    code_points,
    from_code_points,
    insert,
    offsets_of,
    ranges,
)
from bot.markov.index.suffixes import Suffixes
from bot.markov.text.punctuation import CLOSING_MARKS, PHRASE_END, SENTENCE_ENDS
from bot.markov.text.words import ends_sentence, fold, is_letter, is_unspaced, join, lower

END = 0  # A passage's end.
GAP = 1  # Where a blocked word or a secret stood.
FIRST_WORD = 2

LINE_FEED = ord("\n")
_letters = CharacterTable(is_letter)
# Indexed by a word's last two bytes: whether it is worth asking `ends_sentence` about the word.
_MAY_END_SENTENCE = np.zeros((256, 256), np.bool_)
for _mark in map(str.encode, SENTENCE_ENDS + PHRASE_END + CLOSING_MARKS):
    _MAY_END_SENTENCE[_mark[-2] if len(_mark) > 1 else slice(None), _mark[-1]] = True


@dataclass(frozen=True, slots=True, eq=False)
class Lines:
    """Words as lines of UTF-8, to sort and fold many of them without a Python call for each."""

    text: Bytes  # Each word and a line feed.
    offsets: Ids  # Word i is text[offsets[i]:offsets[i + 1] - 1].

    @staticmethod
    def parse(data: bytes) -> Lines:
        text = np.frombuffer(data, np.uint8)
        stops = np.flatnonzero(text == LINE_FEED) + 1
        return Lines(text, np.concatenate([[0], stops]).astype(np.uint32))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        offsets = self.offsets.data
        return str(self.text.data[offsets[index] : offsets[index + 1] - 1], "utf-8")

    def words(self) -> list[str]:
        return str(self.text.data, "utf-8").split("\n")[:-1]

    def take(self, indices: NDArray[Any]) -> Lines:
        starts = self.offsets.take(indices)
        lengths = self.offsets[1:].take(indices) - starts
        parts = [self.text.take(ranges(starts[c], lengths[c])) for c in chunks(len(starts))]
        return Lines(np.concatenate([self.text[:0], *parts]), offsets_of(lengths))

    def ranking(self) -> Indices:
        """The indices of the lines in sorted order. Equal lines keep their order."""
        starts = self.offsets[:-1].copy()
        Suffixes(self.text, 8, LINE_FEED + 1, len(self.text)).sort(starts)
        ranking = np.empty(len(self), np.int64)
        # Sorting each start together with its rank is much faster than `argsort`.
        ranks = np.arange(len(self))
        ranking[np.sort(starts.astype(np.int64) << 31 | ranks) & (1 << 31) - 1] = ranks
        return ranking

    def folded(self) -> Lines:
        """`words.fold` of every line."""
        cuts = [*self.offsets[:-1:8192].tolist(), len(self.text)]
        parts = (str(self.text.data[start:stop], "utf-8") for start, stop in pairwise(cuts))
        return Lines.parse(b"".join(_fold_lines(part).encode() for part in parts))


def _fold_lines(text: str) -> str:
    codes = code_points(lower(text))
    # A run of symbols at the start or the end of a line is dropped, unless it is the whole line.
    symbol = (_letters(codes) == 0) & (codes != LINE_FEED)
    edges = np.flatnonzero(np.diff(symbol, prepend=False))
    starts, stops = edges[::2], edges[1::2]
    goes = (codes[starts - 1] == LINE_FEED) != (codes[stops] == LINE_FEED)
    return from_code_points(np.delete(codes, ranges(starts[goes], (stops - starts)[goes])))


def _sort_key(word: str) -> str:
    return f"{fold(word)}\0{word}"


@dataclass(frozen=True, slots=True, eq=False)
class Vocabulary(Lines):
    """Words sorted by their fold and then their spelling, and numbered in that order.

    So an id does not depend on when its word was learned, and a look-up is a bisection.
    END and GAP come first, and are spelled as empty strings.
    """

    ends: Flags  # Whether a sentence ends with the word. True for END.

    @staticmethod
    def of(lines: Lines) -> tuple[Vocabulary, Ids]:
        """The vocabulary of distinct words, and each one's id. END and GAP must come first."""
        by_spelling = lines.ranking()
        ranking = by_spelling[lines.take(by_spelling).folded().ranking()]
        ids = np.empty(len(lines), np.uint32)
        ids[ranking] = np.arange(len(lines))
        lines = lines.take(ranking)

        last = lines.offsets[1:].astype(np.int64) - 2
        ends = _MAY_END_SENTENCE[lines.text.take(last - 1, mode="clip"), lines.text.take(last)]
        ends[ends] = list(map(ends_sentence, lines.take(np.flatnonzero(ends)).words()))
        ends[END] = True
        return Vocabulary(lines.text, lines.offsets, ends), ids

    @property
    def nbytes(self) -> int:
        return self.text.nbytes + self.offsets.nbytes + self.ends.nbytes

    def spell(self, ids: Sequence[int] | NDArray[Any]) -> list[str]:
        """The words of many ids at once."""
        return self.take(np.asarray(ids, np.int64)).words()

    def render(self, texts: Sequence[list[int]]) -> list[str]:
        """Many texts at once, none of them empty, with a line feed for each END between words."""
        ids = array("I")
        for text in texts:
            ids.fromlist(text)
        lines = self.take(np.frombuffer(ids, np.uint32))
        data, stops = np.maximum(lines.text, ord(" ")), lines.offsets[1:] - 1
        data[stops[np.cumsum(list(map(len, texts)), dtype=np.int64) - 1]] = 0
        # An END is spelled as nothing. It becomes a line feed, in place of the space before it.
        breaks = stops[np.diff(lines.offsets) == 1]
        data[breaks] = LINE_FEED
        spaced = np.delete(data, breaks - 1).tobytes().decode()
        rendered = spaced.split("\0")[:-1]
        if not is_unspaced(spaced):
            return rendered
        return ["\n".join(join(line.split(" ")) for line in text.split("\n")) for text in rendered]

    def find(self, word: str) -> int | None:
        """The id of exactly this spelling."""
        place = self._place(word)
        return place if place < len(self) and self[place] == word else None

    def matching(self, word: str) -> range:
        """The ids of all spellings of a word."""
        folded = fold(word)
        return self.between(folded, folded + "\0")

    def starting(self, prefix: str) -> range:
        """The ids of the words whose fold starts with the fold of `prefix`."""
        folded = fold(prefix)
        return self.between(folded, folded + "\U0010ffff")

    def between(self, low: str, high: str) -> range:
        """The ids of the words with `low <= fold(word) < high`."""
        start = bisect_left(self, low, FIRST_WORD, key=fold)
        # Most ranges are short, so one look 16 words ahead usually saves a full search.
        near = min(start + 16, len(self))
        stop = near if near < len(self) and fold(self[near]) >= high else len(self)
        return range(start, bisect_left(self, high, start, stop, key=fold))

    def only(self, kept: Flags) -> Vocabulary:
        """The vocabulary without the words whose flag is not set."""
        lengths = np.diff(self.offsets)
        text = self.text[np.repeat(kept, lengths)]
        return Vocabulary(text, offsets_of(lengths[kept]), self.ends[kept])

    def union(self, other: Vocabulary) -> tuple[Vocabulary, Ids, Ids]:
        """The vocabulary of both, and what the ids of each have become in it."""
        if not self.prefers_bisection(len(other) - FIRST_WORD):
            index = dict(zip(self.words(), count()))
            indices = np.array([index.get(word, -1) for word in other.words()])
            indices[END], new = END, indices < 0
            del index
            indices[new] = np.arange(len(self), len(self) + new.sum())
            both = Lines.parse(self.text.tobytes() + other.only(new).text.tobytes())
            union, ids = Vocabulary.of(both)
            return union, ids[: len(self)], ids[indices]

        words = other.words()[FIRST_WORD:]
        found = [self._place(word) for word in words]
        is_new = [p == len(self) or self[p] != word for p, word in zip(found, words, strict=True)]
        places, new = np.array([END, GAP, *found]), np.array([False, False, *is_new])
        lengths = np.diff(other.offsets)[new]
        text_places = np.repeat(self.offsets[places[new]], lengths)
        union = Vocabulary(
            insert(self.text, text_places, other.only(new).text),
            offsets_of(insert(np.diff(self.offsets), places[new], lengths)),
            insert(self.ends, places[new], other.ends[new]),
        )
        is_own = insert(np.ones(len(self), np.bool_), places[new], ~new[new])
        other_ids = places + new.cumsum() - new
        return union, np.flatnonzero(is_own).astype(np.uint32), other_ids.astype(np.uint32)

    def prefers_bisection(self, words: int) -> bool:
        """Whether so many words are sooner looked up one by one than by reading all of these."""
        return words * 30 < len(self)

    def _place(self, word: str) -> int:
        return bisect_left(self, _sort_key(word), FIRST_WORD, key=_sort_key)

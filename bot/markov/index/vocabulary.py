"""A model's distinct words, held as one string of bytes."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.markov.arrays import Flags, Ids, insert, offsets_of
from bot.markov.index.lines import LINE_FEED, Lines
from bot.markov.text.punctuation import CLOSING_MARKS, PHRASE_END, SENTENCE_ENDS
from bot.markov.text.words import ends_sentence, fold, is_unspaced, join

END = 0  # A passage's end.
GAP = 1  # Where a blocked word stood.
FIRST_WORD = 2

# By a word's last byte.
_MAY_END_SENTENCE = np.zeros(256, np.bool_)
_MAY_END_SENTENCE[[mark.encode()[-1] for mark in SENTENCE_ENDS + PHRASE_END + CLOSING_MARKS]] = True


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
    def of(lines: Lines) -> tuple["Vocabulary", Ids]:
        """The vocabulary of distinct words that follow two empty lines, and the id of each."""
        by_spelling = lines.ranking()
        ranking = by_spelling[lines.take(by_spelling).folded().ranking()]
        ids = np.empty(len(lines), np.uint32)
        ids[ranking] = np.arange(len(lines))
        lines = lines.take(ranking)

        last_bytes = lines.text.take(lines.offsets[1:].astype(np.int64) - 2)
        ends = _MAY_END_SENTENCE.take(last_bytes)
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
        # An END is an empty line. It stays one, and the space before it goes.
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
        # Most ranges are short, which one look tells.
        near = min(start + 16, len(self))
        stop = near if near < len(self) and fold(self[near]) >= high else len(self)
        return range(start, bisect_left(self, high, start, stop, key=fold))

    def only(self, kept: Flags) -> "Vocabulary":
        """The vocabulary without the words whose flag is not set."""
        lengths = np.diff(self.offsets)
        text = self.text[np.repeat(kept, lengths)]
        return Vocabulary(text, offsets_of(lengths[kept]), self.ends[kept])

    def union(self, other: "Vocabulary") -> tuple["Vocabulary", Ids, Ids]:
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

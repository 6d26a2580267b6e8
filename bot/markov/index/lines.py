"""Words as lines of UTF-8, to sort and fold many of them without a Python call for each."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.markov.arrays import (
    Bytes,
    CharacterTable,
    Ids,
    Indices,
    chunks,
    code_points,
    from_code_points,
    offsets_of,
    ranges,
)
from bot.markov.index.suffixes import Suffixes
from bot.markov.text.words import is_letter, lower

LINE_FEED = ord("\n")
_letters = CharacterTable(is_letter)


@dataclass(frozen=True, slots=True, eq=False)
class Lines:
    text: Bytes  # Each word and a line feed.
    offsets: Ids  # Word i is text[offsets[i]:offsets[i + 1] - 1].

    @staticmethod
    def parse(data: bytes) -> "Lines":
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

    def take(self, indices: NDArray[Any]) -> "Lines":
        starts = self.offsets.take(indices)
        lengths = self.offsets[1:].take(indices) - starts
        parts = [self.text.take(ranges(starts[c], lengths[c])) for c in chunks(len(starts))]
        return Lines(np.concatenate([self.text[:0], *parts]), offsets_of(lengths))

    def ranking(self) -> Indices:
        """The indices of the lines in sorted order. Equal lines keep theirs."""
        starts = self.offsets[:-1].copy()
        Suffixes(self.text, 8, LINE_FEED + 1, len(self.text)).sort(starts)
        ranking = np.empty(len(self), np.int64)
        ranking[starts.argsort()] = np.arange(len(self))
        return ranking

    def folded(self) -> "Lines":
        """`words.fold` of every line."""
        cuts = [*self.offsets[:-1:8192].tolist(), len(self.text)]
        parts = (str(self.text.data[start:stop], "utf-8") for start, stop in pairwise(cuts))
        return Lines.parse(b"".join(_fold_lines(part).encode() for part in parts))


def _fold_lines(text: str) -> str:
    codes = code_points(lower(text))
    # Runs of symbols go if they are at one end of a line, but not at both.
    symbol = (_letters(codes) == 0) & (codes != LINE_FEED)
    edges = np.flatnonzero(np.diff(symbol, prepend=False))
    starts, stops = edges[::2], edges[1::2]
    goes = (codes[starts - 1] == LINE_FEED) != (codes[stops] == LINE_FEED)
    return from_code_points(np.delete(codes, ranges(starts[goes], (stops - starts)[goes])))

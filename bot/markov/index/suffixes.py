"""Sorts places in an array by the symbols from there on: the words of a text, or bytes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bot.markov.arrays import Bytes, Flags, Ids, chunks

_PIECE = 1 << 15


@dataclass(frozen=True)
class Suffixes:
    """numpy sorts plain integers fastest by far, so symbols and position are packed into one.

    That holds only a few symbols, but each further round sorts only what is still tied.
    """

    symbols: Ids | Bytes
    symbol_bits: int
    lowest: int  # A symbol below this one is the last to be compared.
    depth: int  # And no more than this many are.

    def sort(self, positions: Ids) -> None:
        """Sorts in place. Positions of equal suffixes come out ascending."""
        size = min(_PIECE, 1 << (self._free_bits - self.symbol_bits))
        groups = [(positions, 0)]
        while groups:
            group, depth = groups.pop()
            tied, depth = self._round(group, np.zeros(len(group), np.uint64), depth)
            for start, stop in _pieces(tied, size) if depth < self.depth else ():
                if stop - start > size:
                    groups.append((group[start:stop], depth))
                else:
                    self._settle(group[start:stop], tied[start : stop + 1], depth)

    @property
    def _free_bits(self) -> int:
        return 64 - len(self.symbols).bit_length()

    def _settle(self, positions: Ids, tied: Flags, depth: int) -> None:
        """Sorts within many small groups at once, by putting each one's number in its keys."""
        slots = np.arange(len(positions))
        while depth < self.depth and tied.any():
            unsettled = np.flatnonzero(tied[:-1] | tied[1:])
            slots = slots.take(unsettled)
            ties = positions.take(slots)
            numbers = np.cumsum(~tied.take(unsettled), dtype=np.uint64) - np.uint64(1)
            tied, depth = self._round(ties, numbers, depth)
            positions[slots] = ties

    def _round(self, positions: Ids, keys: np.ndarray, depth: int) -> tuple[Flags, int]:
        """Sorts by ascending `keys`, which it uses up, then by as many more symbols as fit.

        Returns whether each position is still tied with the one before, and the depth reached.
        """
        bits, position_bits = self.symbol_bits, 64 - self._free_bits
        room = self._free_bits - int(keys[-1:].sum()).bit_length()
        reached = min(self.depth, depth + room // bits)
        last = len(self.symbols) - 1
        for chunk in chunks(len(keys)):
            key, at = keys[chunk], positions[chunk].astype(np.int64)
            symbol = None
            for offset in range(depth, reached):
                following = self.symbols[min(offset, last) :].take(at, mode="clip")
                symbol = following if symbol is None else following * (symbol >= self.lowest)
                key <<= bits
                key |= symbol
            key <<= position_bits
            key |= at.view(np.uint64)
        keys.sort()
        np.bitwise_and(keys, (1 << position_bits) - 1, out=positions, casting="unsafe")

        keys >>= position_bits
        tied = np.zeros(len(keys) + 1, np.bool_)
        np.equal(keys[1:], keys[:-1], out=tied[1:-1])
        keys &= (1 << bits) - 1
        tied[:-1] &= keys >= self.lowest
        return tied, reached


def _pieces(tied: Flags, size: int) -> Iterator[tuple[int, int]]:
    """Ranges of whole groups of ties, at most `size` long unless they are a single group."""
    flags, start = tied.tobytes(), 0
    while start < len(flags) - 1:
        stop = max(flags.rfind(0, start + 1, start + size + 1), flags.find(0, start + 1))
        yield start, stop
        start = stop

"""Numbers the words of UTF-8 text without making a Python object of each."""

from collections import defaultdict
from itertools import count

import numpy as np
from numpy.typing import NDArray

from bot.markov.arrays import SCRAMBLER, Bytes, Flags, Ids, Indices, ranges

KEY_BYTES = 16
# For each length of word, a mask that blanks the bytes after the word's end.
_MASKS = (np.tri(KEY_BYTES + 1, KEY_BYTES, -1, np.uint8) * np.uint8(255)).view(np.uint64)
_SECOND_SCRAMBLER = np.uint64(0xC2B2AE3D27D4EB4F)
_SLOT_BITS = 16, 18, 20, 21  # Of each table in turn.

type Keys = NDArray[np.uint64]  # For each word, a row of two numbers that hold its bytes.


class Interner:
    """Gives each distinct word the next number.

    Numpy searches a few hash tables, for many words at once. A word stays for good in the first
    table that had its slot free, so one that comes to a free slot is new. Words of over KEY_BYTES,
    and those that find all their slots taken, are kept in a dict, which only costs time.
    """

    def __init__(self, first: int) -> None:
        self.size = first
        self.lines = bytearray(b"\n" * first)  # The words by number, each with a line feed.
        self._keys: Keys = np.zeros((first, 2), np.uint64)  # By number, with room to spare.
        self._tables: dict[int, Ids] = {}  # A slot holds a word's number, or 0 while it is free.
        self._others: defaultdict[bytes, int] = defaultdict()

    def number(self, data: Bytes, starts: Indices, lengths: Indices) -> Ids:
        """The numbers of these words. KEY_BYTES of white space must follow the last."""
        numbers = np.empty(len(starts), np.uint32)
        too_long = lengths > KEY_BYTES
        sought = np.flatnonzero(~too_long)
        windows: np.ndarray = np.ndarray(len(data) - KEY_BYTES, f"V{KEY_BYTES}", data, strides=(1,))
        keys = windows[starts.take(sought)].view(np.uint64).reshape(-1, 2)
        keys &= _MASKS.take(lengths.take(sought), axis=0)

        firsts = []  # Where each new word stands, in the order of their numbers.
        for bits in _SLOT_BITS:
            if len(sought):
                numbers[sought], new, missed = self._search(bits, keys)
                firsts.append(sought.take(new))
                sought, keys = sought.take(missed), keys.take(missed, axis=0)
        if len(sought := np.append(sought, np.flatnonzero(too_long))):
            numbers[sought], new = self._ask(_lines(data, starts[sought], lengths[sought]))
            firsts.append(sought.take(new))
        if firsts:
            new = np.concatenate(firsts)
            self.lines += _lines(data, starts.take(new), lengths.take(new))
        return numbers

    def _search(self, bits: int, keys: Keys) -> tuple[Ids, Indices, Indices]:
        """The numbers in these words' slots, which words are new, and which found another there."""
        if bits not in self._tables:
            self._tables[bits] = np.zeros(1 << bits, np.uint32)
        table = self._tables[bits]
        # Each table has a hash of its own, so words that collide in one part in the next.
        hashes = keys[:, 0] * SCRAMBLER + keys[:, 1] * _SECOND_SCRAMBLER
        hashes ^= hashes >> bits
        slots = (hashes * SCRAMBLER >> (64 - bits)).view(np.int64)
        numbers: Ids = table.take(slots)

        # Of the words that come to one free slot, one wins it.
        homeless = np.flatnonzero(numbers == 0)
        free = slots.take(homeless)
        table[free] = homeless
        new = homeless[table.take(free) == homeless]
        first, self.size = self.size, self.size + len(new)
        if self.size > len(self._keys):
            self._keys = np.concatenate([self._keys, np.empty((self.size, 2), np.uint64)])
        self._keys[first : self.size] = keys.take(new, axis=0)
        table[slots.take(new)] = np.arange(first, self.size)
        numbers[homeless] = table.take(free)
        return numbers, new, np.flatnonzero(_differ(self._keys.take(numbers, axis=0), keys))

    def _ask(self, lines: bytes) -> tuple[Indices, Indices]:
        """The numbers of these words by the dict, and which words are new."""
        self._others.default_factory = count(self.size).__next__
        numbers = np.fromiter(map(self._others.__getitem__, lines.split()), np.int64)
        new = np.flatnonzero(np.diff(np.maximum.accumulate(np.append(self.size - 1, numbers))))
        self.size += len(new)
        return numbers, new


def _lines(data: Bytes, starts: Indices, lengths: Indices) -> bytes:
    lines = data.take(ranges(starts, lengths + 1))
    lines[(lengths + 1).cumsum() - 1] = ord("\n")
    return lines.tobytes()


def _differ(keys: Keys, others: Keys) -> Flags:
    """Which rows differ. Reading a row's two flags as one number is much faster than `any`."""
    differs: Flags = (keys != others).view(np.uint16)[:, 0] != 0
    return differs

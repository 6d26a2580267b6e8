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
_MAX_SLOT_BITS = 18


class Interner:
    """Gives each distinct word the next number.

    The numbers are kept in a dict. In front of it is a hash table that numpy searches for many
    words at once. Each slot holds one whole word of up to 16 bytes, so a hit is always right. A
    collision or a longer word is looked up in the dict, which only costs time.
    """

    def __init__(self, first: int) -> None:
        self.numbers: dict[str, int] = defaultdict(count(first).__next__)
        self._seen = 0
        self._clear(1)

    def number(self, data: Bytes, starts: Indices, lengths: Indices) -> Ids:
        """The numbers of these words. KEY_BYTES of white space must follow the last."""
        self._seen += len(starts)
        if self._seen > 1 << self._bits - 1 and self._bits < _MAX_SLOT_BITS:
            self._clear(min(self._seen.bit_length() + 3, _MAX_SLOT_BITS))
        windows: np.ndarray = np.ndarray(len(data) - KEY_BYTES, f"V{KEY_BYTES}", data, strides=(1,))
        keys = windows[starts].view(np.uint64).reshape(-1, 2)
        keys &= _MASKS.take(lengths, axis=0, mode="clip")
        hashes = keys[:, 0] * SCRAMBLER + keys[:, 1] * _SECOND_SCRAMBLER
        slots = (hashes >> (64 - self._bits)).view(np.int64)

        numbers: Ids = self._numbers.take(slots)
        too_long = lengths > KEY_BYTES
        missed = np.flatnonzero(_differ(self._keys.take(slots, axis=0), keys) & ~too_long)

        # Several missed words may hash to one slot, and one of them wins it. Only the winner and
        # the words that differ from it are looked up in the dict; its repeats copy its number.
        self._numbers[slots[missed]] = missed
        owners = self._numbers.take(slots[missed]).astype(np.int64)
        same = ~_differ(keys.take(owners, axis=0), keys.take(missed, axis=0))
        winners = missed[owners == missed]
        asked = np.concatenate([winners, missed[~same], np.flatnonzero(too_long)])
        numbers[asked] = self._ask(data, starts[asked], lengths[asked])
        numbers[missed[same]] = numbers[owners[same]]

        self._keys[slots[winners]] = keys.take(winners, axis=0)
        self._numbers[slots[winners]] = numbers[winners]
        return numbers

    def _ask(self, data: Bytes, starts: Indices, lengths: Indices) -> Ids:
        spaced = np.maximum(data.take(ranges(starts, lengths + 1)), ord(" "))
        words = str(spaced.data, "utf-8").split(" ")
        return np.fromiter(map(self.numbers.__getitem__, words), np.uint32, len(starts))

    def _clear(self, bits: int) -> None:
        self._bits = bits
        self._keys = np.zeros((1 << bits, 2), np.uint64)
        self._numbers = np.zeros(1 << bits, np.uint32)


def _differ(keys: NDArray[np.uint64], others: NDArray[np.uint64]) -> Flags:
    """Which rows differ. Reading a row's two flags as one number is much faster than `any`."""
    differs: Flags = (keys != others).view(np.uint16)[:, 0] != 0
    return differs

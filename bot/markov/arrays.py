"""Array idioms that the engine shares."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Ids = NDArray[np.unsignedinteger[Any]]  # 32 bits wide, unless `id_type` chose the width.
type Indices = NDArray[np.int64]
type Floats = NDArray[np.float32]
type Flags = NDArray[np.bool_]
type Bytes = NDArray[np.uint8]

SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)  # Multiplying by it spreads a number over all 64 bits.


def id_type(count: int) -> type[np.unsignedinteger[Any]]:
    """The type for numbers up to `count`. A narrower array is sooner stored and loaded."""
    return np.uint16 if count < 1 << 16 else np.uint32


def chunks(length: int, size: int = 1 << 15) -> Iterator[slice]:
    """Slices that cover a length. By default, what is computed from one fits the CPU's cache."""
    return (slice(start, start + size) for start in range(0, length, size))


def look_up[Item: np.generic](
    table: NDArray[Item], keys: NDArray[Any], out: NDArray[Item] | None = None
) -> NDArray[Item]:
    """`table[keys]`, without the 64-bit copy of all the keys that numpy would make."""
    values = np.empty(len(keys), table.dtype) if out is None else out
    for chunk in chunks(len(keys)):
        table.take(keys[chunk], out=values[chunk], mode="clip")
    return values


def where(flags: Flags, keys: NDArray[Any]) -> Ids:
    """The indices of the keys whose flag is set."""
    found = [
        (np.flatnonzero(flags.take(keys[chunk])) + chunk.start).astype(np.uint32)
        for chunk in chunks(len(keys))
    ]
    return np.concatenate([np.empty(0, np.uint32), *found])


def offsets_of(lengths: NDArray[Any]) -> Ids:
    """Where things of these lengths start when laid end to end, and where the last one stops."""
    offsets = np.zeros(len(lengths) + 1, np.uint32)
    np.cumsum(lengths, dtype=np.uint32, out=offsets[1:])
    return offsets


def ranges(starts: NDArray[Any], lengths: NDArray[Any]) -> Indices:
    """The numbers of several ranges, one range after the other."""
    lengths = lengths.astype(np.int64)
    numbers: Indices = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
    numbers += np.arange(len(numbers))
    return numbers


def union(first: Ids, second: Ids) -> Ids:
    """`np.union1d`, several times as fast."""
    both = np.concatenate([first, second])
    both.sort()
    return np.concatenate([both[:1], both[1:][both[1:] != both[:-1]]])


def insert[Item: np.generic](
    array: NDArray[Item], places: NDArray[Any], values: NDArray[Item]
) -> NDArray[Item]:
    """`np.insert` for ascending places, at the speed of a plain copy when they are few."""
    if len(places) * 200 > len(array):
        return np.insert(array, places.astype(np.int64), values)
    result = np.empty(len(array) + len(places), array.dtype)
    for shift, (start, stop) in enumerate(pairwise([0, *places.tolist(), len(array)])):
        result[start + shift : stop + shift] = array[start:stop]
    result[places + np.arange(len(places))] = values
    return result


def code_points(text: str) -> Ids:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def from_code_points(codes: Ids) -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


class CharacterTable:
    """A function from a character to a number below 255, applied to arrays of code points."""

    def __init__(self, function: Callable[[str], int]) -> None:
        self._function = function
        self._table = np.zeros(0x110000, np.uint8)  # One more than the answer; 0 until asked.

    def __call__(self, codes: Ids) -> Bytes:
        answers = look_up(self._table, codes)
        if not answers.all():
            for code in np.flatnonzero(np.bincount(codes[answers == 0])).tolist():
                self._table[code] = self._function(chr(code)) + 1
            answers = look_up(self._table, codes)
        answers -= 1
        return answers

"""A model as bytes: its version, its arrays as they lie in memory, and a checksum."""

import struct
import unicodedata
import zlib
from collections.abc import Iterator
from itertools import islice

import numpy as np

from bot.markov.arrays import Bytes
from bot.markov.index.likeness import DIMENSIONS, Likeness, likeness_of
from bot.markov.index.model import Model
from bot.markov.index.vocabulary import Vocabulary

# Raise it whenever the same passages would give other arrays, or other bytes.
VERSION = 4
# From so many words on, the likeness is stored too: it is learned while the rest is being written.
WITH_LIKENESS = 200_000

_HEADER = struct.Struct("<Q8s")  # The version, and that of Unicode, which decides how words sort.
_LABEL = struct.Struct("<Q8s")  # Before each array: its length and its type.
_CHECKSUM = struct.Struct("<Q")
_UNICODE = unicodedata.unidata_version.encode().ljust(8)
_PAGE = 512  # In 8-byte numbers.


def pack(model: Model) -> bytearray:
    return bytearray().join(pack_in_pieces(model, 1 << 20))


def pack_in_pieces(model: Model, size: int) -> Iterator[bytes]:
    """The same bytes, without a copy of the whole model. `size` is a multiple of 4,096."""
    piece: list[memoryview] = []
    room, checksum = size, 0
    for part in _parts(model):
        while len(part) >= room:
            data = b"".join([*piece, part[:room]])
            piece, part, room, checksum = [], part[room:], size, _checksum(data, checksum)
            yield data
        piece.append(part)
        room -= len(part)
    data = b"".join(piece)
    yield data + _CHECKSUM.pack(_checksum(data, checksum))


def _parts(model: Model) -> Iterator[memoryview]:
    yield memoryview(_HEADER.pack(VERSION, _UNICODE))
    for array in _arrays(model):
        yield memoryview(_LABEL.pack(array.size, array.dtype.str.encode().ljust(8)))
        yield array.ravel().view(np.uint8).data
        yield memoryview(bytes(-array.nbytes % 8))


def _arrays(model: Model) -> Iterator[np.ndarray]:
    yield from (model.vocabulary.text, model.vocabulary.offsets, model.vocabulary.ends)
    yield from (model.ids, model.rows, model.passage_starts, model.keys, model.paragraph_starts)
    yield model.order
    yield np.frombuffer("".join(f"{word}\n" for word in sorted(model.blocked)).encode(), "u1")
    if model.words >= WITH_LIKENESS:
        yield from vars(model.derived(likeness_of)).values()


def unpack(data: bytes | bytearray | memoryview) -> Model:
    """The model, as views of `data`. Raises ValueError if that is damaged or of another version."""
    if len(data) < _HEADER.size + _CHECKSUM.size or len(data) % 8:
        raise ValueError("The stored model is cut short.")
    if _HEADER.unpack_from(data) != (VERSION, _UNICODE):
        raise ValueError("The stored model is of another version.")
    body = memoryview(data)[: -_CHECKSUM.size]
    if _CHECKSUM.unpack(data[-_CHECKSUM.size :]) != (_checksum(body),):
        raise ValueError("The stored model is damaged.")
    arrays = _read_arrays(np.frombuffer(body, np.uint8)[_HEADER.size :])
    vocabulary = Vocabulary(*islice(arrays, 3))
    ids, rows, passage_starts, keys, paragraph_starts, order, blocked, *likeness = arrays
    words = frozenset(blocked.tobytes().decode().split("\n")[:-1])
    model = Model(vocabulary, ids, rows, passage_starts, keys, paragraph_starts, order, words)
    if likeness:
        vectors, *tables = likeness
        model.keep(likeness_of, Likeness(vectors.reshape(-1, DIMENSIONS), *tables))
    return model


def _read_arrays(data: Bytes) -> Iterator[np.ndarray]:
    while len(data):
        length, kind = _LABEL.unpack_from(data.data)
        array = data[_LABEL.size :].view(kind.decode().strip())[:length]
        yield array
        data = data[_LABEL.size + array.nbytes + -array.nbytes % 8 :]


def _checksum(data: bytes | memoryview, so_far: int = 0) -> int:
    """A CRC of the sum of each page. A CRC of every byte would take most of the time to load."""
    numbers = np.frombuffer(data, "<u8")
    return zlib.crc32(np.add.reduceat(numbers, np.arange(0, len(numbers), _PAGE)).data, so_far)

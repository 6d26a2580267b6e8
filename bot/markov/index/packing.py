"""A model as bytes: a header, then its arrays as they lie in memory."""

import struct
import unicodedata
import zlib
from collections.abc import Iterator

import numpy as np

from bot.markov.index.model import Model
from bot.markov.index.vocabulary import Vocabulary

# Raise it whenever the same passages would give other arrays, or other bytes.
VERSION = 2

_TYPES = "u1", "<u4", "?", "<u4", "<u4", "<i8", "<i8", "<u4", "<u4", "u1"
_CHECKSUM = struct.Struct("<Q")
# The version, that of Unicode (which decides how words sort), and each array's length.
_HEADER = struct.Struct(f"<Q8s{len(_TYPES)}Q")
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
    vocabulary = model.vocabulary
    blocked = np.frombuffer("".join(f"{word}\n" for word in sorted(model.blocked)).encode(), "u1")
    arrays: tuple[np.ndarray, ...] = (
        *(vocabulary.text, vocabulary.offsets, vocabulary.ends),
        *(model.ids, model.rows, model.passage_starts, model.keys, model.paragraph_starts),
        *(model.order, blocked),
    )
    yield memoryview(_HEADER.pack(VERSION, _UNICODE, *map(len, arrays)))
    for array, kind in zip(arrays, _TYPES, strict=True):
        yield np.ascontiguousarray(array, kind).view(np.uint8).data
        yield memoryview(bytes(-array.nbytes % 8))


def unpack(data: bytes | bytearray | memoryview) -> Model:
    """The model, as views of `data`. Raises ValueError if that is damaged or of another version."""
    if len(data) < _HEADER.size + _CHECKSUM.size or len(data) % 8:
        raise ValueError("The stored model is cut short.")
    version, unicode, *lengths = _HEADER.unpack_from(data)
    if (version, unicode) != (VERSION, _UNICODE):
        raise ValueError("The stored model is of another version.")
    if _CHECKSUM.unpack(data[-_CHECKSUM.size :]) != (
        _checksum(memoryview(data)[: -_CHECKSUM.size]),
    ):
        raise ValueError("The stored model is damaged.")
    arrays, rest = [], np.frombuffer(data, np.uint8)[_HEADER.size :]
    for length, kind in zip(lengths, _TYPES, strict=True):
        arrays.append(rest.view(kind)[:length])
        rest = rest[arrays[-1].nbytes + -arrays[-1].nbytes % 8 :]
    text, offsets, ends, ids, rows, passage_starts, keys, paragraph_starts, order, blocked = arrays
    vocabulary = Vocabulary(text, offsets, ends)
    words = frozenset(blocked.tobytes().decode().split("\n")[:-1])
    return Model(vocabulary, ids, rows, passage_starts, keys, paragraph_starts, order, words)


def _checksum(data: bytes | memoryview, so_far: int = 0) -> int:
    """A CRC of the sum of each page. A CRC of every byte would take most of the time to load."""
    numbers = np.frombuffer(data, "<u8")
    return zlib.crc32(np.add.reduceat(numbers, np.arange(0, len(numbers), _PAGE)).data, so_far)

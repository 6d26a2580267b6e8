"""A model as bytes: its version, its arrays as they lie in memory, and their lengths."""

import struct
import unicodedata
import zlib
from collections.abc import Iterator

import numpy as np

from bot.markov.index.likeness import DIMENSIONS, Likeness, likeness_of
from bot.markov.index.model import Model
from bot.markov.index.vocabulary import Vocabulary

# Raise it whenever the same passages would give other arrays, or other bytes.
VERSION = 3
# From so many words on, the likeness is stored too: it is learned while the rest is being written.
WITH_LIKENESS = 200_000

_OF_MODEL = "u1", "<u4", "?", "<u4", "<u4", "<i8", "<i8", "<u4", "<u4", "u1"
_OF_LIKENESS = "<f4", "<f4", "<f4", "<f4", "<f4", "<u2", "<u4", "u1", "u1", "<u4", "u1", "u1"
_TYPES = _OF_MODEL + _OF_LIKENESS
_HEADER = struct.Struct("<Q8s")  # The version, and that of Unicode, which decides how words sort.
_LENGTHS = struct.Struct(f"<{len(_TYPES)}Q")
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
    lengths = [0] * len(_TYPES)
    for number, array in enumerate(_arrays(model)):
        stored = np.ascontiguousarray(array, _TYPES[number]).ravel()
        lengths[number] = len(stored)
        yield stored.view(np.uint8).data
        yield memoryview(bytes(-stored.nbytes % 8))
    yield memoryview(_LENGTHS.pack(*lengths))


def _arrays(model: Model) -> Iterator[np.ndarray]:
    yield from (model.vocabulary.text, model.vocabulary.offsets, model.vocabulary.ends)
    yield from (model.ids, model.rows, model.passage_starts, model.keys, model.paragraph_starts)
    yield model.order
    yield np.frombuffer("".join(f"{word}\n" for word in sorted(model.blocked)).encode(), "u1")
    if model.words >= WITH_LIKENESS:
        yield from vars(model.derived(likeness_of)).values()


def unpack(data: bytes | bytearray | memoryview) -> Model:
    """The model, as views of `data`. Raises ValueError if that is damaged or of another version."""
    if len(data) < _HEADER.size + _LENGTHS.size + _CHECKSUM.size or len(data) % 8:
        raise ValueError("The stored model is cut short.")
    if _HEADER.unpack_from(data) != (VERSION, _UNICODE):
        raise ValueError("The stored model is of another version.")
    body = memoryview(data)[: -_CHECKSUM.size]
    if _CHECKSUM.unpack(data[-_CHECKSUM.size :]) != (_checksum(body),):
        raise ValueError("The stored model is damaged.")
    arrays, rest = [], np.frombuffer(data, np.uint8)[_HEADER.size :]
    for length, kind in zip(_LENGTHS.unpack(body[-_LENGTHS.size :]), _TYPES, strict=True):
        arrays.append(rest.view(kind)[:length])
        rest = rest[arrays[-1].nbytes + -arrays[-1].nbytes % 8 :]
    *own, blocked = arrays[: len(_OF_MODEL)]
    text, offsets, ends, ids, rows, passage_starts, keys, paragraph_starts, order = own
    vocabulary = Vocabulary(text, offsets, ends)
    words = frozenset(blocked.tobytes().decode().split("\n")[:-1])
    model = Model(vocabulary, ids, rows, passage_starts, keys, paragraph_starts, order, words)
    vectors, *tables = arrays[len(_OF_MODEL) :]
    if len(vectors):
        model.keep(likeness_of, Likeness(vectors.reshape(-1, DIMENSIONS), *tables))
    return model


def _checksum(data: bytes | memoryview, so_far: int = 0) -> int:
    """A CRC of the sum of each page. A CRC of every byte would take most of the time to load."""
    numbers = np.frombuffer(data, "<u8")
    return zlib.crc32(np.add.reduceat(numbers, np.arange(0, len(numbers), _PAGE)).data, so_far)

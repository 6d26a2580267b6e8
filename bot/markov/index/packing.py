"""A model as bytes: a header, then its arrays as they lie in memory."""

import struct
import unicodedata
import zlib

import numpy as np

from bot.markov.index.model import Model
from bot.markov.index.vocabulary import Vocabulary

# Raise it whenever the same passages would give other arrays, or other bytes.
VERSION = 2

_TYPES = "u1", "<u4", "?", "<u4", "<u4", "<i8", "<i8", "<u4", "<u4"
_CHECKSUM = struct.Struct("<Q")
# The version, that of Unicode (which decides how words sort), and each array's length.
_HEADER = struct.Struct(f"<Q8s{len(_TYPES)}Q")
_UNICODE = unicodedata.unidata_version.encode().ljust(8)
_PAGE = 512  # In 8-byte numbers.


def pack(model: Model) -> bytearray:
    vocabulary = model.vocabulary
    arrays: tuple[np.ndarray, ...] = (
        *(vocabulary.text, vocabulary.offsets, vocabulary.ends),
        *(model.ids, model.rows, model.passage_starts, model.keys, model.paragraph_starts),
        model.order,
    )
    parts: list[bytes | memoryview] = [_HEADER.pack(VERSION, _UNICODE, *map(len, arrays))]
    for array, kind in zip(arrays, _TYPES, strict=True):
        parts += np.ascontiguousarray(array, kind).data, bytes(-array.nbytes % 8)
    data = bytearray().join([*parts, bytes(_CHECKSUM.size)])
    _CHECKSUM.pack_into(data, len(data) - _CHECKSUM.size, _checksum(data))
    return data


def unpack(data: bytes | bytearray) -> Model:
    """The model, as views of `data`. Raises ValueError if that is damaged or of another version."""
    if len(data) < _HEADER.size + _CHECKSUM.size or len(data) % 8:
        raise ValueError("The stored model is cut short.")
    version, unicode, *lengths = _HEADER.unpack_from(data)
    if (version, unicode) != (VERSION, _UNICODE):
        raise ValueError("The stored model is of another version.")
    if _CHECKSUM.unpack(data[-_CHECKSUM.size :]) != (_checksum(data),):
        raise ValueError("The stored model is damaged.")
    arrays, rest = [], np.frombuffer(data, np.uint8)[_HEADER.size :]
    for length, kind in zip(lengths, _TYPES, strict=True):
        arrays.append(rest.view(kind)[:length])
        rest = rest[arrays[-1].nbytes + -arrays[-1].nbytes % 8 :]
    text, offsets, ends, ids, rows, passage_starts, keys, paragraph_starts, order = arrays
    vocabulary = Vocabulary(text, offsets, ends)
    return Model(vocabulary, ids, rows, passage_starts, keys, paragraph_starts, order)


def _checksum(data: bytes | bytearray) -> int:
    """A CRC of the sum of each page: one of every byte would be most of the time to load."""
    numbers = np.frombuffer(data, "<u8")[:-1]
    return zlib.crc32(np.add.reduceat(numbers, np.arange(0, len(numbers), _PAGE)).data)

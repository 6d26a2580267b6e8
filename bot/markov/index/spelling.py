"""What a word's spelling says about it, for a whole vocabulary at once."""

import unicodedata
from typing import NamedTuple

import numpy as np

from bot.markov.arrays import Bytes, CharacterTable, Ids, chunks, code_points, id_type
from bot.markov.index.model import END, GAP
from bot.markov.index.vocabulary import Vocabulary
from bot.markov.pacing import checkpoint

# The case of a word. One that is only punctuation has MARK.
MARK, LOWER, UPPER, DIGIT, CASELESS, CAPITALS = CASES = range(6)
_MOST_MARKS = 3  # Read at each end of a word.
_BASE = np.uint32(131)  # Of the hashes.


@CharacterTable
def _case_of(character: str) -> int:
    category = unicodedata.category(character)
    if category[0] == "P":
        return MARK
    return {"Ll": LOWER, "Lu": UPPER, "Nd": DIGIT}.get(category, CASELESS)


@CharacterTable
def _is_semicolon(character: str) -> int:
    return "SEMICOLON" in unicodedata.name(character, "")


class Spelling(NamedTuple):
    """Arrays by word id. Those of type `Ids` hold hashes, which are only good for comparing."""

    stem: Ids  # Shared by `The`, `the` and `“the,`.
    suffix1: Ids  # The last letter.
    suffix2: Ids
    suffix3: Ids
    marks: Ids  # The punctuation around the letters, or 0.
    pauses: Bytes  # 1 if there is any after them, and 2 for a semicolon.
    case: Bytes


def spelling_of(vocabulary: Vocabulary) -> Spelling:
    parts = []
    for chunk in chunks(len(vocabulary)):
        checkpoint()
        offsets = vocabulary.offsets[chunk.start : chunk.stop + 1]
        parts.append(_read(str(vocabulary.text.data[offsets[0] : offsets[-1]], "utf-8")))
    whole = Spelling(*map(np.concatenate, zip(*parts, strict=True)))
    whole.stem[[END, GAP]] = whole.marks[[END, GAP]] = 1, 2
    # Different words can share a hash. The spellings of one word have neighbouring ids, so each
    # run of equal hashes gets a number of its own instead.
    is_new = np.diff(whole.stem, prepend=whole.stem[:1]) != 0
    stems = np.cumsum(is_new, dtype=id_type(len(vocabulary)))
    return whole._replace(stem=stems)


def _read(lines: str) -> Spelling:
    codes = code_points(lines)
    cases = _case_of(codes)
    stops = np.flatnonzero(codes == ord("\n"))
    first, last = np.concatenate([[0], stops[:-1] + 1]), stops - 1
    marks = np.zeros(len(stops), np.uint32)
    for edge, step in (last, -1), (first, 1):
        marked = np.flatnonzero(cases.take(edge) == MARK)
        for _ in range(_MOST_MARKS):
            marked = marked[(cases.take(edge[marked]) == MARK) & (first[marked] <= last[marked])]
            marks[marked] = marks[marked] * _BASE + codes.take(edge[marked]) * np.uint32(2 + step)
            edge[marked] += step

    case = cases.take(first)
    case[(case == UPPER) & (cases.take(last) == UPPER) & (first < last)] = CAPITALS
    case[first > last] = MARK
    letters = codes | np.uint32(32)  # This bit is the case of Latin letters.
    suffix1 = letters.take(last)
    suffix2 = suffix1 * _BASE + letters.take(np.maximum(last - 1, first))
    suffix3 = suffix2 * _BASE + letters.take(np.maximum(last - 2, first))
    stem = (suffix3 * _BASE + letters.take(first)) * _BASE + (last - first).astype(np.uint32)
    pauses = _is_semicolon(codes.take(stops - 1)) + (last < stops - 1)
    return Spelling(stem, suffix1, suffix2, suffix3, marks, pauses, case)

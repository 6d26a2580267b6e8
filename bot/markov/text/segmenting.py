"""Cuts Chinese, Japanese and Thai into words, with BudouX's models scored in numpy.

Each run of characters between white space is cut by itself, and only where `words.join` puts
the pieces together again.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

import budoux
import numpy as np

from bot.markov.arrays import (
    Bytes,
    CharacterTable,
    Flags,
    Ids,
    Indices,
    code_points,
    from_code_points,
)
from bot.markov.text.punctuation import (
    HAN,
    KANA,
    PAUSES,
    PHRASE_END,
    SENTENCE_ENDS,
    SHARED_PUNCTUATION,
    THAI,
    UNSPACED,
)

_REACH = 3  # A model looks this many characters to either side of a cut.
_BETWEEN_RUNS = "\0" * _REACH
_WINDOW = 1 << 16

_RUN = re.compile(f"(?<![^\0- ])([^\0- {UNSPACED}]*+[{UNSPACED}][^\0- ]*)")
_SAFE_CUT = re.compile(f"\0|(?<=[{HAN}{KANA}{THAI}])(?=[{HAN}あ-んア-ンก-ฮ])")
_THAI, _KANA, _UNSPACED = (re.compile(f"[{script}]") for script in (THAI, KANA, UNSPACED))

_IS_UNSPACED, _IS_THAI, _IS_KANA, _NO_SPACE, _MAY_START, _MAY_END, _ENDS_CLAUSE = (
    1 << bit for bit in range(7)
)


@CharacterTable
def _traits(character: str) -> int:
    category = unicodedata.category(character)
    unspaced = bool(_UNSPACED.match(character))
    opens = category in ("Ps", "Pi")
    # Marks, modifiers and emoji never start a word, which keeps every sequence of them whole.
    starts = category in ("Lo", "Lu", "Ll", "Nd") and character not in "ะาำๅฯゃゅょャュョℹ"
    return (
        _IS_UNSPACED * unspaced
        | _IS_THAI * bool(_THAI.match(character))
        | _IS_KANA * bool(_KANA.match(character))
        | _NO_SPACE * (unspaced or character in SHARED_PUNCTUATION)
        | _MAY_START * (starts or opens)
        | _MAY_END * (not opens and character not in "\0\u200dเแโใไ")
        | _ENDS_CLAUSE * (character == "”" or (unspaced and character in SENTENCE_ENDS + PAUSES))
    )


class Scorer:
    """One BudouX model: weights for the one to three characters at each place around a cut."""

    def __init__(self, parser: budoux.Parser) -> None:
        model = parser.model
        self._threshold = sum(sum(weights.values()) for weights in model.values()) / 2
        # By n-gram size: the sorted n-grams, and their weights by offset from the cut.
        self._tables: list[tuple[Indices, dict[int, Indices]]] = []
        for size, (name, first, count) in enumerate([("UW", -3, 6), ("BW", -2, 3), ("TW", -3, 4)]):
            features = [model.get(f"{name}{number + 1}", {}) for number in range(count)]
            grams = sorted({gram for known in features for gram in known if len(gram) == size + 1})
            keys = self._keys(code_points("".join(grams)), size + 1)[:: size + 1]
            weights = {
                first + number: np.array([*(known.get(gram, 0) for gram in grams), 0])
                for number, known in enumerate(features)
            }
            self._tables.append((np.append(keys, np.iinfo(np.int64).max), weights))

    @staticmethod
    def _keys(codes: Ids, size: int) -> Indices:
        keys = codes.astype(np.int64)
        for offset in range(1, size):
            keys = keys[:-1] << 21 | codes[offset:]
        return keys

    def knows(self, codes: Ids) -> Flags:
        return np.isin(codes, self._tables[0][0][:-1], kind="table")

    def cuts(self, codes: Ids) -> Flags:
        """Whether a word starts at each character."""
        padded = np.pad(codes, _REACH)
        scores = np.zeros(len(codes), np.int64)
        for size, (grams, weights) in enumerate(self._tables, 1):
            keys = self._keys(padded, size)
            rows = grams.searchsorted(keys)
            rows[grams[rows] != keys] = -1
            for offset, weight in weights.items():
                scores += weight[rows[_REACH + offset :][: len(codes)]]
        return scores > self._threshold


@cache
def _scorer(language: str) -> Scorer:
    return Scorer(getattr(budoux, f"load_default_{language}_parser")())


def segment(text: str) -> str:
    """The text with a space at every cut. Its white space must be ASCII."""
    parts = _RUN.split(text)
    runs = _BETWEEN_RUNS.join(parts[1::2])
    cut = " ".join(map(_cut, _windows(runs))).replace("\0 ", "\0").replace(" \0", "\0")
    parts[1::2] = [
        run + PHRASE_END if _THAI.search(run) else run for run in cut.split(_BETWEEN_RUNS)
    ]
    return "".join(parts)


def _windows(runs: str) -> Iterator[str]:
    """Pieces of bounded size: whole runs, unless one run is longer than that."""
    start = 0
    while len(runs) - start > _WINDOW:
        stop = runs.rfind("\0", start, start + _WINDOW) + 1
        if not stop:
            safe = _SAFE_CUT.search(runs, start + _WINDOW, start + 2 * _WINDOW)
            stop = safe.start() if safe else start + 2 * _WINDOW
        yield runs[start:stop]
        start = stop
    if start < len(runs):
        yield runs[start:]


def _cut(runs: str) -> str:
    codes = code_points(runs)
    traits = _traits(codes)
    before = np.pad(traits[:-1], (1, 0))
    wanted = _predict(codes, traits) | (before & _ENDS_CLAUSE > 0)
    allowed = (traits & _MAY_START > 0) & (before & _MAY_END > 0)
    allowed &= (traits | before) & _NO_SPACE > 0
    cuts = np.flatnonzero(wanted & allowed)

    # A piece without any unspaced character would be joined with spaces. So it is not cut off
    # from the piece after it or, at the end of a run, from the one before.
    seen = np.pad(np.cumsum(traits & _IS_UNSPACED > 0), (1, 0))
    edges = np.concatenate([[0], np.flatnonzero(codes == 0), [len(codes)]])
    run = edges.searchsorted(cuts)
    previous = np.maximum(np.pad(cuts, (1, 0))[:-1], edges[run - 1])
    cuts = cuts[(seen[previous] < seen[cuts]) & (seen[cuts] < seen[edges[run]])]
    return from_code_points(np.insert(codes, cuts, ord(" ")))


def _predict(codes: Ids, traits: Bytes) -> Flags:
    """The cuts that the model of each sentence's language wants."""
    sentence = np.cumsum((codes == 0) | (codes == ord("。")))

    def tally(marked: Flags) -> Indices:
        return np.bincount(sentence[marked], minlength=int(sentence[-1]) + 1).take(sentence)

    thai = traits & _IS_THAI > 0
    japanese = ~thai & (tally(traits & _IS_KANA > 0) > 0)
    chinese = ~thai & ~japanese & (tally((traits & _IS_UNSPACED > 0) & ~thai) > 0)
    languages = {"thai": thai, "japanese": japanese}
    if chinese.any():
        known = [tally(_scorer(f"{s}_chinese").knows(codes)) for s in ("simplified", "traditional")]
        languages["simplified_chinese"] = chinese & (known[0] >= known[1])
        languages["traditional_chinese"] = chinese & (known[0] < known[1])
    cuts = np.zeros(len(codes), np.bool_)
    for language, applies in languages.items():
        if applies.any():
            cuts |= applies & _scorer(language).cuts(codes)
    return cuts

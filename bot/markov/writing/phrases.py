"""Finds typed words in a model, in whatever spelling, with a bound on the work.

The spellings of a word have neighbouring ids, so a typed phrase is a pattern of id ranges. It is
found by taking the positions of its rarest word and looking at the words around them. Combinations
of spellings are never listed, since eight words can have millions.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from bot.markov.arrays import Indices
from bot.markov.index.model import DEPTH, Model
from bot.markov.pacing import checkpoint
from bot.markov.text.words import fold, is_letter, is_unspaced

type Phrase = tuple[int, ...]
type Pattern = tuple[range, ...]  # The ids that each of its words may have.

_POSITIONS = 1 << 14  # The most that are looked at for a pattern. More are sampled evenly.
_CUTS = 400  # Tried in one phrase of a script without spaces.


def segmentations(model: Model, typed: Sequence[str]) -> Iterator[tuple[Pattern, str]]:
    """Each way to cut what was typed into words: a pattern for all but the last, and its fold.

    Spaced words can be cut in one way. Chinese, Japanese or Thai, typed without its context, may
    have been cut elsewhere in the text, so every cut that the model has is tried.
    """
    vocabulary, cuts = model.vocabulary, 0
    waiting: list[tuple[Pattern, Sequence[str]]] = [((), typed)]
    while waiting:
        pattern, (word, *later) = waiting.pop()
        if len(pattern) + len(later) >= DEPTH:
            continue
        word = fold(word)
        if not later:
            yield pattern, word
        elif spellings := vocabulary.matching(word):
            waiting.append(((*pattern, spellings), later))
        for cut in range(1, len(word)) if is_unspaced(word) else ():
            if not is_letter(word[cut - 1]):
                continue
            cuts += 1
            if cuts > _CUTS or not vocabulary.starting(word[:cut]):
                break
            longer = (*pattern, vocabulary.matching(word[:cut]))
            if len(_positions(model, longer)[0]):
                waiting.append((longer, [word[cut:], *later]))


def phrases(model: Model, pattern: Pattern, sample: int) -> Counter[Phrase]:
    """The phrases that fit the pattern and about how often, from at most `sample` places."""
    positions, weight = _positions(model, pattern)
    step = len(positions) // sample + 1
    rows = model.ids[positions[::step, None] + np.arange(len(pattern))]
    found = Counter(map(tuple, rows.tolist()))
    return Counter({phrase: times * step * weight for phrase, times in found.items()})


def occurrences(model: Model, words: range) -> int:
    """How often any of these words stands in the model."""
    return int(model.rows[words.stop]) - int(model.rows[words.start])


def commonest(model: Model, words: range, limit: int) -> Indices:
    """The ids of the commonest of these words, ascending."""
    if len(words) <= limit:
        return np.arange(words.start, words.stop)
    counts = np.diff(model.rows[words.start : words.stop + 1]).astype(np.int64)
    return np.sort(np.argpartition(counts, -limit)[-limit:]) + words.start


def _positions(model: Model, pattern: Pattern) -> tuple[Indices, int]:
    """Where the pattern begins, and n if that is from a sample of every nth place, else 1."""
    checkpoint()
    counts = [occurrences(model, words) for words in pattern]
    rarest = counts.index(min(counts))
    first, step = int(model.rows[pattern[rarest].start]), counts[rarest] // _POSITIONS + 1
    positions = model.order[first : first + counts[rarest] : step].astype(np.int64) - rarest
    for offset, words in enumerate(pattern):
        if offset != rarest and len(positions):
            ids = model.ids.take(positions + offset, mode="clip")
            positions = positions[(ids >= words.start) & (ids < words.stop)]
    return positions, step

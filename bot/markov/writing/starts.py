"""Finds a typed start in a model."""

from collections import Counter
from itertools import islice

import numpy as np

from bot.errors import LoremError, UnknownStartError
from bot.markov.index.model import DEPTH, Model
from bot.markov.text.words import is_unspaced, join, split
from bot.markov.writing.phrases import Phrase, phrases, segmentations

MAX_START = DEPTH
MOST_SEGMENTATIONS = 16  # The most ways that are tried of cutting an unspaced start into words.
_SPELLING_SAMPLE = 256  # Places looked at to choose among the spellings of a start.
CHARACTERS_READ = 4000  # The rest of a longer line is ignored.


def find_start(model: Model, text: str, rng: np.random.Generator) -> list[int]:
    """The ids of the typed words. If that spelling is unknown, another is drawn by frequency."""
    if not text.strip():
        return []
    found = spellings_of(model, text)
    chosen = np.cumsum(list(found.values())).searchsorted(rng.integers(found.total()), "right")
    return list(list(found)[chosen])


def spellings_of(model: Model, text: str) -> Counter[Phrase]:
    """What the typed words may stand for, and about how often each occurs. Never empty."""
    if found := _best_matches(model, text.split()):
        return found
    if len(split(text[:CHARACTERS_READ])) > MAX_START:
        raise LoremError(f"A start can have at most {MAX_START} words. Try a shorter one.")
    raise UnknownStartError(
        "This voice does not know that start. Try other words, or fewer of them."
    )


def knows(model: Model, text: str) -> bool:
    """Whether `find_start` would accept the text."""
    typed = text.split()
    return not typed or bool(_best_matches(model, typed))


def random_start(model: Model, rng: np.random.Generator) -> str:
    """The first word of some sentence. Empty if the model is."""
    starts = model.sentence_starts
    if not len(starts):
        return ""
    return join([model.vocabulary[int(model.ids[starts[rng.integers(len(starts))]])]])


def _best_matches(model: Model, typed: list[str]) -> Counter[Phrase]:
    """The phrases that match the typed words and keep most of their spelling."""
    if not 0 < len(typed) <= MAX_START:
        return Counter()
    vocabulary = model.vocabulary
    exact = tuple(word for word in map(vocabulary.find, typed) if word is not None)
    if len(exact) == len(typed) and (times := len(range(*model.span(exact)))):
        return Counter({exact: times})

    found: Counter[Phrase] = Counter()
    ways = list(islice(segmentations(model, typed), MOST_SEGMENTATIONS))
    for pattern, last in ways:
        found |= phrases(model, (*pattern, vocabulary.matching(last)), _SPELLING_SAMPLE)
    kept = {
        phrase: sum(
            map(str.__eq__, typed, join(map(vocabulary.__getitem__, phrase)).split(), strict=False)
        )
        for phrase in found
    }
    best = max(kept.values(), default=0)
    found = Counter({phrase: times for phrase, times in found.items() if kept[phrase] == best})
    if best == len(typed):
        return found
    for pattern, last in ways:
        for segments in filter(None, _segments_starting(model, last)):
            found |= phrases(model, (*pattern, segments), _SPELLING_SAMPLE)
    return found


def _segments_starting(model: Model, folded: str) -> list[range]:
    """The longer segments that begin with this: `Pythonを` for `python`, but not `pythonic`."""
    scripts = [("\0", "\U0010ffff")] if is_unspaced(folded) else [("ก", "๛"), ("、", "\u9fff")]
    return [model.vocabulary.between(folded + low, folded + high) for low, high in scripts]

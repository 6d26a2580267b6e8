"""How long a text is to be, and where its paragraphs break."""

from itertools import pairwise

import numpy as np

from bot.errors import LoremError
from bot.markov.index.model import END, Model
from bot.markov.writing.request import DEFAULT_LENGTH, MAX_LENGTH, Request

_PARAGRAPH = 80  # Words in each, where their number is left open.
_SHORT_PARAGRAPH = 10  # Words that each gets at least, where the length is left open.


def is_one_message(model: Model, request: Request) -> bool:
    """Whether the text is to be as long as a chat message happens to be."""
    return request.words is None and request.paragraphs is None and model.is_chat


def size(model: Model, request: Request, start: int) -> tuple[int, int]:
    """The number of words and of paragraphs, for a start of so many words."""
    asked = request.paragraphs or 1
    length = request.words or min(max(DEFAULT_LENGTH, _SHORT_PARAGRAPH * asked), MAX_LENGTH)
    if length < start:
        raise LoremError(f"The start alone has {start} words. Ask for at least that many.")
    if length < start + asked - 1:
        raise LoremError(
            f"That start and {asked:,} paragraphs do not fit in {length:,} words. "
            "Ask for more words or fewer paragraphs."
        )
    return length, request.paragraphs or (1 if model.is_chat else max(length // _PARAGRAPH, 1))


def shares(length: int, paragraphs: int, start: int, rng: np.random.Generator) -> list[int]:
    """The words of each paragraph: uneven, as in real text, and with room for the start."""
    if paragraphs == 1:
        return [length]
    least = np.ones(paragraphs, np.int64)
    least[0] = max(start, 1)
    weights = (0.6 + rng.random(paragraphs)).cumsum()
    spare = np.rint(weights / weights[-1] * (length - least.sum())).astype(np.int64)
    return list((least + np.diff(spare, prepend=0)).tolist())


def cut(model: Model, text: list[int], paragraphs: int, start: int, exact: bool) -> list[list[int]]:
    """A finished text in even parts, cut at sentence ends but not inside its start.

    If it has too few of those, it is cut between any words to be `exact`, or else less often.
    """
    ids = np.array(text)
    places = np.flatnonzero(ids != END)[max(start, 1) :]
    sentences = places[model.vocabulary.ends[ids[places - 1]]]
    if not exact:
        paragraphs = min(paragraphs, len(sentences) + 1)
    if len(sentences) >= paragraphs - 1:
        places = sentences
    earlier = np.arange(paragraphs - 1)
    nearest = places.searchsorted((earlier + 1) * len(text) / paragraphs)
    # No two cuts may fall on one place, and each must leave a place for those after it.
    shifts = np.maximum.accumulate(nearest - earlier).clip(0, len(places) - len(earlier))
    bounds = pairwise([0, *places[shifts + earlier].tolist(), len(text)])
    return [text[begin : end - (text[end - 1] == END)] for begin, end in bounds]

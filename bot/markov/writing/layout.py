"""How long a text is to be and how it is divided, in any order."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from bot.errors import LoremError
from bot.markov.index.model import Model
from bot.markov.pacing import checkpoint
from bot.markov.text.words import join, lower
from bot.markov.writing.request import DEFAULT_LENGTH, MAX_LENGTH, Request
from bot.wording import count

LINE_WORDS = {"titles": range(3, 8), "items": range(4, 13)}
_PARAGRAPH = 45, 95  # Words in each, if the request gives only a number of paragraphs.
# The length of one, if the request gives a total length but no number of paragraphs.
_USUAL_PARAGRAPH = {"words": 80, "sentences": 7, "characters": 480}
_TRIES_FOR_A_LINE = 4


def is_one_message(model: Model, request: Request) -> bool:
    """Whether the text is to be as long as a chat message happens to be."""
    return request.amount is None and model.is_chat


def paragraph_sizes(
    model: Model, request: Request, start: Sequence[int], rng: np.random.Generator
) -> list[int]:
    """The words, sentences or characters of each paragraph. The first has room for the start."""
    unit, total, paragraphs = request.unit, request.amount or DEFAULT_LENGTH, request.paragraphs
    if unit == "paragraphs":
        sizes = rng.integers(*_PARAGRAPH, size=total, endpoint=True)
        if sizes.sum() <= MAX_LENGTH:
            return list(sizes.tolist())
        unit, total = "words", MAX_LENGTH
    taken = _length_of(model, start, unit)
    if total < taken:
        raise LoremError(
            f"The start alone has {count(taken, unit[:-1])}. Ask for at least that many."
        )
    paragraphs = paragraphs or (1 if model.is_chat else max(total // _USUAL_PARAGRAPH[unit], 1))
    least = np.ones(paragraphs, np.int64)
    least[0] = max(taken, 1)
    spare = total - least.sum() - 2 * (paragraphs - 1) * (unit == "characters")  # Blank lines.
    if spare < 0:
        raise LoremError(
            f"That start and {paragraphs:,} paragraphs do not fit in {total:,} {unit}. "
            f"Ask for more {unit} or fewer paragraphs."
        )
    # Uneven, as in real text.
    weights = (0.8 + 0.4 * rng.random(paragraphs)).cumsum()
    shares = np.rint(weights / weights[-1] * spare).astype(np.int64)
    return list((least + np.diff(shares, prepend=0)).tolist())


def _length_of(model: Model, start: Sequence[int], unit: str) -> int:
    if unit == "characters":
        return len(join(model.vocabulary.spell(start)))
    return 1 if unit == "sentences" else len(start)


def too_few_characters() -> LoremError:
    return LoremError("Not even one word fits in so few characters. Ask for more.")


def as_list(model: Model, request: Request, lines: Iterable[str]) -> str:
    """The first different ones of the lines, as many as the request has titles or items."""
    wanted, kept = request.amount or 1, dict[str, str]()
    for line in islice(lines, _TRIES_FOR_A_LINE * (wanted + 10)):
        checkpoint()
        if request.unit == "titles" and not model.is_chat:
            line = line.rstrip(".。") or line
        kept.setdefault(lower(line), line)
        if len(kept) == wanted:
            return "\n".join(kept.values())
    raise LoremError(
        f"There is too little text here for {wanted} different {request.unit}. Ask for fewer."
    )

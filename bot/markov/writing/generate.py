"""From a request to finished text, in any order."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from bot.errors import LoremError
from bot.markov.index.model import Model
from bot.markov.text.words import fold, join
from bot.markov.writing import layout
from bot.markov.writing.auto.picking import Start
from bot.markov.writing.auto.support import Material, materials, wants_support
from bot.markov.writing.auto.writer import TooLittleError, Writer
from bot.markov.writing.fixed_order import fixed_order_texts
from bot.markov.writing.request import Request
from bot.markov.writing.starts import find_start, knows

__all__ = ["TooLittleError", "generate", "wants_support", "write"]

CLASSIC_OPENING = "Lorem ipsum dolor sit amet, consectetur adipiscing elit,"


def generate(
    model: Model,
    request: Request,
    rng: np.random.Generator,
    count: int = 1,
    support: Model | None = None,
) -> Iterator[str]:
    """`count` texts. Each message, title or item has a line, and blank lines part paragraphs.

    `auto` joins a model of few messages with the `support`, and without one may find them too few.
    """
    if not model.words:
        raise LoremError("This voice has no words yet. Give it some text to learn from.")
    start = find_start(model, request.start, rng)  # Known to the model itself, or refused.
    if request.order is not None:
        return fixed_order_texts(model, request, start, request.order, rng, count)
    return (_auto(model, support, request, rng) for _ in range(count))


def _auto(model: Model, support: Model | None, request: Request, rng: np.random.Generator) -> str:
    for material in materials(model, support, rng):
        with suppress(TooLittleError):
            return write(material, request, rng)
    raise TooLittleError


def write(material: Material, request: Request, rng: np.random.Generator) -> str:
    """One `auto` text."""
    model, writer = material.model, Writer(material, rng)
    start = _start(model, request, rng)
    if request.unit in layout.LINE_WORDS:
        lines = writer.lines(layout.LINE_WORDS[request.unit], start)
        return layout.as_list(model, request, (join(line.spelled) for line in lines))
    if layout.is_one_message(model, request):
        return writer.text(writer.sentences(1, start))
    fills = {"sentences": writer.sentences, "characters": writer.characters}
    fill = fills.get(request.unit, writer.words)
    first, *others = layout.paragraph_sizes(model, request, start.words, rng)
    paragraphs = [fill(first, start), *(fill(size, Start()) for size in others)]
    if not all(paragraphs):
        raise layout.too_few_characters()
    opening, *rest = map(writer.text, paragraphs)
    # A paragraph that stops within the classic opening still ends a sentence.
    if opening == _classic_opening(model, request):
        opening = _with_full_stop(opening)
    return "\n\n".join([opening, *rest])


def _start(model: Model, request: Request, rng: np.random.Generator) -> Start:
    if classic := _classic_opening(model, request):
        return Start(find_start(model, classic, rng))
    words = find_start(model, request.start, rng)
    return Start(
        words, request.anywhere, join(map(model.vocabulary.__getitem__, words)) == request.start
    )


def _classic_opening(model: Model, request: Request) -> str:
    """As much of it as fits one paragraph, if the start begins it, or with no start the source."""
    classic = CLASSIC_OPENING.split()
    begun = request.start.split() or [model.vocabulary[word] for word in model.ids[1:3].tolist()]
    if len(begun) < 2 or list(map(fold, begun)) != list(map(fold, classic[: len(begun)])):
        return ""
    if request.unit in layout.LINE_WORDS:
        classic = classic[: len(begun)]
    paragraphs = request.paragraphs or 1
    if request.words:
        classic = classic[: request.words // paragraphs]
    if request.characters:
        while len(_with_full_stop(" ".join(classic))) > request.characters // paragraphs:
            classic.pop()
    opening = " ".join(classic)
    return opening if len(classic) >= len(begun) and knows(model, opening) else ""


def _with_full_stop(opening: str) -> str:
    return opening.rstrip(",") + "."

"""From a request to finished text, in any order."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from bot.errors import LoremError
from bot.markov.index.model import END, Model
from bot.markov.text import quotes
from bot.markov.text.words import join
from bot.markov.writing import layout
from bot.markov.writing.auto.lead_in import lead_in
from bot.markov.writing.auto.writer import Writer, message_length
from bot.markov.writing.request import Request
from bot.markov.writing.starts import find_start
from bot.markov.writing.walk import walk

_LONGEST_LEAD_IN = 20
_LONGEST_MESSAGE = 100  # Of the plain chain, which may take any time to reach a message's end.
_BATCH_WORDS = 200_000  # Of the plain chain's texts, held at a time.
_SELF_SUFFICIENT = 20_000  # Words, from which messages make new text without support.


class TooLittleError(LoremError):
    """A model's messages are too few to make a text that is not one of them."""


def wants_support(model: Model) -> bool:
    """Whether `auto` would join this model's messages with those of a supporting one."""
    return model.words < _SELF_SUFFICIENT and model.is_chat


def generate(
    model: Model,
    request: Request,
    rng: np.random.Generator,
    count: int = 1,
    support: Model | None = None,
) -> Iterator[str]:
    """`count` texts, with a new line where a passage ended and a blank one between paragraphs."""
    if not model.words:
        raise LoremError("This voice has no words yet. Give it some text to learn from.")
    if request.order is not None:
        return _plain(model, request, request.order, rng, count)
    return (write(model, find_start(model, request.start, rng), request, rng) for _ in range(count))


def write(model: Model, start: list[int], request: Request, rng: np.random.Generator) -> str:
    """One `auto` text, from start words that have been found."""

    def opening(length: int) -> list[int]:
        room = min((length - len(start) + 1) // 2, _LONGEST_LEAD_IN)
        wanted = request.anywhere and start and room > 0
        return lead_in(model, start, room, rng) + start if wanted else start

    writer = Writer(model, rng)
    if layout.is_one_message(model, request):
        length = message_length(model, rng)
        first = opening(length)
        paragraphs = [writer.message(first, length)]
    else:
        length, *others = layout.shares(*layout.size(model, request, len(start)), len(start), rng)
        first = opening(length)
        paragraphs = [writer.paragraph(first, length), *(writer.paragraph([], n) for n in others)]

    # Marks that were typed stay as typed, matched or not.
    typed = join(model.vocabulary[word] for word in start) == request.start
    keep = len(first) if typed else 0
    return "\n\n".join(
        _spell(model, paragraph, 0 if number else keep)
        for number, paragraph in enumerate(paragraphs)
    )


def _spell(model: Model, paragraph: list[int], keep: int) -> str:
    """A line for each passage, with any mark mended that the search had to leave unmatched."""
    words = [model.vocabulary[word] for word in paragraph]
    lines = [list(line) for is_word, line in groupby(words, bool) if is_word]
    return "\n".join(
        join(quotes.balance(line, 0 if number else keep)) for number, line in enumerate(lines)
    )


def _plain(
    model: Model, request: Request, order: int, rng: np.random.Generator, count: int
) -> Iterator[str]:
    start = find_start(model, request.start, rng)
    message = layout.is_one_message(model, request)
    length, parts = (_LONGEST_MESSAGE, 1) if message else layout.size(model, request, len(start))
    batch = _BATCH_WORDS // length
    for done in range(0, count, batch):
        size = min(batch, count - done)
        texts = walk(model, start, length, order, rng, count=size, anywhere=request.anywhere)
        if message:
            texts = [text[: [*text, END].index(END)] for text in texts]
        if parts == 1:
            yield from model.vocabulary.render(texts)
            continue
        for text in texts:
            paragraphs = layout.cut(model, text, parts, len(start), bool(request.paragraphs))
            yield "\n\n".join(model.vocabulary.render(paragraphs))

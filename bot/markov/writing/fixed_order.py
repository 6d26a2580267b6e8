"""Text of the orders 1 to 4: a walk, cut to the length and the paragraphs that were asked for."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, count, pairwise

import numpy as np

from bot.markov.index.model import END, Model
from bot.markov.pacing import checkpoint
from bot.markov.writing import layout
from bot.markov.writing.request import Request
from bot.markov.writing.walk import walk

# A walk may take any time to reach an end, so these are cut off at so many words.
_LONGEST_MESSAGE = 100
_LONGEST_SENTENCE = 100
_BATCH_WORDS = 200_000  # Held at a time.
_CLOSE = 0.8  # The share of the characters asked for from which a sentence's end is worth a cut.


def fixed_order_texts(
    model: Model,
    request: Request,
    start: list[int],
    order: int,
    rng: np.random.Generator,
    texts: int,
) -> Iterator[str]:
    if request.unit in layout.LINE_WORDS:
        for _ in range(texts):
            yield layout.as_list(model, request, _lines(model, request, start, order, rng))
        return
    message, unit = layout.is_one_message(model, request), request.unit
    sizes = layout.paragraph_sizes(model, request, start, rng)
    length = _LONGEST_MESSAGE if message else sum(sizes)
    length *= _LONGEST_SENTENCE if unit == "sentences" else 1
    # For sentences and characters only the beginning of a long walk is kept. `anywhere` could put
    # the start after that, so it is ignored, as it is for titles and items.
    anywhere = request.anywhere and unit not in ("sentences", "characters")
    batch = _BATCH_WORDS // length
    for done in range(0, texts, batch):
        checkpoint()
        walks = walk(
            model, start, length, order, rng, count=min(batch, texts - done), anywhere=anywhere
        )
        if message:
            walks = [text[: [*text, END].index(END)] for text in walks]
        elif unit == "sentences":
            walks = [_sentences(model, text, sum(sizes), len(start)) for text in walks]
        elif unit == "characters":
            walks = [_characters(model, text, sum(sizes), len(start)) for text in walks]
        if len(sizes) == 1:
            yield from model.vocabulary.render(walks)
            continue
        for text in walks:
            paragraphs = _cut(model, text, len(sizes), len(start), bool(request.paragraphs))
            yield "\n\n".join(model.vocabulary.render(paragraphs))


def _lines(
    model: Model, request: Request, start: list[int], order: int, rng: np.random.Generator
) -> Iterator[str]:
    """Titles or items without end: the first words of one sentence each."""
    length = max(layout.LINE_WORDS[request.unit][-1], len(start) + 1)
    for first in chain([start], ([] for _ in count())):
        [text] = walk(model, first, length, order, rng)
        yield from model.vocabulary.render([_sentences(model, text, 1, len(first))])


def _stops(model: Model, text: list[int], start: int) -> list[int]:
    """The places after each sentence or message, but for those inside the start."""
    ids = np.array(text)
    ends = model.vocabulary.ends.take(ids) & (ids != END) & (not model.is_chat)
    ends[:-1] |= ids[1:] == END
    return [stop for stop in (np.flatnonzero(ends) + 1).tolist() if stop >= start]


def _sentences(model: Model, text: list[int], sentences: int, start: int) -> list[int]:
    stops = _stops(model, text, start)
    return text[: stops[sentences - 1]] if len(stops) >= sentences else text


def _characters(model: Model, text: list[int], most: int, start: int) -> list[int]:
    """As much of the text as fits, or up to a sentence's end if one is close to that."""

    def size(stop: int) -> int:
        checkpoint()
        return len(model.vocabulary.render([text[: stop - (text[stop - 1] == END)]])[0])

    stop = bisect_right(range(1, len(text) + 1), most, key=size)
    if not stop:
        raise layout.too_few_characters()
    ends = [end for end in _stops(model, text, start) if end <= stop]
    if ends and size(ends[-1]) >= _CLOSE * most:
        stop = ends[-1]
    return text[: stop - (text[stop - 1] == END)]


def _cut(
    model: Model, text: list[int], paragraphs: int, start: int, exact: bool
) -> list[list[int]]:
    """A finished text in even parts, cut at sentence ends but not inside its start.

    If it has too few of those, it is cut between any words to be `exact`, or else less often.
    """
    ids = np.array(text)
    places = np.flatnonzero(ids != END)[max(start, 1) :]
    sentences = places[model.vocabulary.ends[ids[places - 1]]]
    paragraphs = min(paragraphs, len(places if exact else sentences) + 1)
    if len(sentences) >= paragraphs - 1:
        places = sentences
    earlier = np.arange(paragraphs - 1)
    nearest = places.searchsorted((earlier + 1) * len(text) / paragraphs)
    # No two cuts may fall on one place, and each must leave a place for those after it.
    shifts = np.maximum.accumulate(nearest - earlier).clip(0, len(places) - len(earlier))
    bounds = pairwise([0, *places[shifts + earlier].tolist(), len(text)])
    return [text[begin : end - (text[end - 1] == END)] for begin, end in bounds]

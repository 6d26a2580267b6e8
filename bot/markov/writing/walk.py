"""The plain Markov chain of a fixed order: each word is drawn by its count, with no steering."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from bot.markov.arrays import Ids, Indices, chunks, look_up
from bot.markov.index.model import END, FIRST_WORD, GAP, Model
from bot.markov.pacing import checkpoint

# Walking side by side pays from this many texts, and its tables from this share of the model.
_MANY_TEXTS = 32
_TABLE_SHARE = 1 / 500


def walk(
    model: Model,
    start: Sequence[int],
    length: int,
    order: int,
    rng: np.random.Generator,
    *,
    count: int = 1,
    anywhere: bool = False,
) -> list[list[int]]:
    """`count` texts of exactly `length` words, with END between two where a passage ended.

    Each begins with `start`, or holds it `anywhere`. Without one it begins as some sentence does.
    """
    if not model.words or not len(start) <= length > 0:
        raise ValueError("A walk needs a model with words, and room for its start.")
    worth_tables = order == 1 or count * length >= model.words * _TABLE_SHARE
    if count >= _MANY_TEXTS and worth_tables and not (anywhere and start):
        return _walk_many(model, start, length, order, rng, count)
    draws = _draws(rng)
    return [_walk_one(model, list(start), length, order, draws, anywhere) for _ in range(count)]


def _draws(rng: np.random.Generator) -> Iterator[float]:
    while True:
        checkpoint()
        yield from rng.random(64).tolist()


def _openings(model: Model) -> Ids:
    """Where a walk goes on after a passage's end."""
    starts = model.paragraph_starts
    opening = model.ids[starts] >= FIRST_WORD
    return starts[opening] if opening.any() else model.sentence_starts


def _walk_one(
    model: Model, text: list[int], length: int, order: int, draws: Iterator[float], anywhere: bool
) -> list[int]:
    def word_at_one_of(positions: Ids) -> int:
        return int(model.ids[positions[int(next(draws) * len(positions))]])

    if not text:
        text = [word_at_one_of(model.sentence_starts)]
    elif anywhere:
        text = _grow_backwards(
            model, text, int(next(draws) * (length - len(text) + 1)), order, draws
        )
    ids, context = model.ids.data, text[-order:]
    for _ in range(length - len(text)):
        position, depth = _draw(model, context, next(draws))
        word = ids[position + depth]
        if word == END:
            text.append(END)
            word, context = word_at_one_of(model.derived(_openings)), []
        text.append(word)
        context = [*context, word][-order:]
    return text


def _draw(model: Model, context: Sequence[int], chance: float) -> tuple[int, int]:
    """A uniform position of the context that no GAP follows, and the length of the context.

    If there is no such position, the context loses its first word until there is. If even its last
    word has none, the result is (0, 0): position 0 holds an END, so the passage ends there.
    """
    ids, order = model.ids.data, model.order.data
    for depth in range(len(context), 0, -1):
        start, stop = model.span(context[-depth:])
        gaps = stop, stop
        if start < stop and ids[order[start] + depth] <= GAP:
            gaps = model.narrow(start, stop, depth, GAP, GAP)
        skipped = gaps[1] - gaps[0]
        if stop - start > skipped:
            place = start + int(chance * (stop - start - skipped))
            return order[place if place < gaps[0] else place + skipped], depth
    return 0, 0


def _grow_backwards(
    model: Model, text: list[int], words: int, order: int, draws: Iterator[float]
) -> list[int]:
    """The text with that many words before it, or fewer if its passage begins sooner."""
    backwards = text[::-1]
    for _ in range(words):
        start, stop = model.span(backwards[: -order - 1 : -1])
        if start == stop:
            break
        word = int(model.ids[model.order[start + int(next(draws) * (stop - start))] - 1])
        if word < FIRST_WORD:
            break
        backwards.append(word)
    return backwards[::-1]


@dataclass(frozen=True)
class _Contexts:
    """The contexts of one length, numbered, so that finding their spans needs no search."""

    numbers: Ids  # Of the context that begins at each position.
    bounds: Ids  # Context n has the span from bounds[n] to bounds[n + 1].

    @property
    def nbytes(self) -> int:
        return self.numbers.nbytes + self.bounds.nbytes


def _number_contexts(model: Model, depth: int) -> _Contexts:
    differs = np.zeros(model.words + 1, np.bool_)
    differs[model.rows] = True
    for offset in range(1, depth):
        words = look_up(model.ids[offset:], model.order)
        differs[1:-1] |= words[1:] != words[:-1]
    numbers, before = np.zeros(len(model.ids), np.uint32), -1
    for chunk in chunks(model.words):
        ranks = differs[:-1][chunk].cumsum() + before
        numbers[model.order[chunk].astype(np.int64)], before = ranks.astype(np.uint32), ranks[-1]
    return _Contexts(numbers, np.flatnonzero(differs).astype(np.uint32))


@cache
def _contexts_of(depth: int) -> partial[_Contexts]:
    return partial(_number_contexts, depth=depth)


def _spans(model: Model, positions: Indices, depth: int) -> tuple[Ids, Ids]:
    """The spans of the contexts of `depth` words that begin at these positions."""
    table = _Contexts(model.ids, model.rows) if depth == 1 else model.derived(_contexts_of(depth))
    numbers = table.numbers.take(positions).astype(np.int64)
    return table.bounds.take(numbers), table.bounds[1:].take(numbers)


def _walk_many(
    model: Model,
    start: Sequence[int],
    length: int,
    order: int,
    rng: np.random.Generator,
    count: int,
) -> list[list[int]]:
    """The same walk for all texts at once. Each is a position of its context, and its length."""
    texts = np.empty((length, count), np.uint32)
    after_end = np.zeros((length, count), np.bool_)
    if start:
        texts[: len(start)] = np.array(start)[:, None]
        position, depth = _draw(model, start[-order:], 0)
        if not depth:
            position, depth = int(model.order[model.rows[start[-1]]]), 1
        positions, depths = np.full(count, position), np.full(count, depth)
    else:
        positions = rng.choice(model.sentence_starts, count).astype(np.int64)
        texts[0], depths = model.ids[positions], np.ones(count, np.int64)

    for step in range(len(start) or 1, length):
        checkpoint()
        longest = depths.max()
        starts, stops = _spans(model, positions, longest)
        for depth in range(depths.min(), longest):
            shorter = np.flatnonzero(depths == depth)
            starts[shorter], stops[shorter] = _spans(model, positions[shorter], depth)
        places = (rng.random(count) * (stops - starts)).astype(np.int64) + starts
        positions = model.order.take(places).astype(np.int64)
        words = model.ids.take(positions + depths)

        if words.min() < FIRST_WORD:
            for text in np.flatnonzero(words == GAP).tolist():
                context = model.ids[positions[text] :][: depths[text]].tolist()
                positions[text], depths[text] = _draw(model, context, rng.random())
                words[text] = model.ids[positions[text] + depths[text]]
            ended, openings = np.flatnonzero(words == END), model.derived(_openings)
            positions[ended] = openings[(rng.random(len(ended)) * len(openings)).astype(np.int64)]
            words[ended], depths[ended] = model.ids[positions[ended]], 0
            after_end[step, ended] = True
        texts[step] = words
        positions += depths == order
        depths += depths < order

    flat = np.insert(texts.T.ravel(), np.flatnonzero(after_end.T), END).tolist()
    stops_at = (length + after_end.sum(axis=0)).cumsum().tolist()
    return [flat[begin:end] for begin, end in zip([0, *stops_at], stops_at, strict=False)]

"""From what someone typed to text, and to suggestions while they type."""

from collections.abc import Iterator

import numpy as np

from bot.cleaning.clean import normalise
from bot.markov.index.model import Model
from bot.markov.writing.generate import generate
from bot.markov.writing.request import DEFAULT_LENGTH, Request, split_length
from bot.markov.writing.starts import complete, random_start


def request_for(
    typed: str,
    words: int | None = None,
    paragraphs: int | None = None,
    order: str = "auto",
    anywhere: bool = False,
) -> Request:
    start, words = split_length(normalise(typed), words)
    return Request(start, words, paragraphs, None if order == "auto" else int(order), anywhere)


def say(
    model: Model,
    request: Request,
    seed: int | None = None,
    count: int = 1,
    support: Model | None = None,
) -> Iterator[str]:
    return generate(model, request, np.random.default_rng(seed), count, support)


def suggest(model: Model, typed: str, words: int | None, limit: int) -> list[str]:
    """Starts that finish what was typed, each with the length that was typed after it."""
    typed = normalise(typed)
    start, length = split_length(typed, words)
    starts = complete(model, typed if length == words else start, limit)
    if not start:
        starts.insert(0, random_start(model, np.random.default_rng()))
    starts = [each for each in starts if each]
    if length != words:
        return [f"{each} {length}" for each in starts]
    # A number at the end of a start would be taken for its length.
    return [
        each if split_length(each, words)[1] == words else f"{each} {DEFAULT_LENGTH}"
        for each in starts
    ]

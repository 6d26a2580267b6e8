"""From what someone typed to text, and to suggestions while they type."""

from collections.abc import Iterator

import numpy as np

from bot.cleaning.normalising import normalise
from bot.cleaning.screening import screened
from bot.markov.index.model import Model
from bot.markov.writing.generate import generate
from bot.markov.writing.request import Request, offer_units, parse_request, split_typed
from bot.markov.writing.starts import random_start
from bot.markov.writing.suggesting import complete


def request_for(
    typed: str,
    words: int | None = None,
    paragraphs: int | None = None,
    order: str | int = "auto",
    anywhere: bool = False,
) -> Request:
    return parse_request(normalise(typed), words, paragraphs, order, anywhere)


def say(
    model: Model,
    request: Request,
    seed: int | None = None,
    count: int = 1,
    support: Model | None = None,
) -> Iterator[str]:
    texts = generate(model, request, np.random.default_rng(seed), count, support)
    # Words that never met before can spell a number or an address that no message holds.
    if model.is_chat and request.order is None:
        return (screened(text, model.blocked) for text in texts)
    return texts


def suggest(model: Model, typed: str, words: int | None, limit: int) -> list[str]:
    """Units for a typed number, then starts that finish what was typed, with its length."""
    typed = normalise(typed)
    line = split_typed(typed, words)
    has_length = words is None and line.amount is not None
    starts = complete(model, line.start if has_length else typed, limit)
    if not line.start:
        starts.insert(0, random_start(model, np.random.default_rng()))
    starts = [each for each in starts if each]
    if words is not None:
        return starts
    return [*offer_units(typed), *map(line.with_start, starts)]

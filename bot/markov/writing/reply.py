"""Answers a chat message with a new one on its topic."""

from contextlib import suppress
from itertools import product

import numpy as np

from bot.errors import UnknownStartError
from bot.markov.index.model import Model
from bot.markov.text.words import fold, split
from bot.markov.writing.auto.support import materials
from bot.markov.writing.generate import TooLittleError, write
from bot.markov.writing.request import Request
from bot.markov.writing.starts import telling_words

_TRIES = 2  # For each topic and material.
_ECHO = 4  # Sharing this many words in a row with the message is copying it.
_MOST_SHARED = 0.6  # So is having a larger share of the reply's words from it.
_PROSE_WORDS = 8, 20


def reply_to(
    model: Model, message: str, rng: np.random.Generator, support: Model | None = None
) -> str | None:
    """Text around the message's most telling word, or about anything if none is known.

    None if the model is empty, or so small that it could only copy or echo.
    """
    if not model.words:
        return None
    heard = [fold(word) for word in split(message)]
    usable = list(materials(model, support, rng))
    topics = telling_words(usable[-1].model, message)  # The last knows the most words.
    for topic, material in product([*topics, ""], usable):
        for _ in range(_TRIES):
            length = None if model.is_chat else int(rng.integers(*_PROSE_WORDS))
            with suppress(TooLittleError, UnknownStartError):
                reply = write(material, Request(topic, length, anywhere=True), rng)
                if not _echoes([fold(word) for word in split(reply)], heard):
                    return reply
    return None


def _echoes(reply: list[str], heard: list[str]) -> bool:
    """Whether the reply is mostly the message's words, or repeats a stretch of it."""
    if sum(word in heard for word in reply) > _MOST_SHARED * len(reply):
        return True
    size = min(len(reply), _ECHO)
    return not _stretches(reply, size).isdisjoint(_stretches(heard, size))


def _stretches(words: list[str], size: int) -> set[tuple[str, ...]]:
    return {tuple(words[first : first + size]) for first in range(len(words) - size + 1)}

"""Answers a chat message with one of the model's own."""

import numpy as np

from bot.markov.index.model import Model
from bot.markov.text.words import fold, join, split
from bot.markov.writing.generate import write
from bot.markov.writing.request import Request
from bot.markov.writing.starts import MAX_START, knows

_TOPICS = 3
_TRIES = 3  # For each topic.
_WORDS_READ = 200
_ECHO = 5  # Sharing this many words in a row with the message is copying it.
_PROSE_WORDS = 8, 20


def reply_to(
    model: Model, message: str, rng: np.random.Generator, support: Model | None = None
) -> str | None:
    """Text around the message's most telling word, or about anything if none is known.

    None if the model is empty, or so small that it could only echo the message.
    """
    if not model.words:
        return None
    words = split(message)
    heard = [fold(word) for word in words]
    learned = knows(model, join(words[:MAX_START]))
    for topic in [*_topics(model, heard[:_WORDS_READ], learned)[:_TOPICS], None]:
        for _ in range(_TRIES):
            start = [] if topic is None else [_spelling(model, topic, rng)]
            length = None if model.is_chat else int(rng.integers(*_PROSE_WORDS))
            reply = write(model, start, Request(words=length, anywhere=True), rng)
            if not _echoes([fold(word) for word in split(reply)], heard):
                return reply
    return None


def _topics(model: Model, heard: list[str], learned: bool) -> list[range]:
    """The spellings of each known word, the rarest first.

    Last come numbers, symbols, `@someone`, and words known only from this very message.
    """
    topics = {}
    for word in heard:
        spellings = model.vocabulary.matching(word)
        if count := int(model.rows[spellings.stop] - model.rows[spellings.start]):
            vague = word == "someone" or not any(map(str.isalpha, word))
            topics[spellings] = vague, learned and count == 1, count, -len(word)
    return sorted(topics, key=topics.__getitem__)


def _spelling(model: Model, spellings: range, rng: np.random.Generator) -> int:
    """One of them, by frequency."""
    place = rng.integers(model.rows[spellings.start], model.rows[spellings.stop])
    return int(model.ids[model.order[place]])


def _echoes(reply: list[str], heard: list[str]) -> bool:
    """Whether the reply is part of the message, or repeats a stretch of it."""
    size = min(len(reply), _ECHO)
    return not _stretches(reply, size).isdisjoint(_stretches(heard, size))


def _stretches(words: list[str], size: int) -> set[tuple[str, ...]]:
    return {tuple(words[first : first + size]) for first in range(len(words) - size + 1)}

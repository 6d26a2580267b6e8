"""Answers a chat message with a new one on its topic."""

import re
from contextlib import suppress
from itertools import islice, product

import numpy as np

from bot.errors import UnknownStartError
from bot.markov.index.model import Model
from bot.markov.text.punctuation import HAN
from bot.markov.text.words import fold, is_unspaced, join, split
from bot.markov.writing.auto.support import materials
from bot.markov.writing.generate import TooLittleError, write
from bot.markov.writing.phrases import commonest, occurrences
from bot.markov.writing.request import Request
from bot.markov.writing.starts import CHARACTERS_READ, MAX_START, knows

_TRIES = 2  # For each topic and material.
_ECHO = 4  # Sharing this many words in a row with the message is copying it.
_MOST_SHARED = 0.6  # So is having a larger share of the reply's words from it.
_PROSE_WORDS = 8, 20
_WORDS_READ = 200  # Different words of a message that are considered as its topic.
_LONGEST_STEM = 8
_INNER_WORD = r"[^\W\d_]{2,}(?:['’]\w+)?"  # `output` and `sorry` in `output...sorry`.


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


def telling_words(model: Model, text: str, limit: int = 3) -> list[str]:
    """The known words of any line that say most about it, each as the model most often spells it.

    The rarest come first. Last come numbers, symbols, `@someone`, and words that the model knows
    only from this very line. If none is known, the words inside links and compounds count.
    """
    text = text[:CHARACTERS_READ]
    return _telling(model, split(text), limit) or _telling(
        model, re.findall(_INNER_WORD, text), limit
    )


def _telling(model: Model, words: list[str], limit: int) -> list[str]:
    learned = len(words) > 1 and knows(model, join(words[:MAX_START]))
    ranks = {}
    for word in islice(dict.fromkeys(map(fold, words)), _WORDS_READ):
        spellings = model.vocabulary.matching(word) or _same_stem(model, word)
        if count := occurrences(model, spellings):
            vague = word == "someone" or not any(map(str.isalpha, word))
            spelling = int(commonest(model, spellings, 1)[0])
            ranks[spelling] = vague, learned and count == 1, count, -len(word)
    ranked = sorted(ranks, key=ranks.__getitem__)
    return [join([word]) for word in model.vocabulary.spell(ranked[:limit])]


def _same_stem(model: Model, folded: str) -> range:
    """In an unspaced script, the segments that begin most like this one: `猫が` for `猫は`."""
    for length in range(min(len(folded), _LONGEST_STEM), 0, -1) if is_unspaced(folded) else ():
        stem = folded[:length]
        # One Chinese character has a meaning, but one or two letters of other scripts have none.
        if (length > 2 or re.match(f"[{HAN}]", stem)) and (
            segments := model.vocabulary.starting(stem)
        ):
            return segments
    return range(0)


def _echoes(reply: list[str], heard: list[str]) -> bool:
    """Whether the reply is mostly the message's words, or repeats a stretch of it."""
    if sum(word in heard for word in reply) > _MOST_SHARED * len(reply):
        return True
    size = min(len(reply), _ECHO)
    return not _stretches(reply, size).isdisjoint(_stretches(heard, size))


def _stretches(words: list[str], size: int) -> set[tuple[str, ...]]:
    return {tuple(words[first : first + size]) for first in range(len(words) - size + 1)}

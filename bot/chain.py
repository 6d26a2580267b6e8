"""The Python interface. It needs neither Discord nor a database."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

import numpy as np

from bot import limits
from bot.cleaning.normalising import normalise
from bot.errors import LoremError, UnknownStartError
from bot.markov.index.build import model_of
from bot.markov.index.editing import censored, extended
from bot.markov.index.model import Model
from bot.markov.writing.formats import Format, formatted
from bot.markov.writing.generate import wants_support
from bot.markov.writing.request import Request, parse_request, split_typed
from bot.markov.writing.starts import knows
from bot.markov.writing.suggesting import close_matches
from bot.services import speaking
from bot.services.models import corpora
from bot.settings import Settings

if TYPE_CHECKING:  # Writing text needs none of these, so each is imported by its method.
    from bot.markov.analysis.explain import Explanation
    from bot.markov.analysis.matrix import Convention, Matrix, Row
    from bot.markov.analysis.rating import Rating

type Order = Literal["auto", 1, 2, 3, 4]


class Follower(NamedTuple):
    word: str | None  # None is the end of a message or a file.
    times: int
    probability: float


class Chain:
    """A Markov chain over words, which never changes. Make one with a `from_…` method.

    >>> Chain.from_text("The quick brown fox jumps.").say("quick", 3, order=1)
    'quick brown fox'
    """

    def __init__(self, model: Model, name: str = "your text") -> None:
        self.model = model
        self.name = name

    @classmethod
    def from_text(cls, text: str) -> Self:
        """The text is read as a `.txt` file would be."""
        from bot.services.files import File, model_of_files

        file = File("text.txt", text.encode(errors="ignore"), encoding="utf-8")
        return cls(model_of_files(Settings.load(), [file])[0])

    @classmethod
    def from_messages(cls, messages: Iterable[str]) -> Self:
        """Each string is a chat message, cleaned as the bot cleans those that it learns."""
        from bot.cleaning.clean import clean_message

        if isinstance(messages, str):
            raise TypeError("Give a list of messages, or use Chain.from_text for one string.")
        model = model_of(map(clean_message, messages), are_messages=True)
        if not model.words:
            raise LoremError("Those messages have no words to learn.")
        return cls(model, "your messages")

    @classmethod
    def from_files(
        cls, *paths: str | PathLike[str], encoding: str | None = None, column: str | None = None
    ) -> Self:
        """One chain of all the files, in any format that the bot reads."""
        from bot.services.files import File, model_of_files

        if not paths:
            raise LoremError("Give at least one file.")
        settings = Settings.load()
        files = [
            File(path.name, limits.read_file(settings, path), encoding=encoding, column=column)
            for path in map(Path, paths)
        ]
        return cls(model_of_files(settings, files)[0], " + ".join(file.name for file in files))

    @classmethod
    def from_corpus(cls, name: str | None = None) -> Self:
        """A corpus that `lorem corpora` lists, or else the default one."""
        settings = Settings.load()
        available = corpora.available(settings)
        corpus = (
            corpora.default(settings, available) if name is None else corpora.named(available, name)
        )
        return cls(corpora.load(settings, corpus), corpus.name)

    def __add__(self, other: Chain) -> Chain:
        if not isinstance(other, Chain):
            return NotImplemented
        # Passages with one key count as parts of one file, so the other's keys move past ours.
        ours, theirs = self.model.keys, other.model.keys
        keys = theirs + np.sign(theirs) * np.abs(ours).max(initial=0)
        model = extended(self.model, replace(other.model, keys=keys), frozenset())
        return Chain(model, f"{self.name} + {other.name}")

    def __repr__(self) -> str:
        return f"<Chain of {self.name}: {self.model.words:,} words>"

    def say(
        self,
        start: str = "",
        length: int | str | None = None,
        *,
        order: Order = "auto",
        seed: int | None = None,
        format: Format = "text",
        paragraphs: int | None = None,
        anywhere: bool = False,
    ) -> str:
        """A new text. `length` is a number of words, or has a unit, as in "3 sentences"."""
        if isinstance(length, str):
            if (typed := split_typed(length)).start or typed.amount is None:
                raise LoremError('Give a length such as 30, "3 sentences" or "5 titles".')
            start, length = f"{start} {length}", None
        request = speaking.request_for(start, length, paragraphs, order, anywhere)
        [text] = self.write(request, seed)
        return formatted(text, request.unit, format)

    def write(self, request: Request, seed: int | None = None, count: int = 1) -> Iterator[str]:
        """Any number of plain texts. In orders 1 to 4 that is much faster than one at a time."""
        model, *support = self._speakers(request.start, request.order)
        with _suggesting(model, request.start):
            yield from speaking.say(model, request, seed, count, *support)

    def explain(self, text: str, order: Order = "auto") -> Explanation:
        """How a plain text that `say` gave in this order was made."""
        from bot.markov.analysis.explain import explain

        depth = parse_request("", order=order).order
        return explain(self._speakers(text, depth), text, depth)

    def next(self, words: str) -> list[Follower]:
        """What follows one to four words, the commonest first."""
        row = self.row(words)
        return [Follower(word, times, times / row.total) for word, times in row.followers]

    def row(self, words: str, limit: int | None = None) -> Row:
        """The counts behind `next`, with the words as the chain spells them."""
        from bot.markov.analysis.matrix import next_words

        with _suggesting(self.model, words := normalise(words)):
            return next_words(self.model, words, limit)

    def rate(self, text: str) -> Rating:
        """How much a text resembles the chain's own. `.score` is from 0 to 1."""
        from bot.cleaning.clean import clean_text
        from bot.markov.analysis.rating import rate

        return rate(self.model, clean_text(text))

    def matrix(self, tokens: Convention = "terms", around: str | None = None) -> Matrix:
        """The transition matrix of the 200 commonest tokens, or of those around a word."""
        from bot.markov.analysis.matrix import model_matrix

        return model_matrix(self.model, tokens, around=around and normalise(around))

    def _speakers(self, start: str, order: int | None) -> list[Model]:
        """The model that answers this start, then any that supports it."""
        model = self.model
        if corpora.asks_for_lorem(start) and not knows(model, "lorem ipsum"):
            return [_corpus("lorem", model.blocked)]
        if not order and wants_support(model) and self.name != "banter":
            return [model, _corpus("banter", model.blocked)]
        return [model]


@cache
def _corpus(name: str, blocked: frozenset[str]) -> Model:
    return censored(Chain.from_corpus(name).model, blocked)


@contextmanager
def _suggesting(model: Model, typed: str) -> Iterator[None]:
    """Adds close matches to the refusal of words that the model does not know."""
    try:
        yield
    except UnknownStartError as error:
        if matches := close_matches(model, typed, 4):
            raise UnknownStartError(f"{error} Close to it: {' | '.join(matches)}") from None
        raise

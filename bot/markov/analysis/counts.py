"""C(u,v): how often v follows u. For whole words, it is read from the model's index."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from bot.markov.arrays import Ids, Indices, look_up
from bot.markov.index.model import END, FIRST_WORD, GAP, Model
from bot.markov.pacing import paced
from bot.markov.text.punctuation import PHRASE_END

type Tally = tuple[Indices, Indices]  # Distinct tokens in ascending order, and the count of each.
type Span = tuple[int, int]  # A range of the model's `order`.
_MOST_SPANS = 32  # Each word that has two ids could double them.


class Counts(ABC):
    """A sparse matrix of counts over numbered tokens, in one of the two conventions."""

    occurrences: Indices  # By token. 0 for a number that stands for no token.
    has_end_column = False

    @property
    @abstractmethod
    def first_places(self) -> Indices:
        """For each token, a number that is lower the earlier it first appears."""

    @abstractmethod
    def name(self, token: int) -> str: ...

    @abstractmethod
    def followers(self, token: int) -> Tally:
        """The token's row."""

    @abstractmethod
    def predecessors(self, token: int) -> Tally:
        """The token's column."""

    def probabilities(self, token: int, columns: Indices) -> NDArray[np.float64]:
        """P(token, v) for each v of the columns."""
        followers, times = self.followers(token)
        if not len(followers):
            return np.zeros(len(columns))
        places = followers.searchsorted(columns).clip(max=len(followers) - 1)
        return np.where(followers[places] == columns, times[places] / times.sum(), 0.0)


class WordCounts(Counts):
    """Tokens are the model's words. A lone passage's last word counts as followed by itself."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.has_end_column = model.passages > 1
        self._tokens = model.derived(word_tokens)
        self.occurrences = np.zeros(len(self._tokens), np.int64)
        np.add.at(self.occurrences, self._tokens, np.diff(model.rows).astype(np.int64))

    @property
    def first_places(self) -> Indices:
        places = np.zeros_like(self.occurrences)
        row_starts = self._model.rows[FIRST_WORD:-1].astype(np.int64)
        places[FIRST_WORD:] = np.minimum.reduceat(self._model.order, row_starts)
        np.minimum.at(places, self._tokens, places.copy())
        return places

    def name(self, token: int) -> str:
        return self._model.vocabulary[token].removesuffix(PHRASE_END)

    def followers(self, token: int) -> Tally:
        return self.followers_of([token])

    def followers_of(self, context: Sequence[int]) -> Tally:
        """The row of several tokens that stand together."""
        words = look_up(self._model.ids[len(context) :], self._positions(context))
        if not self.has_end_column and len(context) == 1:
            words[words == END] = context[0]
        return _tally(look_up(self._tokens, words), leaving_out=[GAP])

    def predecessors(self, token: int) -> Tally:
        words = look_up(self._model.ids, self._positions([token]) - 1)
        return _tally(look_up(self._tokens, words), leaving_out=[END, GAP])

    def _positions(self, context: Sequence[int]) -> Ids:
        model = self._model
        return positions_in(model, spans_of(model, (ids_of(model, self.name(t)) for t in context)))


def ids_of(model: Model, word: str) -> list[int]:
    """The id of exactly this spelling. A Thai word may have two: with a space after it, or not."""
    bare = word.removesuffix(PHRASE_END)
    spellings = [bare] if bare.isascii() else [bare, bare + PHRASE_END]
    return [found for found in map(model.vocabulary.find, spellings) if found is not None]


def spans_of(model: Model, choices: Iterable[Sequence[int]]) -> list[Span]:
    """Where a phrase of up to DEPTH words stands. Each word is given as the ids it may have."""
    spans = [(0, model.words)]
    for depth, ids in enumerate(choices):
        narrowed = (
            model.narrow(*span, depth, word, word) if depth else model.span([word])
            for span in spans
            for word in ids
        )
        spans = [(start, stop) for start, stop in narrowed if start < stop][:_MOST_SPANS]
    return spans


def positions_in(model: Model, spans: Iterable[Span]) -> Ids:
    return np.concatenate([model.order[:0], *(model.order[start:stop] for start, stop in spans)])


def word_tokens(model: Model) -> Ids:
    """The token of each word: itself, but a Thai word is one token with or without its space."""
    vocabulary = model.vocabulary
    tokens = np.arange(len(vocabulary), dtype=np.uint32)
    text, mark = vocabulary.text, PHRASE_END.encode()
    marks = np.flatnonzero((text[:-1] == mark[0]) & (text[1:] == mark[1]))
    for word in paced((vocabulary.offsets.searchsorted(marks, "right") - 1).tolist()):
        tokens[word] = vocabulary.find(vocabulary[word].removesuffix(PHRASE_END)) or word
    return tokens


def _tally(words: Ids, leaving_out: list[int]) -> Tally:
    distinct, times = np.unique(words, return_counts=True)
    kept = ~np.isin(distinct, leaving_out)
    return distinct[kept].astype(np.int64), times[kept]

"""Joins a channel's few messages with those of a larger model, so that there is enough to say."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bot.markov.index.editing import extended
from bot.markov.index.model import DEPTH, FIRST_WORD, Model

_ENOUGH = 5000  # Words, from which messages make new text by themselves.
_LEAST_ALONE = 1 / 3  # The share of texts for which even the fewest are tried alone first.
_TINY = 200  # Words.
_FEW_MESSAGES = 5
_TELLING = 20  # A word is the model's own if it has one in so many of all its uses.


class Material(NamedTuple):
    """What a text is written from: a model, which may begin with the text of its support."""

    model: Model
    own_start: int = 1  # The text before this position is only there for support.
    is_backed: bool = False  # Whether there is other material to try if this one fails.

    @property
    def may_jump(self) -> bool:
        """Whether words may meet that never did. In a tiny text that would only garble it."""
        has_messages = self.model.is_chat and self.model.passages >= _FEW_MESSAGES
        return self.model.words >= _TINY or (has_messages and not self.is_backed)

    def own_words(self) -> set[int]:
        """The words that its own text uses much more than its support. Empty without support."""
        if self.own_start == 1:
            return set()
        words, counts = np.unique(self.model.ids[self.own_start :], return_counts=True)
        totals = np.diff(self.model.rows).take(words)
        own_words = words[(counts * _TELLING >= totals) & (words >= FIRST_WORD)]
        return set(own_words.tolist())


def wants_support(model: Model) -> bool:
    """Whether `auto` would join this model's messages with those of a supporting one."""
    return model.words < _ENOUGH and model.is_chat


def materials(model: Model, support: Model | None, rng: np.random.Generator) -> Iterator[Material]:
    """What to write one text from, in the order to try.

    The fewer its messages, the less often a model is tried alone first. A file always is.
    """
    if support is None or not support.words or not wants_support(model):
        yield Material(model)
        return
    if model.keys.max() < 0 or rng.random() < max(model.words / _ENOUGH, _LEAST_ALONE):
        yield Material(model, is_backed=True)
    both = model.derived(_Joined(support))
    yield Material(both, len(support.ids) - DEPTH)
    yield Material(both)  # If nothing of the model's will do, there is still an answer.


@dataclass(frozen=True)
class _Joined:
    """Equal for the same support, which lets `Model.derived` keep its result."""

    support: Model

    def __call__(self, model: Model) -> Model:
        return extended(self.support, model, model.blocked)

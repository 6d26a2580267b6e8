"""The model: a text as word ids, and its positions sorted by the words that follow them.

That index is a suffix array cut off at DEPTH words. Every context is one range of it, so counts
are range lengths, and a uniform draw from a range is a draw from the chain.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from typing import Any, Protocol, cast

import numpy as np

from bot.markov.arrays import Flags, Ids, Indices, id_type, ranges, union
from bot.markov.index.vocabulary import END, FIRST_WORD, GAP, Vocabulary

__all__ = ["DEPTH", "END", "FIRST_WORD", "GAP", "Model", "Text"]

DEPTH = 8
_SHORT_PASSAGE = 100
# What Python's own objects weigh, which is most of a tiny model.
_MODEL_OVERHEAD = 3000
_TABLE_OVERHEAD = 600


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


@dataclass(frozen=True, eq=False, repr=False)
class Text:
    """Passages as word ids: all of a model but its index."""

    vocabulary: Vocabulary
    ids: Ids  # END, each passage with an END after it, and DEPTH more of them.
    rows: Ids  # Word u occurs rows[u + 1] - rows[u] times. END and GAP count as never.
    passage_starts: Indices
    keys: Indices  # Of each passage: positive for a message, negative for a file's text.
    paragraph_starts: Ids  # Passage starts included. A GAP may stand at one.

    @property
    def words(self) -> int:
        return int(self.rows[-1])

    @property
    def distinct_words(self) -> int:
        return len(self.vocabulary) - FIRST_WORD

    @property
    def passages(self) -> int:
        return len(self.keys)

    @property
    def passage_lengths(self) -> Indices:
        return np.diff(self.passage_starts, append=len(self.ids) - DEPTH) - 1

    @property
    def is_message(self) -> Flags:
        """By passage: whether it is a message, or one of a file's many short passages."""
        same_source = np.pad(self.keys[1:] == self.keys[:-1], 1)[: self.passages + 1]
        one_of_many = same_source[1:] | same_source[:-1]
        flags: Flags = (self.keys > 0) | (one_of_many & (self.passage_lengths <= _SHORT_PASSAGE))
        return flags

    def count(self, word: int) -> int:
        return int(self.rows[word + 1] - self.rows[word])

    def key_at(self, position: int) -> int:
        """The key of the passage that holds this position."""
        return int(self.keys[self.passage_starts.searchsorted(position, "right") - 1])

    def indexed(self, order: Ids, blocked: frozenset[str] = frozenset()) -> Model:
        """Views are copied, since even a small one would keep a whole stored model in memory."""
        own, words = partial(np.require, requirements="O"), self.vocabulary
        return Model(
            Vocabulary(own(words.text), own(words.offsets), own(words.ends)),
            own(self.ids, id_type(len(words))),
            own(self.rows),
            own(self.passage_starts),
            own(self.keys),
            own(self.paragraph_starts),
            own(order),
            blocked,
        )


@dataclass(frozen=True, eq=False, repr=False)
class Model(Text):
    """Immutable and canonical: the same passages give the same arrays, whatever came before."""

    # The positions of words, by the DEPTH words from there (up to an END or GAP), then ascending.
    # order[rows[u]:rows[u + 1]] are those of word u.
    order: Ids
    # The blocked words that have been taken out already, so that they are not searched for again.
    blocked: frozenset[str] = frozenset()
    _tables: dict[Callable[[Model], Sized], Sized] = field(default_factory=dict, init=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, tuple(getattr(self, part.name) for part in fields(self) if part.init)

    def derived[Table: Sized](self, make: Callable[[Model], Table]) -> Table:
        """`make(self)`, computed once and counted in `nbytes`."""
        if make not in self._tables:
            self._tables[make] = make(self)
        return cast(Table, self._tables[make])

    def keep[Table: Sized](self, make: Callable[[Model], Table], table: Table) -> None:
        """Has `derived` give a table that was made before."""
        self._tables[make] = table

    @property
    def derivations(self) -> list[Callable[[Model], Sized]]:
        """The functions that `derived` has been given so far."""
        return list(self._tables)

    @property
    def nbytes(self) -> int:
        """The memory held now, derived tables included."""
        own = self.ids, self.rows, self.passage_starts, self.keys, self.paragraph_starts, self.order
        tables = sum(table.nbytes + _TABLE_OVERHEAD for table in self._tables.copy().values())
        return _MODEL_OVERHEAD + self.vocabulary.nbytes + sum(a.nbytes for a in own) + tables

    @property
    def sentence_starts(self) -> Ids:
        """The positions of words that open a sentence; of all words if every such is blocked."""
        return self.derived(_sentence_starts)

    @cached_property
    def is_chat(self) -> bool:
        """Whether most words are in messages."""
        lengths = self.passage_lengths
        return bool(2 * lengths.sum(where=self.is_message) > lengths.sum())

    def span(self, context: Sequence[int]) -> tuple[int, int]:
        """The range of `order` where these ids, at most DEPTH, stand. The last may be END."""
        if len(context) > DEPTH:
            raise ValueError(f"The index is only {DEPTH} words deep.")
        if len(context) == 0:
            return 0, len(self.order)
        rows = self.rows.data
        start, stop = rows[context[0]], rows[context[0] + 1]
        for depth in range(1, len(context)):
            if context[depth - 1] < FIRST_WORD:
                return start, start
            start, stop = self.narrow(start, stop, depth, context[depth], context[depth])
        return start, stop

    def narrow(self, start: int, stop: int, depth: int, first: int, last: int) -> tuple[int, int]:
        """Of the span of `depth` words, the part where an id from `first` to `last` follows."""
        order, follower = self.order.data, self.ids.data[depth:].__getitem__
        start = bisect_left(order, first, start, stop, key=follower)
        return start, bisect_right(order, last, start, stop, key=follower)


def _sentence_starts(model: Model) -> Ids:
    # Going by the index visits only the words that end a sentence, and not the whole text.
    rows, ending = model.rows, np.flatnonzero(model.vocabulary.ends)
    ends = model.order.take(ranges(rows[ending], rows[ending + 1] - rows[ending]))
    starts = union(ends + 1, model.paragraph_starts)
    starts = starts[model.ids.take(starts) >= FIRST_WORD]
    return starts if len(starts) else np.sort(model.order)

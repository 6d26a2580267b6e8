"""Picks the heads and tails from which a sentence may be joined."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bot.markov.arrays import Indices
from bot.markov.index.model import FIRST_WORD
from bot.markov.writing.auto import costs
from bot.markov.writing.auto.copies import LONGEST_COPY, SHORTEST_NEW
from bot.markov.writing.auto.parts import Parts, Sentences, draw
from bot.markov.writing.auto.support import Source

_SAMPLE = 600  # Sentences, or places of the start, from which parts are picked.
_HEADS = 500
# Some tails join better than others, and would be in every text if many were on offer.
_TAILS = 3
_TAILS_FOR_A_START = 12  # Few of them open as the start does.
_FEW_HEADS = 20  # With fewer, more tails are needed to find a good join.
_PAIRS = 6000  # The most of a head and a tail.
_PLANNED = 48  # The last words of a text, for which whole sets of lengths are drawn.
_PLANS = 100
_USE_SLOTS = 16_381


class Start(NamedTuple):
    """Words that a sentence must have."""

    words: Sequence[int] = ()
    anywhere: bool = False
    as_typed: bool = False  # Then its quotes and brackets stay, matched or not.


class Wish(NamedTuple):
    """What one search is for."""

    wanted: Sequence[int]  # Lengths, ascending.
    lengths: Sequence[int]  # All that would do.
    start: Start
    breadth: int = 1  # How many times more tails than usual it may have.


class Pick(NamedTuple):
    heads: Parts
    tails: Parts
    sizes: range  # Of a head.
    led: int  # See `joins`.
    place: int  # Of the start in the sentence. Counted from its end if negative.


class Picker:
    """For one text. Either the heads or the tails are the source's own, and not its support's."""

    def __init__(self, source: Source, rng: np.random.Generator) -> None:
        self._model, self._own, self._rng = source.model, source.own, rng
        self._sentences = source.model.derived(Sentences)
        self._all = range(len(self._sentences))
        self._owned = self._all[self._sentences.holding(np.array([source.own])).item() :]
        self._uses = np.zeros(_USE_SLOTS, np.float32)

    def note_used(self, positions: Sequence[int]) -> None:
        """Where heads and tails began that should not come again soon."""
        self._uses[[position % _USE_SLOTS for position in positions]] += costs.USED

    def usual_lengths(self, lengths: range, total: int | None = None) -> list[int]:
        """Those of a few real sentences. With a total, those that others could add up to it."""
        real = self._some(self._all).lengths
        real = real[(real >= lengths.start) & (real < lengths.stop)]
        if not len(real):
            return []
        if total is None or total > _PLANNED:
            return sorted(set(self._rng.choice(real, _TAILS).tolist()))
        plans = real.take(self._rng.integers(len(real), size=(_PLANS, _PLANNED // 8)))
        return sorted(set(plans[(plans.cumsum(axis=1) == total).any(axis=1), 0][:_TAILS].tolist()))

    def pick(self, wish: Wish) -> Pick:
        lengths, size, place = np.array(wish.wanted), len(wish.start.words), 0
        own_head = self._rng.random() < 0.5
        if not size:
            heads = self._some(self._owned if own_head else self._all)
        else:
            places = self._places(wish.start.words)
            own = places[places >= self._own]
            own_head = len(own) > 0 and (own_head or wish.start.anywhere)
            heads = self._sentences.onward(own if own_head else places)
        if size and wish.start.anywhere:
            heads = heads.take(self._rng.integers(len(heads.starts), size=1))
            whole = self._sentences.whole(self._sentences.holding(heads.starts))
            before, rest = (heads.starts - whole.starts).item(), heads.lengths.item()
            fitting = lengths[(lengths > rest + 1) & (lengths <= rest + before)]
            if before > 2 and len(fitting):
                heads = self._some(self._all if own_head else self._owned)
                heads = self._weigh(heads).cheapest(_HEADS)
                sizes = range(1, min(fitting[-1] - rest, LONGEST_COPY) + 1)
                return Pick(heads, self._sentences.ending(whole, fitting[-1:]), sizes, 0, -rest)
            if before + size < min(LONGEST_COPY, lengths[-1]):
                heads, place = whole, before

        count = (_TAILS_FOR_A_START if size else _TAILS) * wish.breadth
        count *= max(_FEW_HEADS // len(heads.starts), 1)
        tails = self._tails(self._all if own_head else self._owned, lengths).cheapest(count)
        led = 0
        if size == 1 and not place and lengths[0] > SHORTEST_NEW:
            # `The cook` can take the place of `He`, which opens far more sentences to `The`.
            more = self._tails(self._all if own_head else self._owned, lengths - 1).cheapest(count)
            more = Parts(more.starts - 1, more.lengths + 1, more.costs + costs.LED)
            tails, led = more.beside(tails.cheapest(count // 2)), len(more.starts)
        heads = self._weigh(heads).cheapest(min(_HEADS, _PAIRS // (len(tails.starts) + 1)))
        # A sentence may also keep its own head, and be changed by swaps alone.
        if size:
            mine = heads.take(np.isin(heads.lengths, wish.lengths) & (heads.starts >= self._own))
            tails = tails.beside(self._weigh(mine).cheapest(1))
        else:
            mine = tails.take(tails.starts >= self._own).cheapest(_TAILS)
            heads = heads.beside(self._sentences.whole(self._sentences.holding(mine.starts)))
        least = max(place + size, 1)
        return Pick(heads, tails, range(least, max(LONGEST_COPY, least + 2) + 1), led, place)

    def rest(self, start: Sequence[int], most: int) -> tuple[list[int], int]:
        """The start, with the rest of some sentence if that is short, and where they begin."""
        for first, length, _ in zip(*self._sentences.onward(self._places(start)), strict=True):
            rest = self._model.ids[first + len(start) : first + length].tolist()
            if length <= most and min(rest, default=FIRST_WORD) >= FIRST_WORD:
                return [*start, *rest], first
        return list(start), 0

    def ending(self, most: int) -> tuple[list[int], int]:
        """Up to so many last words of some sentence, and where they begin."""
        model, whole = self._model, self._some(self._all)
        endings = self._sentences.ending(whole, whole.lengths.clip(max=most))
        first, length, _ = self._weigh(endings).cheapest(1)
        run = model.ids[first.item() :][: length.item()]
        # Blocked words may have left little or nothing of it.
        words = run[np.logical_and.accumulate(run[::-1] >= FIRST_WORD)[::-1]].tolist()
        return words or [model.ids.item(self._rng.choice(model.order))], first.item()

    def _some(self, numbers: range) -> Parts:
        return self._sentences.whole(draw(numbers, _SAMPLE, self._rng))

    def _places(self, start: Sequence[int]) -> Indices:
        """Some positions of the start. With `the` come those of `The`, which open sentences."""
        model = self._model
        capital = model.vocabulary.find(model.vocabulary[start[0]].capitalize()) or start[0]
        spans = [range(*model.span([first, *start[1:]])) for first in sorted({start[0], capital})]
        places = np.concatenate([draw(span, _SAMPLE // 2, self._rng) for span in spans])
        return model.order.take(places).astype(np.int64)

    def _tails(self, numbers: range, lengths: Indices) -> Parts:
        """Sentences of these lengths, or longer ones cut to them."""
        whole = self._some(numbers)
        longest = lengths.searchsorted(whole.lengths, "right") - 1
        # A small model can afford to have each sentence at several lengths.
        times = min(max(_SAMPLE // len(longest), 1), len(lengths))
        choices = (longest - np.arange(times)[:, None]).ravel()
        usable = np.flatnonzero(choices >= 0)
        tails = self._sentences.ending(
            whole.take(usable % len(longest)), lengths.take(choices.take(usable))
        )
        return self._weigh(tails)

    def _weigh(self, parts: Parts) -> Parts:
        chance = np.float32(
            costs.NOISE_IN_CHAT if self._model.is_chat else costs.NOISE
        ) * self._rng.random(len(parts.starts), np.float32)
        return parts._replace(
            costs=parts.costs + chance + self._uses.take(parts.starts % _USE_SLOTS)
        )

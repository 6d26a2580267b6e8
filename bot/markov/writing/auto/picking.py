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
_HEAD_SHARE = 1 / 3  # Of a full sample. The fewer there are, the smaller the share.
# Some tails join better than others, and would be in every text if many were on offer.
_TAILS = 2
_TAILS_FOR_A_START = 12  # Few open as the start does. One for each 100 sentences, up to this.
_FEW_HEADS = 20  # With fewer, more tails are needed to find a good join.
_EACH_OWN, _ANY_OWN = 0.012, 0.4  # The most that one, or any, of those sentences is offered.
_PAIRS = 6000  # The most of a head and a tail.
_LENGTHS = 3  # That a search may choose from.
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
    led: int = 0  # See `joins`.
    place: int = 0  # Of the start in the sentence. Counted from its end if negative.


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
            return sorted(set(self._rng.choice(real, _LENGTHS).tolist()))
        plans = real.take(self._rng.integers(len(real), size=(_PLANS, _PLANNED // 8)))
        return sorted(
            set(plans[(plans.cumsum(axis=1) == total).any(axis=1), 0][:_LENGTHS].tolist())
        )

    def pick(self, wish: Wish) -> Pick:
        own_head = self._rng.random() < 0.5
        if not wish.start.words:
            return self._pick_any(wish, own_head)
        places = self._places(wish.start.words)
        own = places[places >= self._own]
        own_head = len(own) > 0 and (own_head or wish.start.anywhere)
        heads = self._sentences.onward(own if own_head else places)
        others = self._all if own_head else self._owned
        if wish.start.anywhere:
            return self._pick_around(wish, heads, others)
        return self._pick_after(wish, heads, others, 0)

    def _pick_any(self, wish: Wish, own_head: bool) -> Pick:
        for_heads, for_tails = (self._owned, self._all) if own_head else (self._all, self._owned)
        count = _TAILS * wish.breadth * max(_FEW_HEADS // len(for_heads), 1)
        tails = self._tails(for_tails, wish.wanted).cheapest(count)
        heads = self._heads(self._some(for_heads), tails)
        # A sentence may also keep its own head, and be changed by swaps alone.
        own = tails.take(tails.starts >= self._own).cheapest(_TAILS)
        heads = heads.beside(self._sentences.whole(self._sentences.holding(own.starts)))
        # Beside support, a head of one word would be too little of the source's own.
        least = min(2, int(heads.lengths.max())) if own_head and self._own > 1 else 1
        return Pick(heads, tails, range(max(least, 1), LONGEST_COPY + 1))

    def _pick_around(self, wish: Wish, places: Parts, others: range) -> Pick:
        """A sentence that holds the start gives the tail, or the head if it comes early."""
        onward = places.take(self._rng.integers(len(places.starts), size=1))
        whole = self._sentences.whole(self._sentences.holding(onward.starts))
        before, rest = (onward.starts - whole.starts).item(), onward.lengths.item()
        fitting = [length for length in wish.lengths if rest + 1 < length <= rest + before]
        if before > 2 and fitting:
            tails = self._sentences.ending(whole, np.array(fitting[-1:]))
            sizes = range(1, min(fitting[-1] - rest, LONGEST_COPY) + 1)
            return Pick(self._heads(self._some(others), tails), tails, sizes, place=-rest)
        if before + len(wish.start.words) < min(LONGEST_COPY, wish.wanted[-1]):
            return self._pick_after(wish, whole, others, before)
        return self._pick_after(wish, onward, others, 0)

    def _pick_after(self, wish: Wish, heads: Parts, others: range, place: int) -> Pick:
        """The heads are given, and each has the start at this place."""
        least, led = place + len(wish.start.words), 0
        # The fewer sentences open with the start, the less they are favoured, or all texts would
        # open alike.
        extra = heads.costs - heads.costs.min()
        openings = int(np.count_nonzero(extra == 0))
        is_opener = openings >= _FEW_HEADS and not heads.costs.min()
        heads = heads._replace(costs=extra * np.float32(min(openings / _FEW_HEADS, 1)))
        sizes = range(least, max(LONGEST_COPY if openings >= 2 * _FEW_HEADS else 0, least + 2) + 1)

        count = min(max(len(self._all) // 100, _TAILS), _TAILS_FOR_A_START) * wish.breadth
        count *= max(_FEW_HEADS // len(heads.starts), 1)
        tails = self._tails(others, wish.wanted).cheapest(count)
        if is_opener and least == 1 and wish.wanted[0] > SHORTEST_NEW:
            # `The cook` can take the place of `He`, which opens far more sentences to `The`.
            more = self._tails(others, [length - 1 for length in wish.wanted]).cheapest(count)
            more = Parts(more.starts - 1, more.lengths + 1, more.costs + costs.LED)
            tails, led = more.beside(tails.cheapest(count // 2)), len(more.starts)
        elif not is_opener and not place:
            # `dragon` can take the place of `cook` in `The cook said no`, which loses its `The`.
            more = self._tails(others, [length + 1 for length in wish.wanted]).cheapest(count)
            tails = tails.beside(Parts(more.starts + 1, more.lengths - 1, more.costs))

        # Now and then one of the start's own sentences is offered too, to be changed by swaps.
        usable = (heads.costs < costs.NOISE) & (heads.starts >= self._own)
        fitting = np.flatnonzero(usable & np.isin(heads.lengths, wish.lengths))
        offered = wish.breadth > 2 or self._rng.random() < min(len(fitting) * _EACH_OWN, _ANY_OWN)
        own = heads.take(self._rng.permutation(fitting)[: int(offered)])
        return Pick(self._heads(heads, tails).beside(own), tails.beside(own), sizes, led, place)

    def _heads(self, heads: Parts, tails: Parts) -> Parts:
        """A share of them, so that a tail does not get the same one every time."""
        count = max(int(len(heads.starts) ** 2 / _SAMPLE * _HEAD_SHARE), _FEW_HEADS)
        return self._weigh(heads).cheapest(min(count, _PAIRS // (len(tails.starts) + 1)))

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

    def _tails(self, numbers: range, wanted: Sequence[int]) -> Parts:
        """Sentences of these lengths, or longer ones cut to them."""
        whole, lengths = self._some(numbers), np.array(wanted)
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
        chance = np.float32(costs.NOISE) * self._rng.random(len(parts.starts), np.float32)
        return parts._replace(
            costs=parts.costs + chance + self._uses.take(parts.starts % _USE_SLOTS)
        )

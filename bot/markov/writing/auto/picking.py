"""Picks the heads and tails from which a sentence may be joined."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from bot.markov.arrays import Indices
from bot.markov.index.model import FIRST_WORD
from bot.markov.writing.auto import costs
from bot.markov.writing.auto.copies import LONGEST_COPY, SHORTEST_NEW
from bot.markov.writing.auto.parts import LONGEST, Parts, Sentences, draw
from bot.markov.writing.auto.support import Material

_SAMPLE = 600  # Sentences, or places of the start, from which parts are picked.
_HEAD_SHARE = 1 / 3  # Of a full sample. The fewer there are, the smaller the share.
# Some tails join better than others, and would be in every text if many were on offer.
_TAILS = 3
_CONSIDERED = 0.003  # The share of all sentences, among which tails are sought that suit a start.
_FEW_HEADS = 20  # With fewer, more tails are needed to find a good join.
# Each sentence that holds the start adds 2% to the chance that one of them is offered as a tail.
# If the start is their first word, that chance is at most 6%.
_EACH_OWN, _ANY_OPENING = 0.02, 0.06
_PAIRS = 6000  # Pairs of a head and a tail that one search weighs.
# A large model draws up to 12 rivals for each tail and offers the best. It draws few enough that
# about 1,500 sentences can still win, or 7,000 with a start, since few of them will suit it.
_IN_USE, _IN_USE_FOR_A_START, _MOST_RIVALS = 1500, 7000, 12
_LENGTHS = 3  # That a search may choose from.
_PLANNED = 48  # The last words of a text, for which whole sets of lengths are drawn.
_PLANS = 100
_USE_SLOTS = 16_381  # Uses are counted by position, modulo this.


class Start(NamedTuple):
    """Words that a sentence must have."""

    words: Sequence[int] = ()
    anywhere: bool = False
    as_typed: bool = False  # Then its quotes and brackets stay, matched or not.


class Search(NamedTuple):
    """What one search is for."""

    wanted: Sequence[int]  # Lengths, ascending.
    lengths: Sequence[int]  # All that would do.
    start: Start
    breadth: int = 1  # How many times more tails than usual it may have.


class Pick(NamedTuple):
    heads: Parts
    tails: Parts
    sizes: range  # Of a head.
    extended: int = 0  # So many tails, the first, begin a word early, where the start is to stand.
    dropped: int = 0  # Words at the beginning of heads and tails that are only there to compare.
    place: int = 0  # Of the start in the sentence. Counted from its end if negative.


class Picker:
    """For one text. Either the heads or the tails are the model's own, and not its support's."""

    def __init__(self, material: Material, rng: np.random.Generator) -> None:
        self._model, self._own_start, self._rng = material.model, material.own_start, rng
        self._sentences = material.model.derived(Sentences)
        self._all = range(len(self._sentences))
        self._owned = self._all[self._sentences.holding(np.array([material.own_start])).item() :]
        self._lengths = self._some(self._all).lengths
        self._uses = np.zeros(_USE_SLOTS, np.float32)

    def note_used(self, positions: Sequence[int]) -> None:
        """Where heads and tails began that should not come again soon."""
        self._uses[[position % _USE_SLOTS for position in positions]] += costs.USED

    def usual_lengths(self, lengths: range, total: int | None = None) -> list[int]:
        """The lengths of a few real sentences.

        With a total, only lengths after which more real lengths can add up to exactly that.
        """
        real = self._lengths
        real = real[(real >= lengths.start) & (real < lengths.stop)]
        if not len(real):
            return []
        if total is None or total > _PLANNED:
            return sorted(set(self._rng.choice(real, _LENGTHS).tolist()))
        plans = real[self._rng.integers(len(real), size=(_PLANS, _PLANNED // 8))]
        return sorted(
            set(plans[(plans.cumsum(axis=1) == total).any(axis=1), 0][:_LENGTHS].tolist())
        )

    def pick(self, search: Search) -> Pick:
        own_head = self._rng.random() < 0.5
        if not search.start.words:
            return self._pick_any(search, own_head)
        places = self._places(search.start.words)
        own = places[places >= self._own_start]
        own_head = len(own) > 0 and (own_head or search.start.anywhere)
        places = own if own_head else places
        others = self._all if own_head else self._owned
        if search.start.anywhere:
            return self._pick_around(search, places, others)
        return self._pick_opening(search, places, others)

    def _pick_any(self, search: Search, own_head: bool) -> Pick:
        for_heads, for_tails = (self._owned, self._all) if own_head else (self._all, self._owned)
        count = _TAILS * search.breadth * max(_FEW_HEADS // len(for_heads), 1)
        tails = self._offer(self._tails(for_tails, search.wanted), count, _IN_USE)
        heads = self._heads(self._some(for_heads), tails)
        # A sentence may also keep its own head, and be changed by swaps alone.
        own = tails.take(tails.starts >= self._own_start).cheapest(_TAILS)
        heads = heads.beside(self._sentences.around(own.starts))
        # Beside support, a head of one word would be too little of the model's own.
        least = min(2, int(heads.lengths.max())) if own_head and self._own_start > 1 else 1
        return Pick(heads, tails, range(max(least, 1), LONGEST_COPY + 1))

    def _pick_around(self, search: Search, places: Indices, others: range) -> Pick:
        """A sentence that holds the start gives the tail, or the head if it comes early."""
        place = places.take(self._rng.integers(len(places), size=1))
        whole = self._sentences.around(place)
        before = (place - whole.starts).item()
        rest = whole.lengths.item() - before
        fitting = [length for length in search.lengths if rest + 1 < length <= rest + before]
        if before > 2 and fitting:
            tails = self._sentences.ending(whole, np.array(fitting[-1:]))
            sizes = range(1, min(fitting[-1] - rest, LONGEST_COPY) + 1)
            return Pick(self._heads(self._some(others), tails), tails, sizes, place=-rest)
        if before + len(search.start.words) < min(LONGEST_COPY, search.lengths[-1]):
            return self._pick_for(search, whole, others, before)._replace(place=before)
        return self._pick_opening(search, place, others)

    def _pick_opening(self, search: Search, places: Indices, others: range) -> Pick:
        """The start comes first, whether or not real sentences open with it."""
        whole = self._sentences.around(places)
        opens = whole.starts == places
        follows = ~opens & (self._model.ids.take(places - 1) >= FIRST_WORD)
        # A few openings are not used every time, or all texts would open alike.
        if follows.any() and self._rng.random() * _FEW_HEADS >= opens.sum():
            # `lion` stood after `the`, so it can take the place of `cook` in `The cook said no`.
            heads = self._sentences.onward(whole.take(follows), places[follows] - 1)
            heads = heads._replace(costs=heads.costs * np.float32(costs.BEFORE_START))
            wanted, lengths = ([length + 1 for length in each] for each in search[:2])
            longer = search._replace(wanted=wanted, lengths=lengths)
            return self._pick_for(longer, heads, others, 1)._replace(dropped=1)
        heads = self._sentences.onward(whole.take(~follows), places[~follows])
        pick = self._pick_for(search, heads, others, 0)
        if (
            len(search.start.words) > 1
            or search.wanted[0] <= SHORTEST_NEW
            or opens.sum() < _FEW_HEADS
        ):
            return pick
        # `The cook` can take the place of a name, which opens more sentences to `The`.
        more = self._tails(others, [length - 1 for length in search.wanted])
        cost = more.costs + costs.of_extending(self._model, more.starts)
        more = Parts(more.starts - 1, more.lengths + 1, cost).cheapest(len(pick.tails.starts))
        return pick._replace(tails=more.beside(pick.tails), extended=len(more.starts))

    def _pick_for(self, search: Search, heads: Parts, others: range, before: int) -> Pick:
        """Tails for these heads, each of which has so many words before the start."""
        least, few = before + len(search.start.words), len(heads.starts) < 2 * _FEW_HEADS
        sizes = range(least, max(0 if few else LONGEST_COPY, least + 2) + 1)
        considered = max(round(len(self._all) * _CONSIDERED), _TAILS) * search.breadth
        count = _TAILS * search.breadth * max(_FEW_HEADS // len(heads.starts), 1)
        tails = self._tails(others, search.wanted).cheapest(considered)
        words = self._model.ids.take(tails.starts + before, mode="clip")
        misfit = costs.of_misfit(self._model, words, search.start.words[0])
        tails = self._offer(tails._replace(costs=tails.costs + misfit), count, _IN_USE_FOR_A_START)
        # Now and then one of the start's own sentences is offered too, to be changed by swaps.
        fitting = np.flatnonzero(
            (heads.starts >= self._own_start) & np.isin(heads.lengths, search.lengths, kind="table")
        )
        chance = min(len(fitting) * _EACH_OWN, 1 if before else _ANY_OPENING)
        offered = search.breadth > 2 or self._rng.random() < chance
        own = heads.take(self._rng.permutation(fitting)[: int(offered)])
        return Pick(self._heads(heads, tails).beside(own), tails.beside(own), sizes)

    def _heads(self, heads: Parts, tails: Parts) -> Parts:
        """A share of them, so that a tail does not get the same one every time."""
        count = max(int(len(heads.starts) ** 2 / _SAMPLE * _HEAD_SHARE), _FEW_HEADS)
        return self._weigh(heads).cheapest(min(count, _PAIRS // (len(tails.starts) + 1)))

    def rest(self, start: Sequence[int], most: int) -> tuple[list[int], int]:
        """The start as it goes on in the source, if possible to a sentence's end, and where."""
        positions = self._rng.permutation(self._places(start))
        places = self._sentences.onward(self._sentences.around(positions), positions)
        # The model's own text comes first, then what ends just in time, then what goes on.
        ranks = [places.lengths < most, places.lengths != most, places.starts < self._own_start]
        first, length, _ = places.take(np.lexsort(ranks)[:1])
        rest = self._model.ids[first.item() :][len(start) : min(length.item(), most)].tolist()
        return [*start, *takewhile(FIRST_WORD.__le__, rest)], first.item()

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
        length, sentence = np.nonzero(lengths[:, None] <= whole.lengths)
        return self._weigh(self._sentences.ending(whole.take(sentence), lengths.take(length)))

    def _offer(self, tails: Parts, count: int, in_use: int) -> Parts:
        """So many of the tails. A model that can spare sentences gives each of them rivals."""
        usable = len(self._all) * np.count_nonzero(self._lengths <= LONGEST) / len(self._lengths)
        tails = tails.cheapest(round(count * min(max(usable / in_use, 1), _MOST_RIVALS)))
        if len(tails.starts) <= count:
            return tails
        outlook = tails.costs + costs.of_tails(self._model, tails.starts, tails.lengths)
        return tails.take(outlook.argsort()[:count])

    def _weigh(self, parts: Parts) -> Parts:
        chance = np.float32(costs.NOISE) * self._rng.random(len(parts.starts), np.float32)
        uses = self._uses.take(parts.starts % _USE_SLOTS)
        return Parts(parts.starts, parts.lengths, parts.costs + chance + uses)

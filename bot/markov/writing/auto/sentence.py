"""Makes one new sentence: a join, and then a swap wherever too much is still copied."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from bot.markov.index.likeness import likeness_of
from bot.markov.index.model import GAP
from bot.markov.index.spelling import CAPITALS
from bot.markov.pacing import checkpoint
from bot.markov.text import quotes
from bot.markov.text.words import is_unspaced, join
from bot.markov.writing.auto import costs
from bot.markov.writing.auto.copies import LONGEST_COPY, first_copy, is_short_copy, too_like
from bot.markov.writing.auto.joins import Draft, joins
from bot.markov.writing.auto.picking import Picker, Search, Start
from bot.markov.writing.auto.support import Material
from bot.markov.writing.auto.swaps import best_swap

_REPEAT = 4  # Words in a row that a text should not say twice.
_HOPELESS = 1.3  # Times the guess at its swaps, by which a draft must promise to be better.
_MOST_DRAFTS = 12  # Looked at in one search, to find a few that are not refused at sight.


class Sentence(NamedTuple):
    cost: float
    words: list[int]  # GAP for one that mending has made and the model lacks.
    spelled: list[str]
    parts: tuple[int, ...] = ()

    @property
    def cost_per_word(self) -> float:
        return self.cost / max(len(self.words), LONGEST_COPY)


class SentenceMaker:
    """Makes the sentences of one text, and remembers those kept so as not to repeat them."""

    def __init__(self, material: Material, rng: np.random.Generator) -> None:
        self.picker = Picker(material, rng)
        self._model, self._rng = material.model, rng
        self._may_jump = material.may_jump
        self._before: list[int] = []
        self._said: Counter[tuple[int, ...]] = Counter()
        self._own_words = material.own_words()

    def keep(self, sentence: Sentence) -> None:
        self._before = [*self._before, *sentence.words][-LONGEST_COPY:]
        self._said.update(_phrases(sentence.words))
        self.picker.note_used(sentence.parts)

    def make(
        self, search: Search, suits: Callable[[list[int]], bool], count: int, to_beat: float
    ) -> Iterator[Sentence]:
        """Up to `count` sentences, the most promising first, from drafts that `suits` accepts.

        A draft is given up once it costs more per word than `to_beat` or an earlier sentence.
        """
        checkpoint()
        pick, start = self.picker.pick(search), search.start
        drafts = islice(joins(self._model, pick, self._may_jump), _MOST_DRAFTS)
        for draft in islice((each for each in drafts if suits(each.words)), count):
            place = pick.place % len(draft.words)
            typed = range(place, place + len(start.words))
            # A start that runs on past the end of its sentence makes the draft longer.
            if typed.stop > search.lengths[-1]:
                continue
            draft.words[typed.start : typed.stop] = start.words
            budget = to_beat * max(len(draft.words), LONGEST_COPY)
            if draft.cost + _HOPELESS * draft.ahead > budget:
                continue
            if sentence := self._finish(draft, typed, start, budget):
                to_beat = min(to_beat, sentence.cost_per_word)
                yield sentence

    def last_resort(self, most: int, start: Start) -> Sentence:
        """A copy: the start and the rest of its sentence, or else the end of some sentence."""
        most = min(most, LONGEST_COPY)
        words, first = (
            self.picker.rest(start.words, most) if start.words else self.picker.ending(most)
        )
        spelled = [self._model.vocabulary[word] for word in words]
        return Sentence(
            math.inf, words, quotes.balance(spelled, len(start.words) * start.as_typed), (first,)
        )

    def _finish(self, draft: Draft, typed: range, start: Start, budget: float) -> Sentence | None:
        """The draft with its copies broken up and its marks matched."""
        model, words = self._model, draft.words
        cost = draft.cost + self._swap(draft, typed, budget - draft.cost)
        if cost == math.inf:
            return None
        plain = [model.vocabulary[word] for word in words]
        spelled = quotes.balance(plain, typed.stop * (start.as_typed and not typed.start))
        if spelled != plain:
            cost += costs.DROPPED_MARK if quotes.follow_all("", plain[:-1])[1] else costs.MENDED
            changes = zip(words, plain, spelled, strict=True)
            words = [
                word if old == new else model.vocabulary.find(new) or GAP
                for word, old, new in changes
            ]
            if (model.is_chat or self._may_jump) and first_copy(model, self._before, words, typed):
                return None
        if self._spells_blocked(spelled):
            return None
        return Sentence(cost + self._blemishes(words, spelled), words, spelled, draft.parts)

    def _swap(self, draft: Draft, typed: range, budget: float) -> float:
        """Changes the draft's words until they are new enough, and returns what that cost."""
        model, words, cost = self._model, draft.words, 0.0
        stem = model.derived(likeness_of).stem
        reals = [stem.take(model.ids[first:][: len(words)]).tolist() for first in set(draft.parts)]
        for _ in words:
            checkpoint()
            if cost > budget:
                return math.inf
            stems = stem.take(words).tolist()
            # Comparing with the two real sentences is quick, and finds most copies.
            alike = filter(None, (too_like(stems, real, typed, model.is_chat) for real in reals))
            copy = next(alike, None) or first_copy(model, self._before, words, typed)
            if not copy:
                return cost
            swap = best_swap(model, words, copy, typed, self._may_jump, self._rng)
            if not swap:
                break
            words[swap.place : swap.place + len(swap.words)] = swap.words
            cost += swap.cost
        return math.inf if model.is_chat or self._may_jump else cost + costs.TINY_COPY

    def _blemishes(self, words: list[int], spelled: list[str]) -> float:
        """The costs that only a finished sentence shows."""
        likeness = self._model.derived(likeness_of)
        stems = likeness.stem.take(words).tolist()
        shouted = 0 if self._model.is_chat else likeness.case.take(words).tolist().count(CAPITALS)
        return (
            costs.UNMATCHED * (quotes.follow_all("", spelled)[1] > 0)
            + costs.REPEAT * sum(self._said[phrase] for phrase in _phrases(words))
            + costs.SHORT_COPY * is_short_copy(self._model, words)
            + costs.HEADING * shouted
            + costs.STUTTER * any(first == second for first, second in pairwise(stems))
            + costs.NO_OWN_WORD * bool(self._own_words and self._own_words.isdisjoint(words))
        )

    def _spells_blocked(self, spelled: list[str]) -> bool:
        """Without spaces, words that never met in the source can spell a blocked one together."""
        if not self._model.blocked or not is_unspaced(text := join(spelled)):
            return False
        from bot.markov.text.blocklist import holds_blocked

        return holds_blocked(text, self._model.blocked)


def _phrases(words: Sequence[int]) -> set[tuple[int, ...]]:
    return {
        tuple(words[first : first + _REPEAT]) for first in range(max(len(words) - _REPEAT, 0) + 1)
    }

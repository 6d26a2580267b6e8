"""A beam search for a stretch of text, spliced together from short runs of the model's own."""

import math
from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from bot.markov.index.model import END, Model
from bot.markov.text import quotes
from bot.markov.text.words import touches
from bot.markov.writing.auto import costs, joins
from bot.markov.writing.auto.drafts import Draft, Goal, Phrase, Run, phrases
from bot.markov.writing.auto.joins import LONGEST_COPY, Join
from bot.markov.writing.auto.runs import LONGEST_RUN, best_runs
from bot.markov.writing.auto.traits import traits_of

_RATE = attrgetter("rate")
_TINY = 500  # Words. With fewer, joins are so rare that refusing to copy would garble the text.
_REFUSALS = 8  # Runs looked at for each draft wanted, before a step gives up.


class Effort(NamedTuple):
    back: int  # Words before the goal's end from which to search again.
    width: int  # Drafts kept after each step.
    made: int  # Drafts made in each step.
    breadth: int  # Runs weighed for each join, as a multiple of the usual number.
    jumps: bool = False  # Whether to jump in order to finish a sentence.


class Search:
    """`said` holds the phrases of the text so far."""

    def __init__(
        self, model: Model, goal: Goal, said: Set[Phrase], rng: np.random.Generator
    ) -> None:
        self._model = model
        self._traits = model.derived(traits_of)
        self._goal = goal
        self._said = said
        self._rng = rng
        # Choosing among many runs of a small text would find the same few favourites every time.
        self._sample = min(max(math.isqrt(model.words) // 18, 8), 32)

    def best(self, first: Draft, efforts: Sequence[Effort]) -> Draft:
        """The best way found to go on from a draft. It always has the goal's length.

        Each effort is made only if those before it left a fault.
        """
        beams, found = [self._first_beam(first)], []
        for effort in efforts:
            while len(beams) > 1 and beams[-1][0].length > self._goal.most - effort.back:
                beams.pop()
            found.append(self._finish(beams, effort))
            if not found[-1].faults:
                return found[-1]
        return min(found, key=_RATE)

    def _first_beam(self, first: Draft) -> list[Draft]:
        """The draft itself and, if some passage ends with its last word, the same on a new line."""
        drafts, words = [first], first.words
        if words and words[-1] != END and range(*self._model.span([words[-1], END])):
            cost = costs.NEW_LINE + costs.UNMATCHED * len(first.due)
            cost += costs.UNFINISHED * self._goal.message
            drafts.append(Draft((*words, END), cost=cost, faults=len(first.due)))
        for draft in drafts:
            draft.joins = self._joins(draft, own=0)
        if 0 < len(words) < LONGEST_COPY and not first.position and not self._model.is_chat:
            opening = joins.opening(self._model, words, self._rng)
            first.joins = [opening, *first.joins] if opening else first.joins
        return drafts

    def _finish(self, beams: list[list[Draft]], effort: Effort) -> Draft:
        """Goes on from the last beam, and adds those that it passes through."""
        best = Draft((), rate=math.inf)
        while True:
            beam = [self._with_jump(draft) for draft in beams[-1]] if effort.jumps else beams[-1]
            drafts = self._step(beam, effort)
            if not drafts and not best.words:
                drafts = self._step(beam, effort, stuck=True)
            best = min([best, *(draft for draft in drafts if not draft.joins)], key=_RATE)
            hopeful = [draft for draft in drafts if draft.joins and draft.rate < best.rate]
            if not hopeful:
                return best
            beams.append(sorted(hopeful, key=_RATE)[: effort.width])

    def _step(self, beam: list[Draft], effort: Effort, stuck: bool = False) -> list[Draft]:
        """Longer drafts. When `stuck`, it takes any run, even a copy, rather than return none."""
        model, sample = self._model, self._sample * effort.breadth
        if stuck:
            anywhere = Join(costs.JUMP, 0, self._rng.choice(model.order, sample))
            beam = [replace(draft, joins=[*draft.joins, anywhere]) for draft in beam]
        drafts: dict[tuple[int, ...], Draft] = {}
        runs = best_runs(model, self._traits, beam, self._goal, sample, self._rng)
        for run in islice(runs, _REFUSALS * effort.made):
            words = run.draft.words + run.words
            if words in drafts:
                continue
            if run.join.cost == costs.GO_ON or joins.departs(
                model, run.draft.words, run.join, run.words[0]
            ):
                drafts[words] = self._extend(run)
            elif stuck:
                copied = joins.copies(model, words[-len(run.words) - LONGEST_COPY :])
                drafts[words] = self._extend(run, copied)
            if len(drafts) == effort.made and not stuck:
                break
        return list(drafts.values())

    def _extend(self, run: Run, copied: int = 0) -> Draft:
        """The draft with the run added, and with the costs that only a closer look can tell."""
        before, goal, model = run.draft, self._goal, self._model
        spelled = [model.vocabulary[word] for word in run.words]
        jumped = run.join.cost == costs.JUMP
        seam = (END,) if jumped and self._could_spell_blocked(before, spelled[0]) else ()
        words, length = before.words + seam + run.words, before.length + len(run.words)
        due, unmatched = quotes.follow_all(before.due, spelled)
        new = phrases(words[-len(run.words) - 2 :])
        cost = run.cost + costs.REPEAT * (len(new & before.phrases) + len(new & self._said))

        stops = run.ends_passage or (not goal.message and model.vocabulary.ends.item(words[-1]))
        finished = length == goal.most or (stops and length >= goal.fewest and not due)
        unfinished = not stops if finished else run.ends_passage and goal.message
        if finished or run.ends_passage:
            unmatched += len(due)
        if run.ends_passage:
            words, due = (*words, END), ""
            cost += 0 if finished else costs.NEW_LINE
        cost += costs.UNMATCHED * unmatched + costs.UNFINISHED * unfinished + costs.COPY * copied
        faults = before.faults + jumped + unmatched + unfinished + copied
        said = before.phrases | new
        draft = Draft(words, due, run.position, run.voice, length, cost, faults, said)
        if not finished:
            draft.joins = self._joins(draft)
            cost += min([join.cost for join in draft.joins])
        draft.rate = cost / length
        return draft

    def _could_spell_blocked(self, draft: Draft, word: str) -> bool:
        """A jump in an unspaced script puts letters side by side that the model never checked."""
        if not self._model.blocked or not draft.words or self._traits.pauses[draft.words[-1]]:
            return False
        return touches(self._model.vocabulary[draft.words[-1]], word)

    def _joins(self, draft: Draft, own: int = 1) -> list[Join]:
        """The ways to go on from a draft. There is always one."""
        model, last = self._model, draft.words[-1] if draft.words else END
        if last == END and model.is_chat:
            return [Join(costs.SENTENCE_START, 0, model.paragraph_starts)]
        traits, ends = self._traits, model.vocabulary.ends.item(last)
        # The next sentence of a chat message is rarely just any sentence.
        if (not ends or model.is_chat) and (
            found := joins.overlaps(model, traits, draft.words, own)
        ):
            return found
        if model.words < _TINY and draft.position and not ends and last != END:
            return [Join(costs.GO_ON, 0, np.array([draft.position + 1], np.uint32))]
        if ends:
            return [
                joins.sentence_start(model, traits, 0 if last == END else draft.position, self._rng)
            ]
        return [joins.jump(model, traits, last, self._rng)]

    def _with_jump(self, draft: Draft) -> Draft:
        if not draft.words or draft.length + LONGEST_RUN < self._goal.fewest:
            return draft
        jump = joins.jump(self._model, self._traits, draft.words[-1], self._rng)
        return replace(draft, joins=[*draft.joins, jump])

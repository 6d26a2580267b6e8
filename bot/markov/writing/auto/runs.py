"""Weighs many runs that could extend some drafts, all at once and roughly.

In the arrays here a column is a run, and a row is a place where it could be cut.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from bot.markov.arrays import Indices
from bot.markov.index.model import END, Model
from bot.markov.writing.auto import costs
from bot.markov.writing.auto.drafts import Draft, Goal, Run
from bot.markov.writing.auto.joins import LONGEST_COPY, NEAR, Join
from bot.markov.writing.auto.traits import Traits

Costs = NDArray[np.float32]

LONGEST_RUN = LONGEST_COPY - 1
_BEHIND = 14  # Words before a run that are searched for a quote mark.
_WINDOW = np.arange(-_BEHIND, LONGEST_RUN + 1)[:, None]
_SIZES = np.arange(1, LONGEST_RUN + 1, dtype=np.float32)[:, None]
_RUNNING_SUM = np.tri(LONGEST_RUN, dtype=np.float32)
# Each word outweighs all those before it, so a sum has the sign of its latest term: one sum up to
# the word before the run, and one up to each cut.
_AGES = np.arange(-1, LONGEST_RUN)[:, None] - _WINDOW.T
_LATEST = np.where(_AGES >= 0, 0.5**_AGES, 0).astype(np.float32)

_ROOM_TO_END = 3  # With fewer words left than this, a sentence is hard to finish.
_CRAMPED = 4.0  # The cost of leaving so few.
_FINISH = -2.0  # The cost of finishing, in place of another join.
_ENDINGS = 3  # How many times more runs are weighed when one has to finish the text.


def best_runs(
    model: Model,
    traits: Traits,
    drafts: Sequence[Draft],
    goal: Goal,
    sample: int,
    rng: np.random.Generator,
) -> Iterator[Run]:
    """About `sample` runs for each join of the drafts, each cut where it seems best, best first."""
    sources = [(draft, join) for draft in drafts for join in draft.joins]
    samples = []
    for draft, join in sources:
        count = sample * _ENDINGS if draft.length + LONGEST_RUN >= goal.fewest else sample
        stride = len(join.positions) // count + 1
        samples.append(join.positions[int(rng.random() * stride) :: stride])
    source = np.arange(len(sources)).repeat(list(map(len, samples)))
    facts = np.array([_facts(traits, goal, *pair) for pair in sources], np.float32)
    spent, length, room, depth, overlap, previous, voice, before, clause = facts.T.take(source, 1)

    starts = np.concatenate(samples, dtype=np.int64)
    positions = starts + overlap.astype(np.int64)
    window = model.ids.take(positions + _WINDOW, mode="clip").astype(np.int64)
    nesting = traits.nesting.take(window).astype(np.float32)
    voices, depths = _LATEST @ nesting, depth + _RUNNING_SUM @ nesting[_BEHIND:-1]

    preceding = model.ids.take(starts - 1)
    spent += costs.NOISE * rng.random(len(source), np.float32)
    spent += clause * traits.pauses.take(preceding)
    spent += np.float32(costs.NEARBY) * (abs(positions - previous) < NEAR)
    spent += np.float32(costs.OTHER_VOICE) * (voice * voices[0] < 0)
    spent[preceding == before] = np.inf  # These belong to a longer overlap.
    cost = traits.cost.take(window[_BEHIND:-1]).cumsum(axis=0) + spent

    lengths = length + _SIZES
    near_end = max([draft.length for draft in drafts]) + LONGEST_RUN + _ROOM_TO_END > goal.fewest
    ahead = _ahead(
        model, traits, window[_BEHIND - 1 :], lengths, depths, goal if near_end else None
    )
    rates = (cost + ahead) / lengths
    rates[room < _SIZES] = np.inf

    best, cuts = rates.min(axis=0), rates.argmin(axis=0)
    for column in best.argsort(kind="stable").tolist():
        if best.item(column) == np.inf:
            break
        cut, (draft, join) = cuts.item(column), sources[source.item(column)]
        *words, after = window[_BEHIND : _BEHIND + cut + 2, column].tolist()
        end, speech = positions.item(column) + cut, voices.item(cut + 1, column)
        yield Run(draft, join, tuple(words), end, speech, cost.item(cut, column), after == END)


def _facts(traits: Traits, goal: Goal, draft: Draft, join: Join) -> tuple[float, ...]:
    """What all the runs of one join have in common."""
    overlap = join.overlap
    before = draft.words[-overlap - 1] if 0 < overlap < len(draft.words) else -1
    return (
        draft.cost + join.cost,
        draft.length,
        min(LONGEST_COPY - overlap, goal.most - draft.length),
        len(draft.due),
        overlap,
        draft.position if overlap and draft.position else -NEAR,
        1 if draft.due else draft.voice if overlap else 0,
        before,
        costs.SAME_CLAUSE if before >= 0 and traits.pauses.item(before) else 0,
    )


def _ahead(
    model: Model, traits: Traits, window: Indices, lengths: Costs, depths: Costs, goal: Goal | None
) -> Costs:
    """A guess at what each cut has yet to pay. The window has one more word on either side."""
    words, surprise = window[1:-1], traits.surprise.take(window[:-1])
    once = math.log(model.words)  # The surprise of a word that stands nowhere else.
    # The rarer the last two words, the less likely they stand together anywhere else.
    rarity = surprise[1:] + 0.6 * surprise[:-1] - (once - 0.5)
    ahead: Costs = np.minimum(np.maximum(rarity, 0), 6, dtype=np.float32)
    ahead += costs.OVERLAP[2]
    ahead += np.float32(costs.AT_PAUSE) * traits.pauses.take(words)
    ahead[surprise[1:] > once - 0.1] = costs.JUMP
    ends_sentence, ends_passage = model.vocabulary.ends.take(words), window[2:] == END
    ahead[ends_sentence] = costs.SENTENCE_START
    ahead[ends_passage] = costs.SENTENCE_START + costs.NEW_LINE
    if goal:
        cramped = lengths > goal.most - _ROOM_TO_END
        ahead[cramped] += _CRAMPED
        ahead[lengths == goal.most] = costs.UNFINISHED
        stops = ends_passage if goal.message else ends_passage | ends_sentence
        ahead[stops & (lengths >= goal.fewest)] = _FINISH
        ahead += costs.UNMATCHED * depths * cramped
    # A depth below 0 has closed what was never opened, and one above 1 is a quote in a quote.
    ahead += costs.UNMATCHED * (_RUNNING_SUM @ (depths * (depths - 1)))
    return ahead

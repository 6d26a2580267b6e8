"""The places in a model from which a text can go on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bot.markov.arrays import Ids
from bot.markov.index.model import END, Model
from bot.markov.writing.auto import costs
from bot.markov.writing.auto.traits import Traits

LONGEST_COPY = 7
NEAR = 1500  # Words either way that count as the same part of a text.
_DRAWS = 1024  # Positions looked at to find some with a given kind of word before them.
_FEW = 8
_OPENINGS = 8


class Join(NamedTuple):
    """Positions where the last `overlap` words of a text stand."""

    cost: float
    overlap: int
    positions: Ids
    longer: tuple[int, int] = (0, 0)  # The span of one word more than the overlap.


def overlap_cost(traits: Traits, shared: Sequence[int]) -> float:
    cost = costs.OVERLAP[len(shared)] + costs.RARE_OVERLAP * (traits.surprise.item(shared[0]) - 5)
    return float(cost + costs.AT_PAUSE * traits.pauses.item(shared[-1]))


def overlaps(model: Model, traits: Traits, words: Sequence[int], own: int) -> list[Join]:
    """A join for each length of overlap that has positions which no longer one has.

    `own` is 1 to leave out the run that the words came from, and 0 to let it go on.
    """
    found = []
    start, stop = model.span(words[-1:])
    for overlap in range(1, min(len(words) + 1, LONGEST_COPY)):
        if stop - start <= own:
            break
        longer = model.span(words[-overlap - 1 :]) if overlap < len(words) else (0, 0)
        if longer[1] - longer[0] < stop - start:
            cost = overlap_cost(traits, words[-overlap:])
            found.append(Join(cost, overlap, model.order[start:stop], longer))
        start, stop = longer
    return found


def opening(model: Model, start: Sequence[int], rng: np.random.Generator) -> Join | None:
    """Where a start in lower case opens sentences with a capital, if that is often enough.

    Most places of `the` are in the middle of a sentence, and a text taken from one begins with a
    fragment. Only places are offered whose next word also follows the start as it is spelled.
    """
    word = model.vocabulary[start[0]]
    capital = model.vocabulary.find(word.capitalize()) if word.islower() else None
    if capital is None:
        return None
    positions = _some(model.order[slice(*model.span([capital, *start[1:]]))], rng)
    positions = positions[model.vocabulary.ends.take(model.ids.take(positions - 1))][:_OPENINGS]
    if len(positions) < _OPENINGS:
        return None
    own = model.span(start)
    followers = model.ids.take(positions + len(start)).tolist()
    known = [bool(range(*model.narrow(*own, len(start), word, word))) for word in followers]
    return Join(costs.OPENING, len(start), positions[known]) if any(known) else None


def departs(model: Model, words: Sequence[int], join: Join, word: int) -> bool:
    """Whether the model has `word` after no more of these words than the join's overlap.

    Then a copy can start no earlier than the overlap does, which is what bounds its length.
    """
    start, stop = join.longer
    if join.overlap == 0 and words and words[-1] != END:
        start, stop = model.span(words[-1:])
    if stop - start == 1:
        return bool(model.ids.item(model.order.item(start) + join.overlap + 1) != word)
    start, stop = model.narrow(start, stop, join.overlap + 1, word, word)
    return start == stop


def copies(model: Model, words: Sequence[int]) -> int:
    """How many stretches of the words are too long a copy."""
    runs = (words[first : first + LONGEST_COPY + 1] for first in range(len(words) - LONGEST_COPY))
    return sum(start < stop for start, stop in map(model.span, runs))


def sentence_start(model: Model, traits: Traits, near: int, rng: np.random.Generator) -> Join:
    """To some of them, found without reading the whole text: near a position, or anywhere if 0."""
    ends = model.vocabulary.ends
    if near:
        first = max(near - NEAR, 0)
        found = ends.take(model.ids[first : min(near + NEAR, len(model.ids) - 1)]).nonzero()[0]
        starts = found.astype(np.uint32) + (first + 1)
    else:
        positions = _some(model.order, rng)
        starts = positions[ends.take(model.ids.take(positions - 1))]
    if len(starts) <= _FEW:
        starts = np.append(starts, _some(model.paragraph_starts, rng))
    # No sentence starts at the `said` of "Why?" said the knight.
    likely = starts[traits.may_open.take(model.ids.take(starts))]
    return Join(costs.SENTENCE_START, 0, likely if 4 * len(likely) > len(starts) else starts)


def jump(model: Model, traits: Traits, word: int, rng: np.random.Generator) -> Join:
    """The last resort: to follow other words, if possible ones that end as `word` does."""
    positions = _some(model.order, rng)
    alike = traits.ending.take(model.ids.take(positions - 1)) == traits.ending[word]
    return Join(costs.JUMP, 0, positions[alike] if alike.sum() > _FEW else positions)


def _some(positions: Ids, rng: np.random.Generator) -> Ids:
    if len(positions) <= _DRAWS:
        return positions.take(rng.permutation(len(positions)))
    return positions.take((rng.random(_DRAWS) * len(positions)).astype(np.int64))

"""Grows a text backwards from its start words to the beginning of a sentence."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from bot.markov.index.model import FIRST_WORD, Model
from bot.markov.text import quotes
from bot.markov.writing.auto import costs
from bot.markov.writing.auto.joins import LONGEST_COPY
from bot.markov.writing.auto.traits import traits_of

_TRIES = 32
_CHOICES = 3  # The best of more would nearly always be the same one.
_OVERLAP = 3  # The most that is sought.
_MISS = 1.5  # The cost of each word more or fewer than wanted.


def lead_in(model: Model, start: Sequence[int], most: int, rng: np.random.Generator) -> list[int]:
    """At most `most` words that open a sentence and lead up to `start`, if any are found."""
    wanted = int(rng.integers(most // 3, most + 1))
    tries = (_try(model, list(start), most, rng) for _ in range(_TRIES))
    found = [
        (cost + _MISS * abs(len(words) - wanted), words)
        for cost, words in islice(filter(None, tries), _CHOICES)
    ]
    return min(found)[1] if found else []


def _try(
    model: Model, start: list[int], most: int, rng: np.random.Generator
) -> tuple[float, list[int]] | None:
    """The cost and words of one random lead-in, or None if it comes to no sentence start."""
    ids, surprise = model.ids.data, model.derived(traits_of).surprise
    lead: list[int] = []
    cost = 0.0
    while join := _join(model, lead + start, rng):
        overlap, position = join
        cost += costs.OVERLAP[overlap]
        run: list[int] = []
        while True:
            before = ids[position - len(run) - 1]
            if model.vocabulary.ends[before] and (run or lead):
                return _checked(model, run + lead, start, cost)
            if before < FIRST_WORD or len(run) == min(LONGEST_COPY - overlap, most - len(lead)):
                break
            run.insert(0, before)
        if not run:
            break
        # A common word stands in many other places, so the run is cut at one.
        lead = run[int(surprise[run[: len(run) // 2 + 1]].argmin()) :] + lead
    return None


def _join(model: Model, text: list[int], rng: np.random.Generator) -> tuple[int, int] | None:
    """An overlap with the text's first words, and a place of them where no longer match begins."""
    for overlap in range(min(len(text), _OVERLAP), 0, -1):
        start, stop = model.span(text[:overlap])
        if start < stop:
            position = model.order.item(start + int(rng.random() * (stop - start)))
            start, stop = model.span([model.ids.item(position - 1), *text[: overlap + 1]])
            if start == stop or overlap == len(text):
                return overlap, position
    return None


def _checked(
    model: Model, lead: list[int], start: list[int], cost: float
) -> tuple[float, list[int]] | None:
    """The lead-in with its whole cost, or None if it adds a stray quote or bracket."""
    spelled = [model.vocabulary[word] for word in lead + start]
    due, strays = quotes.follow_all("", spelled[: len(lead)])
    _, in_start = quotes.follow_all(due, spelled[len(lead) :])
    if strays or in_start > quotes.follow_all("", spelled[len(lead) :])[1]:
        return None
    opens = model.is_chat or model.derived(traits_of).may_open.item(lead[0])
    return cost + costs.UNMATCHED * in_start + (0 if opens else costs.JUMP), lead

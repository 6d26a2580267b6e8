"""How much a text resembles a model, judged by the pairs of terms that they share."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bot.errors import LoremError
from bot.markov.analysis.longest_copy import longest_copy
from bot.markov.analysis.terms import NO_TERM, TermCounts
from bot.markov.index.build import model_of
from bot.markov.index.model import Model
from bot.markov.pacing import paced
from bot.wording import count

# How many times in a million each common term occurs. benchmarks/usual_english.py writes it.
USUAL_ENGLISH = Path(__file__).with_name("usual_english.tsv")
_UNLISTED = 1.7  # Times in a million, for any other term.
_ENGLISH = 0.01  # A model is taken for English if `the` is such a share of its terms.
_MOST_FONDNESS, _FONDNESS_WEIGHT = 2, 6
_LONGEST_TERM = 8  # Letters beyond so many make a term no more telling.
_TYPICAL_SAMPLE = 2048
_LEAST_TYPICAL = 3.0  # A tiny model repeats too little of itself to set a standard.
_MIDDLE, _SPREAD = 0.8, 0.08  # The score is an S-curve of the evidence, as a share of the typical.
_HALF_TRUSTED = 4  # A text of so many distinct pairs gets half its score.
_SHORT = 6  # With fewer distinct pairs, a low score says more of the length than of the text.
_LIKENESS = (0.75, "a lot"), (0.5, "quite a bit"), (0.25, "a little"), (0, "hardly at all")


class Figure(NamedTuple):
    name: str  # Of the rating's field, and in JSON.
    label: str
    shown: str


@dataclass(frozen=True)
class Rating:
    """Resemblance is all that these measure, not quality."""

    score: float  # The headline, from 0 to 1.
    cosine: float  # Of the two whole matrices.
    cosine_rows: float  # Of only the rows that are not zero in the text's matrix.
    known_pairs: float  # The share of the text's distinct pairs that the model has seen.
    longest_copy: int  # In words.
    copy_key: int | None  # The key of the first passage that holds the copy.
    pairs: int  # How many distinct ones the text has.

    @property
    def verdict(self) -> str:
        likeness = next(words for least, words in _LIKENESS if self.score >= least)
        said = (
            "is too short to tell" if self.pairs < _SHORT else f"sounds {likeness} like that voice"
        )
        return f"The text {said}. This measures resemblance, not quality."

    @property
    def figures(self) -> list[Figure]:
        """The figures to show under the score. The longest copy comes last."""
        return [
            Figure(
                "known_pairs", "Pairs of words that the voice has too", f"{self.known_pairs:.0%}"
            ),
            Figure("cosine_rows", "Likeness in what follows its words", f"{self.cosine_rows:.3f}"),
            Figure("cosine", "Likeness over all words, low for a short text", f"{self.cosine:.3f}"),
            Figure("longest_copy", "Longest exact copy", count(self.longest_copy, "word")),
        ]

    def as_dict(self) -> dict[str, float]:
        names = "score", *(figure.name for figure in self.figures)
        return {name: getattr(self, name) for name in names}


def rate(model: Model, text: str) -> Rating:
    """Rates a cleaned text."""
    rated = model_of([text])
    ours = TermCounts(rated)
    if not ours.pairs:
        raise LoremError("A rating compares pairs of words. Give a text of at least two words.")
    theirs = model.derived(TermCounts)
    translation = theirs.find([ours.name(term) for term in range(len(ours.occurrences))])
    evidence_of = _Evidence(theirs)

    rows = np.flatnonzero(ours.squares)
    product, known = 0.0, 0
    # The text's first term follows nothing, but tells of the author like any other.
    evidence, weight = evidence_of(NO_TERM, int(translation[1]), ours.name(1)), 1
    for row in paced(rows.tolist()):
        followers, times = ours.followers(row)
        first, seconds = int(translation[row]), translation[followers]
        chances = theirs.probabilities(first, seconds)
        product += float((chances * times).sum() / times.sum())
        known += int(np.count_nonzero(chances))
        for term, repeats in zip(followers.tolist(), times.tolist(), strict=True):
            evidence += repeats * evidence_of(first, int(translation[term]), ours.name(term))
            weight += repeats

    length, key = longest_copy(model, rated)
    return Rating(
        score=_score(float(evidence / weight / model.derived(_typical_evidence)), ours.pairs),
        cosine=_cosine(product, ours.squares.sum() * theirs.squares.sum()),
        cosine_rows=_cosine(product, ours.squares.sum() * theirs.squares[translation[rows]].sum()),
        known_pairs=known / ours.pairs,
        longest_copy=length,
        copy_key=key,
        pairs=ours.pairs,
    )


class _Evidence:
    """How strongly one pair of terms speaks for a model."""

    def __init__(self, counts: TermCounts) -> None:
        self._counts, self._terms = counts, int(counts.occurrences.sum())
        self._is_english = counts.occurrences[counts.find(["the"])[0]] > _ENGLISH * self._terms

    def __call__(self, first: int, second: int, name: str, own: int = 0) -> float:
        """`name` spells the second term. `own` is 1 to leave out the pair's own occurrence.

        The lift is how much likelier the chain makes the second term than its frequency alone,
        smoothed as by Witten and Bell (1991). It shows word order, but hardly tells authors apart.
        So three things are added: how often the source has the pair, how long the term is if the
        source has it, and how fond the source is of it.
        """
        times, kinds = self._counts.pair(first, second)
        times, kinds = times - own, kinds - (own and times == 1)
        firsts, seconds = (int(self._counts.occurrences[term]) - own for term in (first, second))
        lift = (times * self._terms / max(seconds, 1) + kinds) / (firsts + kinds) if kinds else 1
        letters = min(len(name), _LONGEST_TERM) if seconds else 0
        return math.log(lift) + math.log1p(times) + letters + self._fondness(name, seconds)

    def _fondness(self, name: str, times: int) -> float:
        """Above 0 for a term that the source uses more than English does, and below for less."""
        if not self._is_english:
            return 0
        expected = _usual_english().get(name, _UNLISTED) * self._terms / 1e6
        return _FONDNESS_WEIGHT * min(math.log((times + 1) / (expected + 1)), _MOST_FONDNESS)


@cache
def _usual_english() -> dict[str, int]:
    cells = USUAL_ENGLISH.read_text("utf-8").split()
    return dict(zip(cells[::2], map(int, cells[1::2]), strict=True))


def _typical_evidence(model: Model) -> np.float64:
    """What a pair of new text from the same source can be expected to give."""
    counts = model.derived(TermCounts)
    evidence_of = _Evidence(counts)
    pairs = counts.sample_pairs(_TYPICAL_SAMPLE) if counts.pairs else []
    total = sum(evidence_of(*pair, counts.name(pair[1]), own=1) for pair in paced(pairs))
    return np.float64(max(total / _TYPICAL_SAMPLE, _LEAST_TYPICAL))


def _score(share_of_typical: float, pairs: int) -> float:
    likeness = (1 + math.tanh((share_of_typical - _MIDDLE) / _SPREAD / 2)) / 2
    return likeness * pairs**2 / (pairs**2 + _HALF_TRUSTED**2)


def _cosine(product: float, squared_norms: float) -> float:
    # Rounded, so that equal matrices score 1 and not a hair beside it.
    return round(product / math.sqrt(squared_norms), 12) if product else 0.0

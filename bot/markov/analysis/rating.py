"""How much a text resembles a model, by the cosine of their `terms` matrices."""

import math
from dataclasses import dataclass

import numpy as np

from bot.errors import LoremError
from bot.markov.analysis.counts import text_model
from bot.markov.analysis.longest_copy import longest_copy
from bot.markov.analysis.terms import TermCounts
from bot.markov.index.model import Model


@dataclass(frozen=True)
class Rating:
    cosine: float  # Of the two whole matrices.
    cosine_rows: float  # Of only the rows that are not zero in the text's matrix.
    known_pairs: float  # The share of the text's distinct pairs that the model has seen.
    longest_copy: int  # In words.
    copy_key: int | None  # The key of the first passage that holds the copy.


def rate(model: Model, text: str) -> Rating:
    """Rates a cleaned text. Resemblance is all that this measures, not quality."""
    rated = text_model(text)
    ours = TermCounts(rated)
    if not ours.pairs:
        raise LoremError("A rating compares pairs of words. Give a text of at least two words.")
    theirs = model.derived(TermCounts)
    translation = theirs.find([ours.name(term) for term in range(len(ours.occurrences))])

    rows = np.flatnonzero(ours.squares)
    product, known = 0.0, 0
    for row in rows.tolist():
        followers, times = ours.followers(row)
        chances = theirs.probabilities(translation[row], translation[followers])
        product += float((chances * times).sum() / times.sum())
        known += int(np.count_nonzero(chances))

    length, key = longest_copy(model, rated)
    return Rating(
        cosine=_cosine(product, ours.squares.sum() * theirs.squares.sum()),
        cosine_rows=_cosine(product, ours.squares.sum() * theirs.squares[translation[rows]].sum()),
        known_pairs=known / ours.pairs,
        longest_copy=length,
        copy_key=key,
    )


def _cosine(product: float, squared_norms: float) -> float:
    # Rounded, so that equal matrices score 1 and not a hair beside it.
    return round(product / math.sqrt(squared_norms), 12) if product else 0.0

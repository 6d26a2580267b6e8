"""The transition matrix P(u,v) = C(u,v) / T(u) of a text or a model, whole or in part."""

import csv
import io
import json
import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bot.errors import LoremError, UnknownStartError
from bot.markov.analysis.counts import Counts, WordCounts, word_tokens
from bot.markov.analysis.terms import NO_TERM, TermCounts, split_terms
from bot.markov.arrays import Indices
from bot.markov.index.build import model_of
from bot.markov.index.model import END, Model
from bot.markov.pacing import paced
from bot.markov.text.words import join
from bot.markov.writing.request import MAX_ORDER
from bot.markov.writing.starts import spellings_of

type Convention = Literal["words", "terms"]
END_COLUMN = "⟨end⟩"
MAX_SIZE = 200
# Shown with a row or a matrix, to explain why the two give different figures for one pair.
HOW_WORDS_ARE_SPLIT: dict[Convention, str] = {
    "words": "Words count as written here, so “the”, “The” and “the,” are three. "
    "The matrix merges them by default, so it gives other figures.",
    "terms": "Case is ignored here and punctuation counts apart, so “The” and “the,” are both "
    "“the”. The list of next words keeps them as written, which gives other figures.",
}
# Where a spreadsheet would begin a formula. In many languages it also splits cells at semicolons.
FORMULA_START = re.compile(r'(?:^|(?<=;))(?="*[-+=@－＋＝＠])')


@dataclass(frozen=True)
class Row:
    word: str  # One to four words, as the model spells them.
    total: int
    followers: list[tuple[str | None, int]]  # Commonest first. None is a passage's end.


@dataclass(frozen=True, eq=False)
class Matrix:
    """Rows are "from". An excerpt keeps the true probabilities, so its rows sum to less than 1."""

    tokens: list[str]  # In order of first appearance.
    probabilities: NDArray[np.float64]  # One row a token, one column an entry of `columns`.
    convention: Convention
    total_tokens: int  # In the whole matrix.
    ranks: Indices  # An excerpt of n tokens has those whose rank is below n.
    around: str | None = None  # What the excerpt is centred on, as the model spells it.
    centre: frozenset[str] = frozenset()  # The tokens of `around`.

    @property
    def columns(self) -> list[str]:
        """The tokens, then the end column if there is one. That has no row."""
        return [*self.tokens, END_COLUMN][: self.probabilities.shape[1]]

    @property
    def extent(self) -> str:
        """How much of the whole matrix this is, such as "20 of 1,234 terms"."""
        if self.total_tokens == 1:
            return f"1 {self.convention[:-1]}"
        part = f"{len(self.tokens)} of " if len(self.tokens) < self.total_tokens else ""
        return f"{part}{self.total_tokens:,} {self.convention}"

    def excerpt(self, size: int) -> Matrix:
        """The matrix that asking for this smaller size would have given."""
        rows = np.flatnonzero(self.ranks < size)
        columns = [*rows, *range(len(self.tokens), len(self.columns))]
        return replace(
            self,
            tokens=[self.tokens[row] for row in rows],
            probabilities=self.probabilities[rows][:, columns],
            ranks=self.ranks[rows],
        )

    def to_json(self) -> str:
        content = {"tokens": self.columns, "matrix": self.probabilities.tolist()}
        return json.dumps(content, ensure_ascii=False)

    def to_csv(self) -> str:
        """A token that could be read as a formula gets an apostrophe in front."""
        names = [FORMULA_START.sub("'", token) for token in self.columns]
        sheet = io.StringIO()
        writer = csv.writer(sheet, lineterminator="\n")
        writer.writerow(["from \\ to", *names])
        for name, row in zip(names, self.probabilities.tolist(), strict=False):
            writer.writerow([name, *(chance or 0 for chance in row)])
        return sheet.getvalue()

    def to_table(self) -> str:
        """Aligned for a terminal, to three significant digits."""
        lines = [["from \\ to", *self.columns]]
        for token, row in zip(self.tokens, self.probabilities.tolist(), strict=True):
            lines.append([token, *(f"{chance:.3g}" for chance in row)])
        widths = [max(map(_cells, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            "  ".join(map(_right_aligned, line, widths, strict=True)) for line in lines
        )


def next_words(model: Model, word: str, limit: int | None = None) -> Row:
    """What follows one to four words. The total is the whole row's, whatever the limit."""
    if not 1 <= len(word.split()) <= MAX_ORDER:
        raise LoremError(f"Give 1 to {MAX_ORDER} words, to see what follows them.")
    context = _words_meant(model, word)[-MAX_ORDER:]  # Unspaced text may have more segments.
    counts = WordCounts(model)
    followers, times = counts.followers_of(context)
    top = np.argsort(-times, kind="stable")[:limit]
    # END has an empty name.
    names = [counts.name(token) or None for token in paced(followers[top].tolist())]
    return Row(
        word=join(map(counts.name, context)),
        total=int(times.sum()),
        followers=list(zip(names, times[top].tolist(), strict=True)),
    )


def text_matrix(
    text: str,
    tokens: Convention = "terms",
    size: int = MAX_SIZE,
    around: str | None = None,
    blocked: frozenset[str] = frozenset(),
) -> Matrix:
    """The matrix of a cleaned text. Blocked words are left out, as in a model."""
    return model_matrix(model_of([text], blocked=blocked), tokens, size, around)


def model_matrix(
    model: Model, tokens: Convention = "terms", size: int = MAX_SIZE, around: str | None = None
) -> Matrix:
    """At most `size` tokens: the commonest, or `around` and those most often next to it."""
    if not model.words:
        raise LoremError("There are no words to make a matrix of. Give a text of a few words.")
    counts: Counts = WordCounts(model) if tokens == "words" else model.derived(TermCounts)
    centre = _centre(model, counts, around) if around and around.strip() else []
    weights = _nearness(counts, centre) if centre else counts.occurrences
    first_places = counts.first_places
    leading = _heaviest(weights, first_places, size)
    ranks = np.argsort(first_places[leading])
    chosen = leading[ranks]

    columns = np.append(chosen, END) if counts.has_end_column else chosen
    return Matrix(
        tokens=[counts.name(token) for token in chosen],
        probabilities=np.array([counts.probabilities(token, columns) for token in paced(chosen)]),
        convention=tokens,
        total_tokens=int(np.count_nonzero(counts.occurrences)),
        ranks=ranks,
        around=join(map(counts.name, centre)) or None,
        centre=frozenset(map(counts.name, centre)),
    )


def _words_meant(model: Model, typed: str) -> list[int]:
    """Matched like a start, but the same question always gets the same answer."""
    try:
        words = list(spellings_of(model, typed).most_common(1)[0][0])
    except UnknownStartError:
        if len(typed.split()) > 1:
            raise UnknownStartError("Those words never stand together here. Try fewer.") from None
        raise UnknownStartError("That word is not in this text. Try another.") from None
    vocabulary, typed = model.vocabulary, typed.strip()
    if len(words) == 1 and join([vocabulary[words[0]]]) != typed:
        # Its commonest spelling or, in an unspaced script, the commonest segment that it begins.
        words = [max(vocabulary.matching(typed) or vocabulary.starting(typed), key=model.count)]
    return list(model.derived(word_tokens)[words].tolist())


def _centre(model: Model, counts: Counts, typed: str) -> list[int]:
    """The tokens that were meant. A word that is several terms stands for all but its marks."""
    if not isinstance(counts, TermCounts):
        return _words_meant(model, typed)
    if (term := counts.find([typed.strip().lower()])[0]) != NO_TERM:
        return [int(term)]
    words = model.vocabulary.spell(_words_meant(model, typed))
    terms = [term for word in words for term in split_terms(word)]
    return [int(term) for term in counts.find([t for t in terms if t[0].isalnum()] or terms)]


def _nearness(counts: Counts, centre: list[int]) -> Indices:
    """How often each token stands next to the centre, which itself outweighs them all."""
    weights = np.zeros_like(counts.occurrences)
    for token in set(centre):
        for neighbours, times in (counts.followers(token), counts.predecessors(token)):
            weights[neighbours] += times
    weights[counts.occurrences == 0] = 0
    weights[centre] = weights.max() + 1
    return weights


def _heaviest(weights: Indices, first_places: Indices, size: int) -> Indices:
    """Tokens by falling weight, then by first appearance. None of weight 0."""
    lightest = np.sort(weights)[-size:][0]
    tokens = np.flatnonzero(weights >= max(lightest, 1))
    return tokens[np.lexsort((first_places[tokens], -weights[tokens]))[:size]]


def _right_aligned(text: str, width: int) -> str:
    return " " * (width - _cells(text)) + text


def _cells(text: str) -> int:
    """The width of the text in a terminal."""
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)

"""Reads a finished text back into the words of the models that wrote it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from bot.markov.analysis.counts import ids_of, spans_of
from bot.markov.index.model import Model
from bot.markov.pacing import paced
from bot.markov.text.words import MAX_WORD, ends_sentence, is_letter, is_unspaced

_SPELLINGS = 12  # Tried for a word that was changed in the writing.
_SPELLINGS_SEEN = 200
# What a piece of unspaced text costs as a word. The cheapest pieces that make it up are taken.
_AFTER_ITS_NEIGHBOUR, _KNOWN, _OTHER_SPELLING, _UNKNOWN_CHARACTER = 1, 20, 30, 100

type Choices = list[list[int]]  # For each model, the ids that a word may stand for.


class Word(NamedTuple):
    text: str
    ids: Choices
    line_breaks: int  # Before it.


def retrace(models: Sequence[Model], text: str, *, mended: bool) -> list[Word]:
    """The text's words. If `mended`, some may have gained or lost a mark or a capital."""
    exact = cache(partial(_exact, models))
    words = []
    for space, chunk in paced(re.findall(r"(\s*)(\S+)", text.strip())):
        pieces = _cut(models, chunk) if is_unspaced(chunk) else [chunk]
        for at, piece in enumerate(pieces):
            words.append(Word(piece, exact(piece), 0 if at else space.count("\n")))
    if not mended:
        return words

    fits = [
        word.line_breaks or ends_sentence(before.text) or _follows(models, before.ids, word.ids)
        for before, word in paced(pairwise(words))
    ]
    # A word that does not fit a neighbour as it is spelled may be one that was changed.
    return [
        word
        if any(word.ids) and all(fits[max(at - 1, 0) : at + 1])
        else word._replace(ids=[_spellings(model, word.text) for model in models])
        for at, word in paced(enumerate(words))
    ]


def _exact(models: Sequence[Model], word: str) -> Choices:
    return [ids_of(model, word) for model in models]


def _spellings(model: Model, word: str) -> list[int]:
    """The exact spelling, and then the commonest others."""
    others = sorted(
        model.vocabulary.matching(word)[:_SPELLINGS_SEEN], key=model.count, reverse=True
    )
    return list(dict.fromkeys([*ids_of(model, word), *others]))[:_SPELLINGS]


def _follows(models: Sequence[Model], before: Choices, after: Choices) -> bool:
    return any(spans_of(model, pair) for model, *pair in zip(models, before, after, strict=True))


def _cut(models: Sequence[Model], text: str) -> list[str]:
    """Unspaced text as the models' own segments. Segmenting it anew would cut it elsewhere."""
    # By where it ends: the cheapest way to there, where its last piece begins, and that one's ids.
    best: dict[int, tuple[int, int, Choices]] = {0: (0, 0, [[] for _ in models])}
    for start in paced(range(len(text))):
        if start not in best:
            continue
        paid, _, before = best[start]
        for stop, cost, ids in _pieces(models, text, start, before):
            if stop not in best or paid + cost < best[stop][0]:
                best[stop] = paid + cost, start, ids
    cuts = [len(text)]
    while cuts[-1]:
        cuts.append(best[cuts[-1]][1])
    return [text[start:stop] for start, stop in pairwise(reversed(cuts))]


def _pieces(
    models: Sequence[Model], text: str, start: int, before: Choices
) -> Iterator[tuple[int, int, Choices]]:
    """Each word that may begin here: where it stops, its cost and its ids."""
    found = False
    for stop in range(start + 1, min(start + MAX_WORD, len(text)) + 1):
        piece = text[start:stop]
        if is_letter(piece[-1]) and not any(model.vocabulary.starting(piece) for model in models):
            break
        if any(model.vocabulary.matching(piece) for model in models):
            found, ids = True, _exact(models, piece)
            known = _KNOWN if any(ids) else _OTHER_SPELLING
            yield stop, _AFTER_ITS_NEIGHBOUR if _follows(models, before, ids) else known, ids
    if not found:
        yield start + 1, _UNKNOWN_CHARACTER, [[] for _ in models]

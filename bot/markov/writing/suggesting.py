"""Suggests starts that a model knows: for what is being typed, or for one that it lacks."""

from collections import Counter
from itertools import islice

import numpy as np

from bot.markov.arrays import Indices
from bot.markov.index.model import FIRST_WORD, Model
from bot.markov.text.words import fold, join, lower, split
from bot.markov.writing.phrases import Phrase, commonest, phrases, segmentations
from bot.markov.writing.starts import CHARACTERS_READ, MAX_START, MOST_SEGMENTATIONS, knows

_FOLLOWER_SAMPLE = 2048  # Places looked at to rank the words that follow a phrase.
_COMMON = 20_000  # Words considered as close matches whatever their first letter.
_LETTERS_FOR_A_SLIP = 3, 8  # From 3 letters a close match may be one slip away, from 8 two.


def complete(model: Model, typed: str, limit: int) -> list[str]:
    """Known starts that finish the last typed word, or add one after a space; commonest first."""
    words = typed.split()
    if not words or typed[-1].isspace():
        words.append("")
    counts: Counter[Phrase] = Counter()
    for pattern, last in islice(segmentations(model, words), MOST_SEGMENTATIONS):
        endings = model.vocabulary.starting(last)
        if pattern:
            counts |= phrases(model, (*pattern, endings), _FOLLOWER_SAMPLE)
        else:
            common = commonest(model, endings, 2 * limit).tolist()
            counts |= Counter({(word,): model.count(word) for word in common})

    # Spellings of the same words are one suggestion, in the commonest of them.
    ranked = counts.most_common(3 * limit)
    spelled = iter(model.vocabulary.spell([word for ids, _ in ranked for word in ids]))
    spellings: dict[tuple[str, ...], list[str]] = {}
    totals: Counter[tuple[str, ...]] = Counter()
    for ids, count in ranked:
        spelling = [next(spelled) for _ in ids]
        folded = tuple(map(fold, spelling))
        spellings.setdefault(folded, spelling)
        totals[folded] += count
    return [join(spellings[folded]) for folded, _ in totals.most_common(limit)]


def close_matches(model: Model, text: str, limit: int) -> list[str]:
    """Known starts that resemble an unknown one, the most alike first."""
    if not (words := split(text[:CHARACTERS_READ])[:MAX_START]):
        return []
    known = 0
    while known < len(words) - 1 and knows(model, join(words[: known + 1])):
        known += 1
    before, after = words[:known], words[known + 1 :]
    alike = _alike(model, words[known], 2 * limit)
    guesses = [
        *([*before, word, *after] for word in alike),
        *([*before, word] for word in alike),
        before,
        after,
        *([word] for word in alike),
    ]
    distinct = dict.fromkeys(map(join, guesses))
    return list(islice((guess for guess in distinct if guess and knows(model, guess)), limit))


def _common_words(model: Model) -> Indices:
    return commonest(model, range(FIRST_WORD, len(model.vocabulary)), _COMMON)


def _alike(model: Model, word: str, limit: int) -> list[str]:
    """The words that this one may be a slip for, each in its commonest spelling."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    vocabulary, folded = model.vocabulary, fold(word)
    slips = sum(len(folded) >= letters for letters in _LETTERS_FOR_A_SLIP)
    # A slip rarely hits the first letter of a rare word, so most of a vocabulary can go unread.
    for length in range(1, len(folded) + 1):
        near = vocabulary.starting(folded[:length])
        if len(near) <= 2 * _COMMON:
            break
    common = model.derived(_common_words)
    ids = np.concatenate([common, np.arange(near.start, near.stop)[: 2 * _COMMON]])
    words = vocabulary.spell(ids)
    lowered = lower("\n".join(words)).split("\n") if words else []
    # Punctuation still counts in this first, rough pass.
    rough = process.extract(folded, lowered, scorer=OSA.distance, score_cutoff=slips + 3, limit=400)
    close = [
        (distance, -model.count(ids[index]), words[index])
        for _, _, index in rough
        if (distance := OSA.distance(folded, fold(words[index]))) <= slips
    ]
    spellings: dict[str, str] = {}
    for _, _, spelling in sorted(close):
        spellings.setdefault(fold(spelling), spelling)
    return list(spellings.values())[:limit]

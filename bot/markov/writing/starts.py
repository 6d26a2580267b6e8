"""Finds typed start words in a model, and suggests others."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bot.errors import LoremError, UnknownStartError
from bot.markov.arrays import Indices
from bot.markov.index.model import DEPTH, FIRST_WORD, Model
from bot.markov.text.words import fold, is_letter, is_unspaced, join, lower, split

MAX_START = DEPTH
_SAMPLE = 2048  # Positions looked at to rank the words that follow a common phrase.
_COMMON = 20_000  # Words considered as close matches whatever their first letter.
_CLOSE = 0.5  # The share of letters that a close match has right.


class _Match(NamedTuple):
    """Words that stand together in the model, and their span."""

    ids: tuple[int, ...]
    start: int
    stop: int


def find_start(model: Model, text: str, rng: np.random.Generator) -> list[int]:
    """The ids of the typed words: as spelled if possible, else a like spelling, by frequency."""
    typed = text.split()
    if not typed:
        return []
    places = _places(model, typed)
    if not places:
        if len(split(text)) > MAX_START:
            raise LoremError(f"A start can have at most {MAX_START} words. Try a shorter one.")
        raise UnknownStartError(
            "This voice does not know that start. Try other words, or fewer of them."
        )
    sizes = np.cumsum([stop - start for _, start, stop in places])
    draw = rng.integers(sizes[-1])
    chosen = int(sizes.searchsorted(draw, "right"))
    length, _, stop = places[chosen]
    position = model.order[stop - sizes[chosen] + draw]
    return list(model.ids[position : position + length].tolist())


def knows(model: Model, text: str) -> bool:
    """Whether `find_start` would accept the text."""
    typed = text.split()
    return not typed or bool(_places(model, typed))


def random_start(model: Model, rng: np.random.Generator) -> str:
    """The first word of some sentence. Empty if the model is."""
    starts = model.sentence_starts
    if not len(starts):
        return ""
    return join([model.vocabulary[int(model.ids[starts[rng.integers(len(starts))]])]])


def complete(model: Model, typed: str, limit: int) -> list[str]:
    """Known starts that finish the last typed word, or add one after a space; commonest first."""
    words = typed.split()
    unfinished = words.pop() if words and not typed[-1].isspace() else ""
    counts: Counter[tuple[int, ...]] = Counter()
    for rest, matches in _beginnings(model, _whole(model, words), unfinished):
        candidates = model.vocabulary.starting(rest)
        for match in sorted(matches, key=lambda match: match.start - match.stop)[:limit]:
            for word, count in _commonest(model, match, candidates, 2 * limit):
                counts[(*match.ids, word)] = count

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
    words = split(text)[:MAX_START]
    if not words:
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
    matches: list[str] = []
    for guess in dict.fromkeys(map(join, guesses)):
        if len(matches) < limit and guess and knows(model, guess):
            matches.append(guess)
    return matches


def _places(model: Model, typed: list[str]) -> list[tuple[int, int, int]]:
    """The best matches of the typed words, as a number of words and a span."""
    if len(typed) > MAX_START:
        return []
    heads = _whole(model, typed[:-1])
    matches = _extend(model, heads, typed[-1])
    exact = [
        sum(map(str.__eq__, typed, join(map(model.vocabulary.__getitem__, match.ids)).split()))
        for match in matches
    ]
    best = max(exact, default=0)
    places = [
        (len(match.ids), match.start, match.stop)
        for match, score in zip(matches, exact, strict=True)
        if score == best
    ]
    if best == len(typed):
        return places
    for rest, beginnings in _beginnings(model, heads, typed[-1]):
        for segments in _segments_starting(model, rest):
            places += [(len(match.ids) + 1, *_span(model, match, segments)) for match in beginnings]
    return [(length, start, stop) for length, start, stop in places if start < stop]


def _whole(model: Model, typed: list[str]) -> list[_Match]:
    """Every spelling of the typed words that the model has."""
    matches = [_Match((), 0, model.words)]
    for word in typed[: MAX_START + 1]:
        matches = _extend(model, matches, word)
    return matches


def _extend(model: Model, matches: list[_Match], typed: str) -> list[_Match]:
    return [
        longer
        for rest, beginnings in _beginnings(model, matches, typed)
        for longer in _followed_by(model, beginnings, model.vocabulary.matching(rest))
    ]


def _beginnings(
    model: Model, matches: list[_Match], typed: str
) -> Iterator[tuple[str, list[_Match]]]:
    """Each way to read whole segments off a typed word: what is left of it, and the matches.

    A phrase typed without its context may be cut elsewhere than it was in the text, so every cut
    that the vocabulary allows is tried.
    """
    typed = fold(typed)
    reached = {0: matches}
    while reached:
        start = min(reached)
        matches = [match for match in reached.pop(start) if len(match.ids) < MAX_START]
        if not matches:
            continue
        yield fold(typed[start:]), matches
        for cut in range(start + 1, len(typed)) if is_unspaced(typed) else ():
            if not is_letter(typed[cut - 1]):
                continue
            if not model.vocabulary.starting(typed[start:cut]):
                break
            segments = model.vocabulary.matching(typed[start:cut])
            reached.setdefault(cut, []).extend(_followed_by(model, matches, segments))


def _segments_starting(model: Model, folded: str) -> list[range]:
    """The segments that begin with this and go on. After `python`, only an unspaced script may."""
    scripts = [("\0", "\U0010ffff")] if is_unspaced(folded) else [("ก", "๛"), ("、", "\u9fff")]
    return [model.vocabulary.between(folded + low, folded + high) for low, high in scripts]


def _span(model: Model, match: _Match, words: range) -> tuple[int, int]:
    """Where any of these words follows the match."""
    if not match.ids:
        return int(model.rows[words.start]), int(model.rows[words.stop])
    return model.narrow(match.start, match.stop, len(match.ids), words.start, words.stop - 1)


def _followed_by(model: Model, matches: list[_Match], words: range) -> Iterator[_Match]:
    for match in matches:
        depth = len(match.ids)
        start, stop = _span(model, match, words)
        while start < stop:
            word = int(model.ids[model.order[start] + depth])
            _, end = model.narrow(start, stop, depth, word, word)
            yield _Match((*match.ids, word), start, end)
            start = end


def _commonest(model: Model, match: _Match, words: range, limit: int) -> Iterator[tuple[int, int]]:
    """Those of the words that most often follow the match, and about how often."""
    if match.ids:
        start, stop = _span(model, match, words)
        if start == stop:
            return
        step = (stop - start) // _SAMPLE + 1
        followers = model.ids[len(match.ids) :].take(model.order[start:stop:step])
        ids, counts = np.unique(followers, return_counts=True)
        counts *= step
    else:
        ids = np.arange(words.start, words.stop, dtype=np.uint32)
        counts = np.diff(model.rows[words.start : words.stop + 1]).astype(np.int64)
    top = _largest(counts, limit)
    yield from zip(ids[top].tolist(), counts[top].tolist(), strict=True)


def _largest(counts: Indices, limit: int) -> Indices:
    """The ascending indices of the largest counts."""
    if len(counts) <= limit:
        return np.arange(len(counts))
    return np.sort(np.argpartition(counts, -limit)[-limit:])


def _common_words(model: Model) -> Indices:
    return _largest(np.diff(model.rows[FIRST_WORD:]).astype(np.int64), _COMMON) + FIRST_WORD


def _alike(model: Model, word: str, limit: int) -> list[str]:
    """The words that are spelled most like this one, each in its commonest spelling."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    vocabulary, folded = model.vocabulary, fold(word)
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
    rough = process.extract(folded, lowered, scorer=OSA.normalized_similarity, limit=200)
    close = [
        (OSA.distance(folded, fold(words[index])), -model.count(ids[index]), words[index])
        for _, _, index in rough
        if OSA.normalized_similarity(folded, fold(words[index])) >= _CLOSE
    ]
    spellings: dict[str, str] = {}
    for _, _, spelling in sorted(close):
        spellings.setdefault(fold(spelling), spelling)
    return list(spellings.values())[:limit]

"""Finds a typed start in a model, and suggests others."""

import re
from collections import Counter
from itertools import islice

import numpy as np

from bot.errors import LoremError, UnknownStartError
from bot.markov.arrays import Indices
from bot.markov.index.model import DEPTH, FIRST_WORD, Model
from bot.markov.text.punctuation import HAN
from bot.markov.text.words import fold, is_unspaced, join, lower, split
from bot.markov.writing.phrases import Phrase, occurrences, phrases, segmentations

MAX_START = DEPTH
_SEGMENTATIONS = 16  # The most ways that are tried of cutting an unspaced start into words.
_SPELLING_SAMPLE = 256  # Places looked at to choose among the spellings of a start.
_FOLLOWER_SAMPLE = 2048  # Places looked at to rank the words that follow a phrase.
_COMMON = 20_000  # Words considered as close matches whatever their first letter.
_LETTERS_FOR_A_SLIP = 3, 8  # From 3 letters a close match may be one slip away, from 8 two.
_CHARACTERS_READ, _WORDS_READ = 4000, 200  # The rest of a longer line is ignored.
_LONGEST_STEM = 8
_INNER_WORD = r"[^\W\d_]{2,}(?:['’]\w+)?"  # `output` and `sorry` in `output...sorry`.


def find_start(model: Model, text: str, rng: np.random.Generator) -> list[int]:
    """The ids of the typed words. If that spelling is unknown, another is drawn by frequency."""
    if not text.strip():
        return []
    found = spellings_of(model, text)
    chosen = np.cumsum(list(found.values())).searchsorted(rng.integers(found.total()), "right")
    return list(list(found)[chosen])


def spellings_of(model: Model, text: str) -> Counter[Phrase]:
    """What the typed words may stand for, and about how often each occurs. Never empty."""
    if found := _best_matches(model, text.split()):
        return found
    if len(split(text[:_CHARACTERS_READ])) > MAX_START:
        raise LoremError(f"A start can have at most {MAX_START} words. Try a shorter one.")
    raise UnknownStartError(
        "This voice does not know that start. Try other words, or fewer of them."
    )


def knows(model: Model, text: str) -> bool:
    """Whether `find_start` would accept the text."""
    typed = text.split()
    return not typed or bool(_best_matches(model, typed))


def random_start(model: Model, rng: np.random.Generator) -> str:
    """The first word of some sentence. Empty if the model is."""
    starts = model.sentence_starts
    if not len(starts):
        return ""
    return join([model.vocabulary[int(model.ids[starts[rng.integers(len(starts))]])]])


def telling_words(model: Model, text: str, limit: int = 3) -> list[str]:
    """The known words of any line that say most about it, each as the model most often spells it.

    The rarest come first. Last come numbers, symbols, `@someone`, and words that the model knows
    only from this very line. If none is known, the words inside links and compounds count.
    """
    text = text[:_CHARACTERS_READ]
    return _telling(model, split(text), limit) or _telling(
        model, re.findall(_INNER_WORD, text), limit
    )


def _telling(model: Model, words: list[str], limit: int) -> list[str]:
    learned = len(words) > 1 and knows(model, join(words[:MAX_START]))
    ranks = {}
    for word in islice(dict.fromkeys(map(fold, words)), _WORDS_READ):
        spellings = model.vocabulary.matching(word) or _same_stem(model, word)
        if count := occurrences(model, spellings):
            vague = word == "someone" or not any(map(str.isalpha, word))
            commonest = int(_commonest(model, spellings, 1)[0])
            ranks[commonest] = vague, learned and count == 1, count, -len(word)
    ranked = sorted(ranks, key=ranks.__getitem__)
    return [join([word]) for word in model.vocabulary.spell(ranked[:limit])]


def complete(model: Model, typed: str, limit: int) -> list[str]:
    """Known starts that finish the last typed word, or add one after a space; commonest first."""
    words = typed.split()
    if not words or typed[-1].isspace():
        words.append("")
    counts: Counter[Phrase] = Counter()
    for pattern, last in islice(segmentations(model, words), _SEGMENTATIONS):
        endings = model.vocabulary.starting(last)
        if pattern:
            counts |= phrases(model, (*pattern, endings), _FOLLOWER_SAMPLE)
        else:
            common = _commonest(model, endings, 2 * limit).tolist()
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
    if not (words := split(text[:_CHARACTERS_READ])[:MAX_START]):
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


def _best_matches(model: Model, typed: list[str]) -> Counter[Phrase]:
    """The phrases that match the typed words and keep most of their spelling."""
    if not 0 < len(typed) <= MAX_START:
        return Counter()
    vocabulary = model.vocabulary
    exact = tuple(word for word in map(vocabulary.find, typed) if word is not None)
    if len(exact) == len(typed) and (times := len(range(*model.span(exact)))):
        return Counter({exact: times})

    found: Counter[Phrase] = Counter()
    ways = list(islice(segmentations(model, typed), _SEGMENTATIONS))
    for pattern, last in ways:
        found |= phrases(model, (*pattern, vocabulary.matching(last)), _SPELLING_SAMPLE)
    kept = {
        phrase: sum(map(str.__eq__, typed, join(map(vocabulary.__getitem__, phrase)).split()))
        for phrase in found
    }
    best = max(kept.values(), default=0)
    found = Counter({phrase: times for phrase, times in found.items() if kept[phrase] == best})
    if best == len(typed):
        return found
    for pattern, last in ways:
        for segments in filter(None, _segments_starting(model, last)):
            found |= phrases(model, (*pattern, segments), _SPELLING_SAMPLE)
    return found


def _segments_starting(model: Model, folded: str) -> list[range]:
    """The longer segments that begin with this: `Pythonを` for `python`, but not `pythonic`."""
    scripts = [("\0", "\U0010ffff")] if is_unspaced(folded) else [("ก", "๛"), ("、", "\u9fff")]
    return [model.vocabulary.between(folded + low, folded + high) for low, high in scripts]


def _same_stem(model: Model, folded: str) -> range:
    """In an unspaced script, the segments that begin most like this one: `猫が` for `猫は`."""
    for length in range(min(len(folded), _LONGEST_STEM), 0, -1) if is_unspaced(folded) else ():
        stem = folded[:length]
        # One Chinese character has a meaning, but one or two letters of other scripts have none.
        if (length > 2 or re.match(f"[{HAN}]", stem)) and (
            segments := model.vocabulary.starting(stem)
        ):
            return segments
    return range(0)


def _commonest(model: Model, words: range, limit: int) -> Indices:
    """The ids of the commonest of these words, ascending."""
    if len(words) <= limit:
        return np.arange(words.start, words.stop)
    counts = np.diff(model.rows[words.start : words.stop + 1]).astype(np.int64)
    return np.sort(np.argpartition(counts, -limit)[-limit:]) + words.start


def _common_words(model: Model) -> Indices:
    return _commonest(model, range(FIRST_WORD, len(model.vocabulary)), _COMMON)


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

"""Cleaning, splitting, spelling and quote mending take work in proportion to their input.

Each text is a few pieces repeated many times, which is what makes a careless scan start over.
"""

import pkgutil
import random
import re
import unicodedata
from itertools import groupby
from types import SimpleNamespace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bot import cleaning
from bot.cleaning import clean, screening
from bot.markov.text import bot_commands, characters, quotes, secrets, segmenting, words
from tests.markov.making import learn
from tests.markov.text.steps import lines_run, search_steps

PIECES = [
    *"*_~`|<>[]()@#:/\\.-+=&;'\"“” \n\x1b\x03aAf10猫\u0301\u0316\u200b\u0f73\uff9e",
    *["||", "```", "**", "](", "https://", "www.", "a.com", "<a:", "<@", "</", "\x1b[", "\x1b]"],
]
BLOCKED = frozenset(["aa", "a1", "猫猫", "(("])
WORK = {
    "clean_text": clean.clean_text,
    "clean_message": clean.clean_message,
    "split": lambda text: words.join(words.split(text, longest=len(text))),
    "fold": lambda text: (words.fold(text), words.ends_sentence(text)),
    "balance": lambda text: quotes.balance(text.split()),
    "screened": lambda text: screening.screened(text, BLOCKED),
    "learn": lambda text: learn([text], blocked=BLOCKED),
}

few_pieces = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
shapes = st.tuples(few_pieces, few_pieces.filter(bool), few_pieces)


def grows_linearly(count, shape, times):
    """Whether doubling the repeats adds twice what the doubling before did, and not four times."""
    head, unit, tail = shape
    small, middle, large = (count(head + unit * times * k + tail) for k in (1, 2, 4))
    return large - middle <= 2.5 * max(middle - small, 0) + 10 * times


@pytest.mark.parametrize("name", WORK)
@given(shape=shapes)
@example(shape=("", "(", ""))
@example(shape=("a", "”", "a"))
@example(shape=("a", "\u0301\u0316", ""))
def test_the_lines_of_python(name, shape):
    work = WORK[name]
    work("".join(shape) * 2)  # Tables and patterns are made on first use.

    def count(text):
        work(text)
        return lines_run(work, text)

    assert grows_linearly(count, shape, 120)


def patterns_in(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, list | tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from patterns_in(each)


def every_pattern():
    found = pkgutil.iter_modules(cleaning.__path__, "bot.cleaning.")
    cleaners = [pkgutil.resolve_name(each.name) for each in found]
    for module in bot_commands, characters, quotes, segmenting, *cleaners:
        for name, value in vars(module).items():
            if not name.startswith("__"):
                yield from (pytest.param(each, id=name) for each in patterns_in(value))
    # These are compiled on first use.
    for module, names in [
        (secrets, "EMAIL _RUN _KNOWN_KEY _TURN _PHONE _CARD _IPV4 _IPV6 _FIGURES _REAL_EMOJI"),
        (screening, "_SPACED_PART _ANY_PART"),
    ]:
        yield from (pytest.param(re.compile(getattr(module, n)), id=n) for n in names.split())


@pytest.mark.parametrize("pattern", list(every_pattern()))
def test_the_steps_of_every_pattern(pattern):
    own = [piece for piece in PIECES if set(piece) <= set(pattern.pattern + "a1 ")]
    rng = random.Random(0)
    mixed = [["".join(rng.choices(own, k=rng.randint(n, 2))) for n in (0, 1, 0)] for _ in range(15)]
    for shape in [("", piece, "") for piece in own] + mixed:
        assert grows_linearly(lambda text: search_steps(pattern, text), shape, 40), shape


@pytest.mark.parametrize("pattern", [r"\w+@", r"a.*?b", r"(?:a|b)++c"])
def test_a_quadratic_pattern_would_be_noticed(pattern):
    assert not grows_linearly(lambda t: search_steps(re.compile(pattern), t), ("", "a", ""), 40)


@pytest.mark.parametrize("name", WORK)
@given(shape=shapes)
@example(shape=("a", "\u0301\u0316", ""))
@example(shape=("a", "\u0301\u200b\u0316", ""))
@example(shape=("a", "\u0301\u200d\u0316", ""))
@example(shape=("a", "\u0301`\u0316`", ""))
@example(shape=("a", "\u0f73", ""))
@example(shape=("a", "\u0301\uff9e", ""))
def test_unicode_is_never_asked_to_sort_many_accents(name, shape):
    normalize = unicodedata.normalize

    def checked(form, text):
        decomposed = "".join(normalize("NFD", character) for character in text)
        for are_accents, run in groupby(map(unicodedata.combining, decomposed), bool):
            classes = list(run)
            misplaced = sum(a != b for a, b in zip(classes, sorted(classes), strict=True))
            assert not are_accents or misplaced <= 3 * characters.MOST_ACCENTS
        return normalize(form, text)

    head, unit, tail = shape
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(unicodedata, "normalize", checked)
        WORK[name](head + unit * 300 + tail)


class Watched(str):
    """A text that counts the characters that are copied out of it."""

    copied = 0

    def __getitem__(self, key):
        part = super().__getitem__(key)
        Watched.copied += len(part)
        return part


@given(shape=shapes)
@example(shape=("", '"', ""))
@example(shape=("", "([", "a"))
def test_mending_copies_little_and_remembers_little(shape):
    def copied(word):
        Watched.copied = 0
        with pytest.MonkeyPatch.context() as patch:  # Substituting would give a plain string.
            patch.setattr(quotes, "NOT_MARKS", SimpleNamespace(sub=lambda _, word: word))
            due, _ = quotes.follow("", Watched(word))
        assert len(due) <= quotes.DEEPEST
        return Watched.copied

    assert grows_linearly(copied, shape, 40)

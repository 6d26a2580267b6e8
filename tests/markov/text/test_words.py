import subprocess
import sys

import pytest
from hypothesis import given

from bot.markov.text.words import ends_sentence, fold, join, split
from tests.markov.making import awkward_texts


def test_any_white_space_separates_words():
    assert split(" a\tb\n\nc\xa0d\u3000e\u2009f\x1eg ") == list("abcdefg")


def test_length_is_limited_in_characters():
    assert split(f"a {'я' * 100} {'x' * 101} b") == ["a", "я" * 100, "b"]
    assert split("one three", longest=3) == ["one"]


@pytest.mark.parametrize(
    ("word", "folded"),
    [
        ("Men,", "men"),
        ("“Don’t!”", "don't"),
        ("_Straße_", "strasse"),
        ("Ещё,", "еще"),
        ("well-known", "well-known"),
        ("love❤️", "love"),
        ("नमस्ते।", "नमस्ते"),
        ("「猫が」", "猫が"),
        ("❤️", "❤️"),
        ("...", "..."),
    ],
)
def test_fold(word, folded):
    assert fold(word) == folded


@given(awkward_texts)
def test_folding_twice_changes_nothing(text):
    assert all(fold(fold(word)) == fold(word) for word in split(text))


@pytest.mark.parametrize(
    "word",
    [
        "end.",
        'what?"',
        "so…",
        "(yes!)",
        "I.",
        "3.5.",
        "です。」",
        "吗？",
        "է։",
        "ነው።",
        "ہے۔",
        "है।»",
    ],
)
def test_sentence_ends(word):
    assert ends_sentence(word)


@pytest.mark.parametrize("word", ["end", "end,", "Mr.", "“Dr.", "J.", "e.g.", "U.S.", '"', "は、"])
def test_not_sentence_ends(word):
    assert not ends_sentence(word)


@given(awkward_texts)
def test_only_white_space_is_lost_in_splitting_and_joining(text):
    assert "".join(join(split(text, longest=10_000)).split()) == "".join(text.split())


def test_spaced_text_needs_no_heavy_import():
    program = (
        "import sys; from bot.markov.index import build, packing;"
        "from bot.markov.writing import starts, suggesting, walk;"
        "builder = build.Builder(); builder.add('“Olé!” 😀'.encode(), 1); builder.finish();"
        "print({'regex', 'budoux', 'rapidfuzz'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"

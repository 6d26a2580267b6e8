import sys
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import LoremError, UnknownStartError
from bot.markov.text.words import join, split
from bot.markov.writing.starts import find_start, knows, random_start
from bot.markov.writing.suggesting import close_matches, complete
from tests.markov.making import awkward_texts, learn

JAPANESE = "今日は天気がいいので、猫が公園へ散歩に行きました。"


def found(passages, text):
    """Every start that the text can give."""
    model, rng = learn(passages), np.random.default_rng(0)
    return {join(model.vocabulary.spell(find_start(model, text, rng))) for _ in range(30)}


@pytest.mark.parametrize(
    ("passages", "typed", "starts"),
    [
        (["The The The the the,"], "the", {"the"}),
        (["Men, and MEN! mend"], "men", {"Men,", "MEN!"}),
        (["I don’t"], "don't", {"don’t"}),
        (["I don't"], "“Don’t”", {"don't"}),
        (["said Don Quixote, don Juan"], "don quixote", {"Don Quixote,"}),
        (["a b", "A b", "a B"], " a   b ", {"a b"}),
        (["well ... 😀"], "... 😀", {"... 😀"}),
        (["a"], "", {""}),
        ([JAPANESE], "猫", {"猫が"}),
        ([JAPANESE], "今日は天", {"今日は天気が"}),
        ([JAPANESE], "いいので、猫が", {"いいので、猫が"}),
        (["猫 猫が"], "猫", {"猫"}),
        (["天気 がいい"], "天気がいい", {"天気がいい"}),
        (["今日はPythonを使う pythonic"], "python", {"Pythonを"}),
        (["สวัสดีครับ วันนี้อากาศดี"], "สวัสดีครับ วัน", {"สวัสดีครับ วัน"}),
    ],
)
def test_matching(passages, typed, starts):
    assert found(passages, typed) == starts


@pytest.mark.parametrize(
    "typed", ["c", "b a", "b end", "en", "a " + "x" * 200, "!", "気が", "今日は猫"]
)
def test_unknown_starts(typed):
    model = learn(["a b", "end", JAPANESE])
    assert not knows(model, typed)
    with pytest.raises(UnknownStartError):
        find_start(model, typed, np.random.default_rng(0))


@pytest.mark.parametrize("word", ["a ", "はい。"])
def test_a_start_has_at_most_eight_words(word):
    assert found([word * 20], word * 8) == {(word * 8).strip()}
    assert not knows(learn([word * 20]), word * 9)
    with pytest.raises(LoremError, match="at most 8"):
        found([word * 20], word * 9)


@given(awkward_texts)
def test_any_words_that_stand_together_are_a_start(text):
    model, words, rng = learn([text]), split(text), np.random.default_rng(0)
    for first in range(len(words)):
        for length in (1, 3):
            typed = join(words[first : first + length])
            assert join(model.vocabulary.spell(find_start(model, typed, rng))) == typed


def test_random_starts_open_a_sentence():
    model, rng = learn(["One two. Three four"]), np.random.default_rng(0)
    assert {random_start(model, rng) for _ in range(30)} == {"One", "Three"}


def test_an_empty_model_knows_nothing():
    model = learn([])
    assert not knows(model, "a")
    assert complete(model, "", 5) == close_matches(model, "a", 5) == []
    assert random_start(model, np.random.default_rng(0)) == ""


def test_a_rare_spelling_of_common_words_is_found():
    assert found(["of the"] * 20_000 + ["(Of THE zebra"], "of the zebra") == {"(Of THE zebra"}
    assert found(["of the"] * 20_000 + ["the of"], "the of") == {"the of"}


def calls(work):
    """How many functions the work calls, which unlike its time is the same on every run."""
    events = []
    sys.setprofile(lambda frame, event, argument: event.endswith("call") and events.append(None))
    try:
        with suppress(LoremError):
            work()
    finally:
        sys.setprofile(None)
    return len(events)


@given(st.sampled_from([2, 6, 50, 2000]), st.integers(1, 9), st.sampled_from(["", " ", " b", "~"]))
def test_work_is_bounded_however_many_spellings_there_are(spellings, length, ending):
    rng = np.random.default_rng(spellings)
    marks = str.maketrans("0123456789", "!?.,;:*#%&")
    words = ["a", "A", *("a" + str(number).translate(marks) for number in range(spellings))]
    model = learn(
        [" ".join(words[n] for n in row) for row in rng.integers(spellings, size=(30, 90))]
    )
    typed = " ".join(["a"] * length) + ending
    close_matches(model, "b", 1)  # So that imports are not counted.
    assert calls(lambda: find_start(model, typed, rng)) < 20_000
    assert calls(lambda: knows(model, typed)) < 20_000
    assert calls(lambda: complete(model, typed, 25)) < 20_000
    assert calls(lambda: close_matches(model, typed, 4)) < 100_000


@pytest.mark.parametrize("length", [5, 40, 1000])
def test_work_is_bounded_however_many_cuts_there_are(length):
    rng = np.random.default_rng(0)
    model = learn([" ".join("ー" * size for size in rng.integers(1, 9, 5000))])
    assert knows(model, "ー" * 5)
    assert calls(lambda: knows(model, "ー" * length)) < 150_000
    assert calls(lambda: complete(model, "ー" * length, 25)) < 150_000

import sys
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import LoremError, UnknownStartError
from bot.markov.text.words import join, split
from bot.markov.writing.starts import (
    close_matches,
    complete,
    find_start,
    knows,
    random_start,
    telling_words,
)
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


def test_completions_come_by_frequency():
    model = learn(["the cat"] * 3 + ["The cow", "the dog", "the dog", "then", "they", "they"])
    assert complete(model, "TH", 5) == ["the", "they", "then"]
    assert complete(model, "th", 1) == complete(model, "", 1) == ["the"]
    assert complete(model, "the ", 5) == ["the cat", "the dog", "The cow"]
    assert complete(model, "the c", 5) == ["the cat", "The cow"]
    assert complete(model, "cat ", 5) == complete(model, "x y", 5) == []


def test_completions_of_a_very_common_word():
    model = learn(["the cat"] * 3000 + ["the dog"] * 4000)
    assert complete(model, "the ", 5) == ["the dog", "the cat"]


@given(awkward_texts)
def test_every_suggestion_is_a_start(text):
    model = learn([text])
    for stop in range(0, min(len(text), 30), 3):
        offered = complete(model, text[:stop], 5) + close_matches(model, text[:stop] + "q", 3)
        assert all(knows(model, start) for start in offered)


def test_close_matches():
    model = learn(["the tea of Don Quixote, the knight", "the night"])
    assert close_matches(model, "teh", 2) == ["the", "tea"]
    assert close_matches(model, "kuixote", 3) == ["Quixote,"]
    assert close_matches(model, "don quixotte the", 1) == ["don Quixote, the"]
    assert close_matches(model, "zzzzz knight", 3) == ["knight"]
    assert close_matches(model, "zzzzz", 3) == []


def test_random_starts_open_a_sentence():
    model, rng = learn(["One two. Three four"]), np.random.default_rng(0)
    assert {random_start(model, rng) for _ in range(30)} == {"One", "Three"}


def test_an_empty_model_knows_nothing():
    model = learn([])
    assert not knows(model, "a")
    assert complete(model, "", 5) == close_matches(model, "a", 5) == []
    assert random_start(model, np.random.default_rng(0)) == ""


def test_a_close_match_is_really_close():
    model = learn(["to back two tacit, “Tacos!” elephant"])
    assert close_matches(model, "taco", 5) == ["“Tacos!”"]
    assert close_matches(model, "elefhent", 5) == ["elephant"]
    assert close_matches(model, "tp", 5) == []


def test_a_rare_spelling_of_common_words_is_found():
    assert found(["of the"] * 20_000 + ["(Of THE zebra"], "of the zebra") == {"(Of THE zebra"}
    assert found(["of the"] * 20_000 + ["the of"], "the of") == {"the of"}


def test_telling_words_are_the_rarest_known_ones():
    model = learn(
        ["the cat sat", "the Pizza is hot", "is the Pizza pizza! 42", "@someone", JAPANESE]
    )
    line = "@someone is the PIZZA for my cat? 42 " + "unknown " * 5000
    assert telling_words(model, line, 9) == ["cat", "is", "Pizza", "the", "@someone", "42"]
    assert telling_words(model, "猫はどこですか", 1) == ["猫が"]
    assert telling_words(model, "taco") == telling_words(model, "") == []


def test_a_word_known_only_from_the_line_itself_tells_least():
    assert telling_words(learn(["my xqz cat", "my cat", "my"]), "my xqz cat") == [
        "cat",
        "my",
        "xqz",
    ]


@given(awkward_texts, awkward_texts)
def test_every_telling_word_is_a_start(text, line):
    model = learn([text])
    assert all(knows(model, word) for word in telling_words(model, line))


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


def test_words_inside_others_count_only_when_no_whole_word_is_known():
    model = learn(["the soup is hot and the bread is hot"])
    assert telling_words(model, "qwzx...soup/bread") == ["bread", "soup"]
    assert telling_words(model, "qwzx...soup/bread the") == ["the"]

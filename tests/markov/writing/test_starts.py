import numpy as np
import pytest
from hypothesis import given

from bot.errors import LoremError, UnknownStartError
from bot.markov.text.words import join, split
from bot.markov.writing.starts import close_matches, complete, find_start, knows, random_start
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

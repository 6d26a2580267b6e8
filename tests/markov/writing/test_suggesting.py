from hypothesis import given

from bot.markov.writing.starts import knows
from bot.markov.writing.suggesting import close_matches, complete
from tests.markov.making import awkward_texts, learn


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


def test_a_close_match_is_really_close():
    model = learn(["to back two tacit, “Tacos!” elephant"])
    assert close_matches(model, "taco", 5) == ["“Tacos!”"]
    assert close_matches(model, "elefhent", 5) == ["elephant"]
    assert close_matches(model, "tp", 5) == []

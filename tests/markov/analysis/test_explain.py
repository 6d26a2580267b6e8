import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.markov.analysis.explain import Step, explain
from bot.markov.text.words import join, split
from bot.markov.writing.generate import generate
from bot.markov.writing.request import Request
from tests.markov import naive_matrix as naive
from tests.markov.making import awkward_texts, chatter, learn

KNIGHT = learn(["The knight said that he had lost.", "Once he had sent the dragon a cheese."])


def runs(models, text):
    return [(join(run.words), run.shared, run.model) for run in explain(models, text).runs]


def test_runs_and_their_join():
    text = "The knight said that he had sent the dragon a cheese."
    assert explain([KNIGHT], text).render().split("\n")[1:] == [
        "The knight said that [he had]",
        "[he had] sent the dragon a cheese.",
    ]


def test_a_run_may_be_from_the_second_model():
    models, text = [learn(["I like soup"]), learn(["you like bread"])], "I like bread"
    assert runs(models, text) == [("I like", 0, 0), ("like bread", 1, 1)]
    shown = explain(models, text).render(names=["here", "banter"])
    assert shown.endswith("I [like] (from here)\n[like] bread (from banter)")


def test_mended_quotes_and_capitals_do_not_break_a_run():
    model = learn(["“Yes sir, we go now", "they go home.”", "Yes indeed", "at home."])
    assert runs([model], "Yes sir, we go home.") == [("Yes sir, we go", 0, 0), ("go home.", 1, 0)]
    assert runs([model], "We go now”") == [("We go now”", 0, 0)]


def test_a_run_may_be_longer_than_the_index_is_deep():
    text = " ".join(f"w{n}" for n in range(20))
    assert runs([learn([text])], text) == [(text, 0, 0)]


def test_unspaced_text_is_cut_as_the_model_has_it():
    model = learn(["今日は天 気がいいので、猫が寝た。", "昨日は猫が公園へ行った。"])
    text = "今日は天気がいいので、猫が公園へ行った。"
    assert "天気が" in split(text) and model.vocabulary.find("天気が") is None
    assert runs([model], text) == [
        ("今日は天気がいいので、猫が", 0, 0),
        ("猫が公園へ行った。", 1, 0),
    ]


@pytest.mark.parametrize("order", [None, 1, 3])
def test_a_word_that_the_model_lacks_is_not_repeated(order):
    shown = explain([KNIGHT], "The knight zebra that he", order).render()
    assert "zebra" not in shown
    assert shown.count("does not have now") == 1


def test_steps_show_counts_and_chances():
    model = learn(["a b c", "a b d", "a b d", "a x", "z"])
    assert explain([model], "a b c\nz", 2).render().split("\n")[1:] == [
        "a: a beginning",
        "a → b: 3 of 4 times, 75%",
        "a b → c: 1 of 3 times, 33.3%",
        "z: a beginning",
    ]


@given(naive.passages, st.integers(1, 4))
def test_the_steps_of_a_generated_text_equal_a_naive_count(texts, order):
    model, passages = naive.model_of(*texts), [[*text.split(), None] for text in texts]
    text = next(generate(model, Request(words=20, order=order), np.random.default_rng(0)))
    steps = explain([model], text, order).steps
    assert [step.word for step in steps] == text.split()
    for step in (step for step in steps if step.context):
        size = len(step.context)
        followers = [
            words[at]
            for words in passages
            for at in range(size, len(words))
            if tuple(words[at - size : at]) == step.context and words[at] != naive.BLOCKED
        ]
        assert step == Step(step.context, step.word, followers.count(step.word), len(followers))
        assert step.times


@given(st.lists(awkward_texts, max_size=3), awkward_texts, st.integers(0, 400))
def test_any_text_is_explained_within_the_limit_in_its_own_words(texts, text, limit):
    for order in (None, 2):
        found = explain([learn(texts)], text, order)
        assert len(found.render(limit)) <= limit
        shown = [word for run in found.runs for word in run.words]
        assert all(word in text for word in shown + [step.word or "" for step in found.steps])


def test_a_long_explanation_says_how_much_is_left_out():
    lines = explain([KNIGHT], "he had " * 100, 1).render(300).split("\n")
    assert lines[-1] == f"… and {200 - (len(lines) - 2)} more."


@pytest.mark.parametrize("order", [None, 4])
@pytest.mark.parametrize("piece", ["w1 w2 w1 ", "猫が猫"])
def test_work_is_linear_in_the_text(order, piece, monkeypatch):
    model, looks = learn([*chatter(300), piece * 50]), []
    narrow = type(model).narrow
    monkeypatch.setattr(type(model), "narrow", lambda *given: looks.append(1) or narrow(*given))
    explain([model], piece * 40, order)
    short = len(looks)
    explain([model], piece * 400, order)
    assert 0 < len(looks) - short < 11 * short

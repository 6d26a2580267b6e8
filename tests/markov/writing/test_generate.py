"""What holds in every order."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from bot.errors import LoremError, UnknownStartError
from bot.markov.text.words import ends_sentence, is_unspaced
from bot.markov.writing.generate import TooLittleError, generate
from bot.markov.writing.request import Request
from tests.markov.making import chatter, learn, texts
from tests.markov.saying import corpus, say

CLASSIC = "Lorem ipsum dolor sit amet, consectetur adipiscing elit"
orders = pytest.mark.parametrize("order", [None, 1, 3])


@given(
    st.lists(texts, min_size=1, max_size=4),
    st.sampled_from([None, 1, 2]),
    st.integers(1, 70),
    st.integers(1, 5),
    st.booleans(),
    st.sampled_from([frozenset(), frozenset("b")]),
    st.integers(0, 99),
    st.booleans(),
)
def test_any_model_gives_the_length_and_paragraphs_asked_for(
    passages, order, words, paragraphs, anywhere, blocked, seed, is_chat
):
    # Unspaced words could not be counted again.
    spaced = [" ".join(word for word in text.split() if not is_unspaced(word)) for text in passages]
    model = learn(spaced if is_chat else {-1: " ".join(spaced)}, blocked=blocked)
    assume(model.words and paragraphs <= words)
    start = model.vocabulary[int(model.ids[model.order[seed % model.words]])]
    try:
        text = say(model, seed, start, words, paragraphs, order, anywhere)
    except TooLittleError:
        assert is_chat
        return
    assert len(text.split()) == words
    assert [bool(part.strip()) for part in text.split("\n\n")] == [True] * paragraphs
    assert all(line == line.strip() for line in text.split("\n"))
    assert text.startswith(start) or (anywhere and start in text)


@orders
def test_one_word_is_enough(order):
    assert say(learn({-1: "hello"}), words=5, order=order).split() == ["hello"] * 5


@orders
def test_prose_has_thirty_words_by_default(order):
    assert len(say(corpus("knight"), start="the", order=order).split()) == 30


@orders
def test_chat_gives_one_message_by_default(order):
    model = learn([f"{message} bye!" for message in chatter(2000)])
    said = [say(model, seed, "w1", order=order) for seed in range(20)]
    assert all("\n" not in text and text.endswith(" bye!") for text in said)
    assert len({len(text.split()) for text in said}) > 4


@orders
def test_a_start_of_several_words(order):
    text = say(
        corpus("knight"), start="There was once a knight who had never", words=20, order=order
    )
    assert text.startswith("There was once a knight who had never ")
    assert len(text.split()) == 20


@orders
def test_anywhere_grows_both_ways(order):
    said = [say(corpus("knight"), seed, "frying pan", 30, None, order, True) for seed in range(20)]
    assert all("frying pan" in text and len(text.split()) == 30 for text in said)
    assert len({text.index("frying pan") for text in said}) > 4


@orders
@pytest.mark.parametrize("paragraphs", [None, 7])
def test_long_text_breaks_at_sentence_ends(order, paragraphs):
    text = say(corpus("office"), words=800, paragraphs=paragraphs, order=order)
    parts = text.split("\n\n")
    assert len(text.split()) == 800
    assert len(parts) == (paragraphs or 10)
    assert all(ends_sentence(part.split()[-1]) for part in parts[:-1])
    assert min(len(part.split()) for part in parts) > 30


@orders
def test_paragraphs_are_real_ones_unless_a_length_is_given(order):
    sizes = [
        len(part.split()) for part in say(corpus("lorem"), paragraphs=8, order=order).split("\n\n")
    ]
    assert len(sizes) == 8
    assert 40 * 8 <= sum(sizes) <= 100 * 8
    assert order or all(40 <= size <= 100 for size in sizes)


@orders
@pytest.mark.parametrize("paragraphs", [None, 2])
def test_sentences(order, paragraphs):
    for seed in range(10):
        text = say(corpus("knight"), seed, "The", sentences=4, paragraphs=paragraphs, order=order)
        assert text.startswith("The ")
        assert sum(map(ends_sentence, text.split())) == 4
        assert text.count("\n\n") == (paragraphs or 1) - 1


@orders
def test_the_sentences_of_chat_are_messages(order):
    assert say(corpus("banter"), sentences=5, order=order).count("\n") == 4


@orders
@pytest.mark.parametrize("most", [60, 140, 2000])
@pytest.mark.parametrize("name", ["knight", "banter"])
def test_characters(order, most, name):
    said = [say(corpus(name), seed, "the", characters=most, order=order) for seed in range(10)]
    assert all(0.7 * most <= len(text) <= most and text.startswith("the ") for text in said)
    if order is None:
        assert np.mean(list(map(len, said))) > 0.99 * most - 10
        assert name == "banter" or all(ends_sentence(text.split()[-1]) for text in said)


@orders
def test_too_few_characters(order):
    with pytest.raises(LoremError, match="start alone has 6 characters"):
        say(corpus("knight"), start="knight", characters=5, order=order)
    with pytest.raises(LoremError, match="Not even one word"):
        say(learn({-1: "Several lengthy words."}), characters=3, order=order)


@orders
@pytest.mark.parametrize("unit", ["titles", "items"])
def test_titles_and_items_come_one_a_line_and_differ(order, unit):
    lines = say(corpus("office"), order=order, **{unit: 60}).split("\n")
    assert len(set(lines)) == len(lines) == 60
    assert max(len(line.split()) for line in lines) <= (7 if unit == "titles" else 12)
    assert any(line.endswith(".") for line in lines) == (unit == "items")
    with pytest.raises(LoremError, match=f"5 different {unit}"):
        say(learn({-1: "hello"}), order=order, **{unit: 5})


@pytest.mark.parametrize("start", ["", "lorem ipsum", "LOREM Ipsum dolor"])
def test_the_classic_opening(start):
    said = [say(corpus("lorem"), seed, start, 50) for seed in range(10)]
    assert all(text.startswith(CLASSIC) and len(text.split()) == 50 for text in said)
    assert len(set(said)) == 10
    assert say(corpus("lorem"), 0, start, 5) == "Lorem ipsum dolor sit amet."
    assert say(corpus("lorem"), 0, start, characters=140).startswith(CLASSIC)
    assert say(corpus("lorem"), 0, start, titles=3).startswith("Lorem ipsum ")


@pytest.mark.parametrize("start", ["", "lorem ipsum"])
@pytest.mark.parametrize(("words", "paragraphs"), [(10, 4), (8, 2), (9, 2), (5, 4)])
def test_the_classic_opening_leaves_words_for_other_paragraphs(start, words, paragraphs):
    text = say(corpus("lorem"), 0, start, words, paragraphs)
    assert (len(text.split()), len(text.split("\n\n"))) == (words, paragraphs)


@pytest.mark.parametrize("characters", range(50, 120, 2))
def test_the_classic_opening_leaves_characters_for_other_paragraphs(characters):
    text = say(corpus("lorem"), characters=characters, paragraphs=2)
    first, _ = text.split("\n\n")
    assert first.startswith("Lorem ipsum dolor") and first.endswith((".", "?", "!"))
    assert len(text) <= characters


def test_the_full_stop_of_a_cut_classic_opening_fits_too():
    for characters in range(12, 60):
        assert len(say(corpus("lorem"), characters=characters)) <= characters


def test_a_start_anywhere_that_runs_past_a_sentence_keeps_the_length():
    model = corpus("knight")
    for first in model.sentence_starts[5:45].tolist():
        start = " ".join(model.vocabulary.spell(model.ids[first - 1 : first + 2]))
        assert len(say(model, 0, start, 8, anywhere=True).split()) == 8


def test_other_starts_do_not_get_the_classic_opening():
    assert not any(say(corpus("lorem"), seed, "Lorem").startswith(CLASSIC) for seed in range(10))


@orders
def test_a_seed_gives_the_same_text_whatever_the_model_did_before(order):
    used, fresh = corpus("knight"), corpus.__wrapped__("knight")
    others = {say(used, seed, order=order) for seed in range(5)}
    assert len(others) == 5
    assert say(used, 7, "the", 200, order=order) == say(fresh, 7, "the", 200, order=order)


@orders
def test_count(order):
    request = Request("the", 12, order=order)
    said = list(generate(corpus("knight"), request, np.random.default_rng(0), 40))
    assert [len(text.split()) for text in said] == [12] * 40
    assert len(set(said)) > 30


@orders
def test_refusals(order):
    model = learn(["one two three four"])
    with pytest.raises(LoremError, match="start alone has 3 words"):
        say(model, start="one two three", words=2, order=order)
    with pytest.raises(LoremError, match="do not fit"):
        say(model, start="one two three", words=4, paragraphs=3, order=order)
    with pytest.raises(UnknownStartError):
        say(model, start="five", order=order)
    with pytest.raises(LoremError, match="no words yet"):
        say(learn([""]), order=order)

"""What holds in every order."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from bot.errors import LoremError, UnknownStartError
from bot.markov.text.words import ends_sentence, is_unspaced
from bot.markov.writing.generate import generate
from bot.markov.writing.request import Request
from tests.markov.making import chatter, learn, texts
from tests.markov.saying import corpus, say

orders = pytest.mark.parametrize("order", [None, 1, 3])


@given(
    st.lists(texts, min_size=1, max_size=4),
    st.sampled_from([None, 1, 2]),
    st.integers(1, 70),
    st.integers(1, 5),
    st.booleans(),
    st.sampled_from([frozenset(), frozenset("b")]),
    st.integers(0, 99),
)
def test_any_model_gives_the_length_and_paragraphs_asked_for(
    passages, order, words, paragraphs, anywhere, blocked, seed
):
    # Unspaced words could not be counted again.
    spaced = [" ".join(word for word in text.split() if not is_unspaced(word)) for text in passages]
    model = learn(spaced, blocked=blocked)
    assume(model.words and paragraphs <= words)
    start = model.vocabulary[int(model.ids[model.order[seed % model.words]])]
    text = say(model, seed, start, words, paragraphs, order, anywhere)
    assert len(text.split()) == words
    assert [bool(part.strip()) for part in text.split("\n\n")] == [True] * paragraphs
    assert all(line == line.strip() for line in text.split("\n"))
    assert text.startswith(start) or (anywhere and start in text)


@orders
def test_one_word_is_enough(order):
    assert say(learn(["hello"]), words=5, order=order) == "\n".join(["hello"] * 5)


@orders
def test_prose_has_thirty_words_by_default(order):
    assert len(say(corpus("knight"), start="the", order=order).split()) == 30


@orders
def test_chat_gives_one_message_by_default(order):
    messages = [f"{message} bye" for message in chatter(2000)]
    said = [say(learn(messages), seed, "w1", order=order) for seed in range(20)]
    assert all("\n" not in text and text.endswith(" bye") for text in said)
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


def test_many_paragraphs_make_room_for_themselves():
    assert len(say(corpus("lorem"), paragraphs=3).split()) == 30
    assert len(say(corpus("lorem"), paragraphs=8).split()) == 80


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
    assert len(set(said)) > 35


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

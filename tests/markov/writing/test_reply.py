import numpy as np
from hypothesis import given

from bot.markov.writing.reply import reply_to, telling_words
from bot.markov.writing.starts import knows
from tests.markov.making import awkward_texts, chatter, learn
from tests.markov.saying import corpus

TALK = ["i like the zebra a lot", "that Zebra! ran to the shop", "the shop is open", "the end"]


def replies(model, message, support=None):
    return [reply_to(model, message, np.random.default_rng(seed), support) for seed in range(15)]


def test_it_is_one_message_around_the_rarest_known_word():
    for reply in replies(learn(TALK + chatter(300)), "the ZEBRA w1 unheard-of?"):
        assert "zebra" in reply.lower()
        assert "\n" not in reply


def test_a_learned_message_is_not_echoed():
    message = "my aunt saw the zebra near her garden gate"
    for reply in replies(learn([*TALK, message]), message, corpus("banter")):
        shared = [word for word in reply.split() if word in message.split()]
        assert len(shared) <= 0.6 * len(reply.split())
        assert "near her garden gate" not in reply


def test_mentions_and_numbers_are_no_topic():
    model = learn([*TALK, "ask @someone now", "take 42 now"])
    assert all("shop" in reply for reply in replies(model, "@someone 42 shop"))


def test_unknown_words_get_some_other_message():
    assert all(replies(learn(TALK), "qwerty uiop"))
    assert all(replies(learn(TALK), ""))


def test_silence_is_better_than_an_echo():
    assert set(replies(learn(["hello there"]), "Hello there!")) == {None}
    assert set(replies(learn([""]), "hello")) == {None}


def test_prose_answers_in_a_sentence_or_two():
    for reply in replies(corpus("knight"), "is the dragon in?"):
        assert "dragon" in reply.lower()
        assert 8 <= len(reply.split()) < 20


def test_with_support_the_topic_may_be_one_that_only_it_knows():
    said = replies(learn(TALK), "pizza anyone", corpus("banter"))
    assert all("pizza" in reply or "anyone" in reply for reply in said)


def test_telling_words_are_the_rarest_known_ones():
    model = learn(
        [
            "the cat sat",
            "the Pizza is hot",
            "is the Pizza pizza! 42",
            "@someone",
            "猫が公園へ行きました。",
        ]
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


def test_words_inside_others_count_only_when_no_whole_word_is_known():
    model = learn(["the soup is hot and the bread is hot"])
    assert telling_words(model, "qwzx...soup/bread") == ["bread", "soup"]
    assert telling_words(model, "qwzx...soup/bread the") == ["the"]

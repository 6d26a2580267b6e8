import numpy as np

from bot.markov.writing.reply import reply_to
from tests.markov.making import chatter, learn
from tests.markov.saying import corpus

TALK = ["i like the zebra a lot", "that Zebra! ran to the shop", "the shop is open", "the end"]


def replies(model, message):
    return [reply_to(model, message, np.random.default_rng(seed)) for seed in range(15)]


def test_it_is_one_message_around_the_rarest_known_word():
    for reply in replies(learn(TALK + chatter(300)), "the ZEBRA w1 unheard-of?"):
        assert "zebra" in reply.lower()
        assert "\n" not in reply


def test_a_learned_message_is_not_echoed_and_its_new_words_are_no_topic():
    message = "my aunt saw the zebra near her garden gate"
    for reply in replies(learn([*TALK, message]), message):
        assert "zebra" in reply.lower()
        assert reply not in message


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

"""From messages, `auto` never hands one back, and leans on banter while they are few."""

import pytest

from benchmarks.measures import copied_share, longest_copy
from benchmarks.texts import model_of
from bot.markov.pacing import on_checkpoint
from bot.markov.writing.generate import TooLittleError, wants_support
from tests.markov.making import learn
from tests.markov.saying import corpus, corpus_text, say

ZEBRA = "my zebra painted the old lighthouse green"


def test_banter_is_messages_and_needs_no_support():
    banter = corpus("banter")
    assert banter.is_chat
    assert banter.passages >= 3000
    assert not wants_support(banter)
    assert not wants_support(model_of(["Prose is never supported."]))
    assert wants_support(learn([ZEBRA]))


@pytest.mark.parametrize("size", [40, 300, 3000])
@pytest.mark.parametrize("words", [None, 3, 5, 30])
def test_no_run_covers_most_of_a_message(size, words):
    messages = corpus_text("banter")[:size]
    model = learn(messages)
    said = [say(model, seed, "i" * (seed % 2), words) for seed in range(20)]
    lines = [line for text in said for line in text.split("\n")]
    assert copied_share(lines, messages) == 0
    assert longest_copy(said, messages) <= 7


def test_three_hundred_messages_give_many_texts():
    model = learn(corpus_text("banter")[:300])
    assert len({say(model, seed) for seed in range(100)}) >= 80


def test_two_messages_are_joined():
    model = learn(["I like soup", "you like bread"])
    assert {say(model, seed) for seed in range(20)} == {"I like bread", "you like soup"}


def test_a_tiny_file_of_lines_keeps_to_its_own_words_if_it_can():
    model = model_of(["I like soup", "you like bread"])
    said = {say(model, seed, "I", support=corpus("banter")) for seed in range(10)}
    assert said == {"I like bread"}


@pytest.mark.parametrize("start", ["", "my", "my zebra painted the old lighthouse"])
def test_one_message_is_too_little_without_support(start):
    with pytest.raises(TooLittleError, match="too few messages"):
        say(learn([ZEBRA]), start=start)


@pytest.mark.parametrize("start", ["", "zebra", "green", "my zebra painted the old lighthouse"])
def test_one_message_is_enough_with_support(start):
    model = learn([ZEBRA])
    said = [say(model, seed, start, support=corpus("banter")) for seed in range(20)]
    assert all(text.startswith(start) and len(text.split()) > len(start.split()) for text in said)
    assert not any(text in ZEBRA or ZEBRA in text for text in said)
    assert all(set(text.split()) & set(ZEBRA.split()) for text in said)
    assert len(set(said)) > 10
    if not start:
        assert copied_share(said, [ZEBRA, *corpus_text("banter")]) == 0
        telling = {"zebra", "painted", "lighthouse", "green"}
        assert sum(not telling.isdisjoint(text.split()) for text in said) >= 10


def test_support_fades_as_the_messages_grow():
    def share_with_banter(size):
        own = corpus_text("banter")[:size]
        model, known = learn(own), set(" ".join(own).split())
        said = [say(model, seed, support=corpus("banter")) for seed in range(40)]
        return sum(not known.issuperset(text.split()) for text in said) / 40

    assert share_with_banter(1) > share_with_banter(300) > share_with_banter(1000) == 0


def test_the_other_orders_keep_to_the_messages():
    assert say(learn([ZEBRA]), order=2, support=corpus("banter")) == ZEBRA


def test_a_start_that_only_ever_ended_a_message_goes_on():
    model = learn([*corpus_text("banter")[:500], "quokka"])
    assert all(len(say(model, seed, "quokka").split()) >= 3 for seed in range(10))


@pytest.mark.parametrize("keys", [[1, 2, 3, 4, 5], [-1, -2, -3, -4, -5]])
def test_work_is_linear_in_the_length_even_on_words_of_brackets(keys):
    words = [f"{'([{' * 16}{'}' * 49}{number:03}" for number in range(90)]
    model = learn({key: " ".join(words[abs(key) :: 2] + words[:: abs(key)]) for key in keys})

    def work(length):
        steps = []
        token = on_checkpoint.set(steps.append)
        text = say(model, words=length)
        on_checkpoint.reset(token)
        assert len(text.split()) == length
        assert len(text) < 120 * length
        return len(steps)

    assert 100 < work(1500) < 4.5 * work(500)


@pytest.mark.parametrize("message", ["hi", "gg wp", ":)", "猫が好きです"])
@pytest.mark.parametrize("words", [None, 4, 30])
def test_any_first_message_is_enough_with_support(message, words):
    model = learn([message])
    said = [say(model, seed, "", words, support=corpus("banter")) for seed in range(8)]
    assert not any(message in text.split("\n") for text in said)
    assert len(set(said)) > 2


def test_no_message_is_given_back_with_just_a_word_changed():
    messages = [line for line in corpus_text("banter") if len(line.split()) >= 7][:200]
    model = learn(messages)
    for seed in range(40):
        words = say(model, seed).split()
        same = [line.split() for line in messages if len(line.split()) == len(words)]
        assert all(sum(map(str.__ne__, words, real, strict=True)) >= 2 for real in same)


@pytest.mark.parametrize("words", [None, 12, 60])
def test_a_few_messages_are_enough_at_any_length(words):
    model = learn(corpus_text("banter")[:8])
    assert all(say(model, seed, words=words) for seed in range(10))

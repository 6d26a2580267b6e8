import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.markov.index import withholding
from bot.markov.index.build import Builder
from bot.markov.index.editing import without
from bot.markov.index.model import GAP
from bot.markov.text.words import PASSAGE_END
from tests.markov.making import assert_same, learn, spelled
from tests.markov.text.secret_samples import DISGUISED, ORDINARY, SECRETS


def of_file(*passages):
    builder = Builder()
    builder.add("".join(text + PASSAGE_END for text in passages).encode(), -1)
    return builder.finish()


@pytest.mark.parametrize("secret", SECRETS + DISGUISED)
def test_a_secret_leaves_only_gaps(secret):
    for model in learn([f"it is {secret}, ok"]), of_file(f"it is “{secret}” ok"):
        assert spelled(model) == [["it", "is", *[None] * len(secret.split()), "ok"]]
        assert model.vocabulary.words() == ["", "", "is", "it", "ok"]


@pytest.mark.parametrize("text", ORDINARY)
def test_what_is_ordinary_stays(text):
    assert spelled(learn([f"it is {text} ok"])) == [f"it is {text} ok".split()]


@pytest.mark.parametrize(
    "number", ["090-1234-5678", "０９０－１２３４－５６７８", "198。51。100。23"]
)
def test_a_secret_in_text_without_spaces(number):
    words = "".join(learn([f"私の電話は{number}です。今日は天気です。"]).vocabulary.words())
    assert "天気" in words and not any(map(str.isdecimal, words))


def test_a_number_does_not_reach_into_the_next_message_or_past_a_word():
    texts = ["4111 1111", "1111 1111", "4111 1111 or 1111 1111"]
    assert spelled(learn(texts)) == [text.split() for text in texts]


def test_words_that_merely_have_digits_are_not_read(monkeypatch):
    read = []
    monkeypatch.setattr(
        withholding, "secret_words", lambda words, *_, **__: read.extend(words) or ()
    )
    learn([" ".join(f"w{number:06} x{number} 3rd" for number in range(500))])
    assert len(read) == 0


@pytest.mark.parametrize("number", ["tel415 555 0132x7", "no.0⑳ 7946 - 0958", "1。 2。 3。4"])
def test_a_number_may_start_and_stop_inside_words(number):
    assert spelled(learn([f"a1 {number} b2"])) == [["a1", *[None] * len(number.split()), "b2"]]


def test_commands_to_other_bots_are_not_spoken_from():
    texts = ["!play harbour songs", "$5 each", "m!skip", "say !play", "$wa"]
    expected = [[None] * 3, ["$5", "each"], [None], ["say", "!play"], [None]]
    assert spelled(learn(texts)) == spelled(of_file(*texts)) == expected
    assert spelled(of_file(".profile is read first")) == [[".profile", "is", "read", "first"]]


PIECES = ["a", "b", "7", "415", "555", "0132", "4111", "1111", "-", "+44", "8.8.8.8", "!play"]
messages = st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join), max_size=6)


@given(messages, messages)
def test_adding_and_removing_give_what_building_afresh_does(first, second):
    later = dict(enumerate(second, len(first) + 1))
    whole = learn(first + second)
    assert_same(learn(later, learn(first)), whole)
    assert_same(without(whole, list(later)), learn(first))


@given(messages)
def test_the_size_of_a_batch_changes_nothing(texts):
    expected = learn(texts)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(withholding, "_BATCH", 3)
        assert_same(learn(texts), expected)


@pytest.mark.parametrize("book", ["moby-dick", "ru-kapitanskaya-dochka", "ja-botchan"])
def test_a_book_loses_nothing(data, book):
    text = (data / "books" / f"{book}.txt").read_text().split("*** END")[0]
    assert GAP not in of_file(text).ids


def test_real_chat_loses_little(data):
    lines = (data / "chat" / "ubuntu-irc.jsonl").read_text().splitlines()[:20_000]
    texts = [json.loads(line)["content"] for line in lines]
    model = learn([f"so {text}" for text in texts if "/" not in text])
    assert 0 < (model.ids == GAP).sum() < model.words / 1000

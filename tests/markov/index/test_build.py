import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.markov.index import build, interning, suffixes
from bot.markov.index.build import Builder
from bot.markov.text.words import split
from tests.markov.making import assert_same, chatter, learn, naive_order, spelled, texts


@given(st.lists(texts))
def test_learns_what_split_gives(passages):
    model = learn(passages)
    expected = {key: words for key, text in enumerate(passages, 1) if (words := split(text))}
    assert dict(zip(model.keys.tolist(), spelled(model), strict=True)) == expected
    assert model.order.tolist() == naive_order(model)
    for word in range(2, len(model.vocabulary)):
        assert model.count(word) == (model.ids == word).sum()


@given(st.lists(texts, min_size=1))
def test_blocks_may_end_at_any_white_space(passages):
    builder = Builder()
    for key, text in enumerate(passages, 1):
        for block in re.split("(?<=[ \n])", text + "\x1e"):
            builder.add(block.encode(), key)
    assert_same(builder.finish(), learn(passages))


def test_small_pieces_and_crowded_tables_change_nothing(monkeypatch):
    passages = [*chatter(2000), *["same " * 20] * 50]
    expected = learn(passages)
    assert expected.order.tolist() == naive_order(expected)
    monkeypatch.setattr(build, "_PIECE_BYTES", 500)
    monkeypatch.setattr(suffixes, "_PIECE", 16)
    monkeypatch.setattr(interning, "_SLOT_BITS", (1, 3))
    assert_same(learn(passages), expected)


def test_paragraphs():
    model = learn(["\n\na b\nc\n\n\nd\n\n", "e\n\nf"])
    assert model.vocabulary.spell(model.ids[model.paragraph_starts]) == list("adef")


def test_an_open_passage_goes_on_in_the_next_block():
    builder = Builder()
    builder.add(b"a\x1eb ", [1, 2])
    builder.add(b"c\x1ed ", [2, 3])
    model = builder.finish()
    assert (spelled(model), model.keys.tolist()) == ([["a"], ["b", "c"], ["d"]], [1, 2, 3])


def test_keys_must_fit_the_passages():
    with pytest.raises(ValueError, match="keys"):
        Builder().add(b"a\x1eb\x1e", [1])


def test_overlong_words_are_counted():
    builder = Builder(longest=3)
    builder.add("яяя four a fives\x1e".encode(), 1)
    assert (builder.skipped, builder.words, builder.distinct_words) == (2, 2, 2)


@pytest.mark.parametrize("messages", [1, 200])
def test_sizes_so_far_include_the_base(messages):
    seen = chatter(2000)
    builder = Builder(learn(seen))
    for seed in range(1, 5):
        added = chatter(messages, seed, words=9000)
        builder.add("\x1e".join([*added, ""]).encode(), -seed)
        seen += added
        words = " ".join(seen).split()
        assert (builder.words, builder.distinct_words) == (len(words), len(set(words)))


def test_two_blocks_are_two_passages_unless_the_first_ends_in_white_space():
    builder = Builder()
    for block in "a b", "c ", "d\u3000", "é":
        builder.add(block.encode(), -1)
    assert spelled(builder.finish()) == [["a", "b"], ["c", "d", "é"]]


def test_a_model_of_strings():
    texts = ["a b", "", "c\x1ed"]
    assert_same(build.model_of(texts, are_messages=True), learn(["a b", "", "c d"]))
    assert build.model_of(texts).keys.tolist() == [-1, -1]
    assert build.model_of([]).words == 0


def test_nothing_gives_an_empty_model():
    model = Builder().finish()
    assert (model.words, model.distinct_words, model.passages) == (0, 0, 0)
    assert_same(learn(["", " \n\n "]), model)


@pytest.mark.parametrize("book", ["don-quixote", "ru-kapitanskaya-dochka", "ja-botchan"])
def test_real_books(data, book):
    text = (data / "books" / f"{book}.txt").read_text("utf-8-sig")
    text = text.partition("*** END")[0]  # The licence after it has an address and a phone number.
    assert spelled(learn([text])) == [split(text)]


def test_words_that_share_their_first_sixteen_bytes_stay_apart():
    words = ["a" * length + ending for length in range(14, 19) for ending in ("", "b", "é")]
    assert spelled(learn([" ".join(words * 2)])) == [words * 2]

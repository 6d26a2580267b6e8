import pytest

from bot.markov.text.blocklist import blocked_parts, holds_blocked
from bot.markov.text.words import fold, join, split
from tests.markov.making import learn, spelled


def kept(text, *blocked):
    return spelled(learn([text], blocked=frozenset(map(fold, blocked))))[0]


@pytest.mark.parametrize(
    "word",
    ["bad", "BAD!", "“Bad,”", "well-bad", "bad’s", "bad/good", "*bad*", "so_bad", "bad❤️", "猫bad"],
)
def test_caught_in_any_spelling(word):
    assert kept(f"a {word} b", "bad") == ["a", None, "b"]


@pytest.mark.parametrize(
    ("word", "blocked"),
    [("class", "ass"), ("badge", "bad"), ("badé", "bad"), ("कमी", "कम"), ("axb", "a.b"), ("a", "")],
)
def test_not_caught_inside_another_word(word, blocked):
    assert kept(word, blocked) == [word]


DISGUISES = [
    *["he)ck", "so_he”ck!", "h.e.c.k", "h-e-c-k", "he\u200dck", "he\ufe0fck", "he\u3164ck"],
    *["he\U000e0041ck", "ｈｅｃｋ", "𝐡𝐞𝐜𝐤", "𝐇𝐄)𝐂𝐊", "ⓗⓔⓒⓚ", "🅷🅴🅲🅺", "ʜᴇᴄᴋ", "heck™", "hеck"],
    *["h\u0338e\u0338c\u0338k\u0338", "hé\u0316\u0302ck", "ḧéćḱ", "ΗΕСΚ", "🇭\u200b🇪\u200b🇨\u200b🇰"],
]


@pytest.mark.parametrize("word", DISGUISES)
def test_caught_as_a_reader_sees_it(word):
    assert kept(f"a {word}", "heck") == ["a", None]
    assert kept(f"c{word}".replace("so_", ""), "heck") != [None]


@pytest.mark.parametrize(
    ("word", "blocked"),
    [("he’ll", "hell"), ("año", "ano"), ("ano", "año"), ("4:20", "420"), ("猫。犬", "猫犬")],
)
def test_another_word_is_no_disguise(word, blocked):
    assert None not in kept(word, blocked)


@pytest.mark.parametrize(("word", "stored"), [("Ёж", "ёж"), ("еж", "ёж"), ("heck", "ｈｅｃｋ")])
def test_a_stored_word_need_not_be_folded_as_today(word, stored):
    assert spelled(learn([word], blocked=frozenset([stored]))) == [[None]]


def test_a_flag_is_not_its_letters():
    assert kept("🇮🇹 it", "it") == ["🇮🇹", None]
    assert kept("🇮🇹 it", "🇮🇹") == [None, "it"]


def test_a_word_spelled_out_is_caught_but_neighbouring_words_are_not():
    blocked = frozenset(["heck"])
    assert blocked_parts(["a ", "H ", "e ", "c ", "k! ", "ok"], blocked) == {1, 2, 3, 4}
    assert not holds_blocked("he c k, h e ck, h e c kite", blocked)


def test_words_with_symbols():
    assert kept("F*CK! don’t hi🖕🏽 ok", "f*ck", "don't", "🖕") == [None, None, None, "ok"]


def test_words_that_begin_alike():
    blocked = ["a", "ab", "abcd", "abcde", "abx"]
    assert kept("a ab abc abcd abcde abcdef abx", *blocked) == [
        *(None, None, "abc", None, None, "abcdef", None)
    ]


@pytest.mark.parametrize(
    "text", ["今日は天気がいいので散歩します。", "我们一起去公园散步", "วันนี้อากาศดีมาก"]
)
def test_any_stretch_of_unspaced_text(text):
    for start in range(len(text) - 1):
        for stop in range(start + 1, len(text)):
            blocked = fold(text[start:stop])
            words = kept(text, blocked)
            assert blocked not in join(word or "|" for word in words)


def test_only_the_segments_that_spell_it_go():
    text = "今日は天気がいいので散歩します。"
    first, second, *rest = split(text)
    assert kept(text, first[-1] + second[0]) == [None, None, *rest]
    assert kept(text, first[-1] + second[0] + "猫") == [first, second, *rest]


def test_a_walk_cannot_spell_it_from_separate_passages():
    model = learn(["甲 乙", "乙 丙", "丙 乙"], blocked=frozenset(["甲乙丙"]))
    assert spelled(model) == [["甲", "乙"], ["乙", None], ["丙", "乙"]]


def test_a_blocked_word_leaves_the_vocabulary_and_the_counts():
    model = learn(["Bad dog", "bad"], blocked=frozenset(["bad"]))
    assert (model.words, model.vocabulary.words()) == (1, ["", "", "dog"])

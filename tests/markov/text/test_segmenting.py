from itertools import accumulate

import budoux
import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from bot.markov.arrays import code_points
from bot.markov.text import segmenting
from bot.markov.text.words import ends_sentence, join, split
from tests.markov.making import awkward_texts

SAMPLES = {
    "japanese": "今日は天気がいいので、猫と一緒に公園へ散歩に行きました。明日も晴れるでしょうか？",
    "simplified_chinese": "今天天气很好，我们一起去公园散步。这个问题应该怎么解决？",
    "traditional_chinese": "今天天氣很好，我們一起去公園散步。這個問題應該怎麼解決？",
    "thai": "วันนี้อากาศดีมากเราจึงไปเดินเล่นที่สวนสาธารณะ",
}


@pytest.mark.parametrize("language", SAMPLES)
def test_scores_agree_with_budoux(language):
    parser = getattr(budoux, f"load_default_{language}_parser")()
    grams = sorted(gram for weights in parser.model.values() for gram in weights)
    text = SAMPLES[language] + "".join(np.random.default_rng(0).choice(grams, 3000))
    cuts = segmenting.Scorer(parser).cuts(code_points(text))
    expected = list(accumulate(map(len, parser.parse(text))))[:-1]
    assert (np.flatnonzero(cuts[1:]) + 1).tolist() == expected


@pytest.mark.parametrize("language", SAMPLES)
def test_each_language_is_cut_by_its_own_model(language):
    parser = getattr(budoux, f"load_default_{language}_parser")()
    words = [word.strip() for word in split(SAMPLES[language])]
    assert words == parser.parse(SAMPLES[language])


@pytest.mark.parametrize(
    "text",
    [
        *SAMPLES.values(),
        "สวัสดีครับ วันนี้อากาศดีมาก ผมชอบ Python มาก",
        "สวัสดีครับ! (วันนี้) อากาศดี😀 มาก",
        "I love 寿司 so much",
        "ｗｉｄｅ ｌｅｔｔｅｒｓ",
        "我用Visual Studio Code写程序，他说：“很好。”“是吗？”",
        "今日はPythonを3時間勉強した😀楽しかった",
        "오늘 날씨가 좋아요",
        r"oh well ¯\_(ツ)_/¯ never mind",
    ],
)
def test_joining_restores_the_text(text):
    assert join(split(text)) == text


def test_wrapped_lines_join_without_a_space():
    assert (
        join(split("今日は天気が\nいいです。\n散歩します。"))
        == "今日は天気がいいです。散歩します。"
    )


def test_sentences_end_on_their_own_marks():
    assert [w for w in split("はい。そうですか？うん") if ends_sentence(w)] == [
        "はい。",
        "そうですか？",
    ]
    assert [w.strip() for w in split("สวัสดีครับ อากาศดี") if ends_sentence(w)] == ["ครับ", "ดี"]


@given(
    st.lists(
        st.sampled_from(
            [*"猫がは。我们กนำเ้ั\u3099\u200d", "👨‍👩‍👧", "🇯🇵", "1️⃣", "葛\U000e0100", "ｶﾞ", "㊗️"]
        )
    )
)
def test_no_character_is_cut(pieces):
    text = "".join(pieces)
    cuts = accumulate(len(word.strip()) for word in split(text, longest=10_000))
    assert set(cuts) <= set(accumulate(map(len, regex.findall(r"\X", text))))


def test_custom_emoji_stay_whole():
    emoji = "<:party:1200000000000000061>"
    assert emoji in split(f"今日は {emoji} 楽しい")
    assert any(emoji in word for word in split(f"今日は{emoji}楽しい"))


@given(st.lists(awkward_texts | st.sampled_from(list(SAMPLES.values()))))
def test_neighbouring_passages_change_nothing(passages):
    assert split("\x1e".join(passages)) == [word for text in passages for word in split(text)]


def test_a_run_longer_than_a_window_is_cut_alike_wherever_it_stands(monkeypatch):
    monkeypatch.setattr(segmenting, "_WINDOW", 64)
    for sample in SAMPLES.values():
        run = sample * 20
        assert join(split(run)) == run
        for before in range(1, 70):
            assert split(f"{'猫' * before} {run} 犬") == [*split("猫" * before), *split(run), "犬"]

"""`lorem next`, `matrix`, `rate` and `stats`."""

import json
from pathlib import Path

import pytest

FOX = "The quick brown fox jumps over the quick black dog."


@pytest.fixture
def ask(lorem):
    """What a command prints about the model of a text."""

    def ask(text, *words, name="text.txt"):
        Path(name).write_text(text, encoding="utf-8")
        status, out, _ = lorem(*words, "--file", name)
        assert status == 0
        return json.loads(out) if {"json", "--json"} & set(words) else out

    return ask


def test_next(ask):
    assert ask("a b a b a c", "next", "a", "--json") == [
        {"word": "b", "count": 2, "probability": 2 / 3},
        {"word": "c", "count": 1, "probability": 1 / 3},
    ]
    assert ask("a b a b a c", "next", "A") == "After a (3 times):\n 66.67%  2  b\n 33.33%  1  c\n"
    ends = ask("text\nhi there\noh hi there\n", "next", "there", "--json", name="rows.csv")
    assert ends == [{"word": None, "count": 2, "probability": 1}]
    assert ask("a b c x b d", "next", "a", "b") == "After a b (1 time):\n100.00%  1  c\n"
    wide = " ".join(f"a w{number}" for number in range(40))
    assert len(ask(wide, "next", "a", "--json")) == 40
    assert "remaining 50.00%" in ask(wide, "next", "a")


def test_matrix(lorem, ask):
    terms = json.loads(lorem("matrix", "--text", FOX, "--format", "json", "--plot", "a.png").out)
    assert " ".join(terms["tokens"]) == "the quick brown fox jumps over black dog ."
    assert (terms["matrix"][1], terms["matrix"][8]) == ([0, 0, 0.5, 0, 0, 0, 0.5, 0, 0], [0] * 9)
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert ask(FOX, "matrix", "--format", "json") == terms
    words = ask("a b", "matrix", "--tokens", "words", "--format", "csv")
    assert words == "from \\ to,a,b\na,0,1.0\nb,0,1.0\n"
    assert ask(FOX, "matrix", "--around", "fox").split()[3:6] == ["brown", "fox", "jumps"]
    assert len(json.loads(lorem("matrix", "--format", "json").out)["tokens"]) == 200


def test_rate_and_stats(ask):
    rating = ask(FOX, "rate", "the quick brown", "--json")
    headline = f"Score: {rating.pop('score'):.2f} of 1."
    assert ask(FOX, "rate", "the quick brown").startswith(headline)
    assert rating == pytest.approx(
        {"cosine": 0.15**0.5, "cosine_rows": 0.75**0.5, "known_pairs": 1, "longest_copy": 2}
    )
    assert "resemblance, not quality" in ask(FOX, "rate", "the", "quick", "brown")
    assert ask(FOX, "stats", "--json") == {"words": 10, "distinct_words": 9, "passages": 1}
    assert ask(FOX, "stats").split()[:2] == ["words", "10"]


def test_a_thai_word_is_one_token_with_or_without_a_space_after_it(ask):
    text = "ผมชอบแมว ผมชอบแมวมาก"
    assert ask(text, "next", "ชอบ", "--json") == [{"word": "แมว", "count": 2, "probability": 1}]
    assert {cell["word"] for cell in ask(text, "next", "แมว", "--json")} == {"ผม", "มาก"}
    assert ask(text, "matrix", "--tokens", "words", "--format", "json") == {
        "tokens": ["ผม", "ชอบ", "แมว", "มาก"],
        "matrix": [[0, 1, 0, 0], [0, 0, 1, 0], [0.5, 0, 0, 0.5], [0, 0, 0, 1]],
    }
    assert ask(text, "rate", "ชอบแมว ผมชอบ", "--json")["longest_copy"] == 4


def test_the_beginning_of_a_segment_means_the_commonest_one(ask):
    assert ask("猫は寝ています。" + "猫が走ります。" * 2, "next", "猫").startswith("After 猫が (2")
    assert ask("猫が寝ています。" + "猫は走ります。" * 2, "next", "猫").startswith("After 猫は (2")

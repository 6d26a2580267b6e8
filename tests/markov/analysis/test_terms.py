import gc
import weakref

import pytest
from hypothesis import given

from bot.markov.analysis import terms
from bot.markov.analysis.matrix import text_matrix
from bot.markov.analysis.terms import NO_TERM, TermCounts, split_terms
from tests.markov import naive_matrix as naive
from tests.markov.naive_matrix import model_of


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("3.14", "3 . 14"),
        ("Well-known", "well - known"),
        ("...", ". . ."),
        ("Don't", "don't"),
        ("rock’n’roll", "rock’n’roll"),
        ("'tis", "' tis"),
        ("dogs'", "dogs ' "),
        ("_very_", "_ very _"),
        ("$x$", "$ x $"),
        ("«Привет!»", "« привет ! »"),
        ("ΟΔΟΣ", "οδος"),
        ("Straße", "straße"),
        ("हिन्दी।", "हिन्दी ।"),
        ("می\u200cروم", "می\u200cروم"),
        ("「猫が。」", "「 猫が 。 」"),
        ("hi👨‍👩‍👧👍🏽🇳🇴🇸🇪❤️", "hi 👨‍👩‍👧 👍🏽 🇳🇴 🇸🇪 ❤️"),
        ("<:party:123>!", "<:party:123> !"),
    ],
)
def test_split_terms(word, expected):
    assert split_terms(word) == expected.split()


def test_the_space_that_ends_a_thai_phrase_is_no_term():
    assert "".join(text_matrix("สวัสดี ขอบคุณ").tokens) == "สวัสดีขอบคุณ"


@given(naive.passages)
def test_counts_hold_across_the_edges_of_blocks(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(terms, "VOCABULARY_BLOCK", 2)
        patch.setattr(terms, "TEXT_BLOCK", 3)
        counts = TermCounts(model_of(*texts))
    numbers = range(1, len(counts.occurrences))
    seen = [(counts.name(term), counts.occurrences[term]) for term in numbers]
    assert seen == list(naive.occurrences(texts, "terms").items())
    expected = naive.counts(texts, "terms")
    for term in numbers:
        row = {counts.name(v): n for v, n in zip(*counts.followers(term), strict=True)}
        assert row == expected[counts.name(term)]


def test_terms_with_equal_hashes_are_told_apart(monkeypatch):
    monkeypatch.setattr(terms, "HASH_MASK", 0)
    assert TermCounts(model_of("a b c")).find(["c", "x", "a"]).tolist() == [3, NO_TERM, 1]


def test_the_table_counts_towards_the_models_size():
    model = model_of(" ".join(f"w{n}" for n in range(1000)))
    before = model.nbytes
    model.derived(TermCounts)
    assert model.nbytes - before > 30 * 1000


def test_the_table_does_not_keep_its_model_alive():
    model = model_of("a b c")
    model.derived(TermCounts)
    reference = weakref.ref(model)
    gc.disable()
    try:
        del model
        assert reference() is None
    finally:
        gc.enable()

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.markov.analysis import longest_copy as module
from bot.markov.analysis.longest_copy import RunHashes, longest_copy
from bot.markov.index import build
from tests.markov import naive_matrix as naive
from tests.markov.naive_matrix import model_of

words = st.sampled_from(["a"] * 8 + ["b", "b", naive.BLOCKED])
repetitive = st.lists(words, min_size=15, max_size=60).map(" ".join)


def passage(text):
    return build.model_of([text])


@given(st.lists(repetitive, min_size=1, max_size=8), repetitive)
def test_copies_are_found_across_the_edges_of_stretches(texts, text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bot.markov.analysis.longest_copy.STRETCH", 1)
        assert longest_copy(model_of(*texts), passage(text)) == naive.longest_copy(texts, text)


def test_a_copy_stands_in_one_passage():
    assert longest_copy(model_of("a b", "c d e", "f"), passage("a b c d e f")) == (3, 2)


def test_a_copy_may_be_far_longer_than_the_index_is_deep():
    model = model_of(*["a " * 999] * 100, "a " * 1500, "a " * 999)
    assert longest_copy(model, passage("a " * 3000)) == (1500, 101)


def test_runs_with_equal_hashes_are_not_copies():
    # A Thue-Morse sequence and its complement collide under any polynomial hash modulo 2^64.
    text, source = (" ".join(pair[n.bit_count() % 2] for n in range(1024)) for pair in ("ab", "ba"))
    assert longest_copy(model_of(source), passage(text)) == (512, 1)


def test_only_the_stretch_that_holds_a_long_copy_is_scanned(monkeypatch):
    model, hashed = model_of(" ".join(f"w{n}" for n in range(200_000))), []
    monkeypatch.setattr(module, "RunHashes", lambda *given: hashed.append(1) or RunHashes(*given))
    assert longest_copy(model, passage("w5 w6 w7 w9")) == (3, 1)
    assert not hashed
    assert longest_copy(model, passage(" ".join(f"w{n}" for n in range(99, 120)))) == (21, 1)
    assert len(hashed) == 2  # The text, and one stretch.

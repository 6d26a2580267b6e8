import random
from pathlib import Path

import pytest
from hypothesis import given

from bot.errors import LoremError
from bot.markov.analysis.rating import rate
from tests.markov import naive_matrix as naive
from tests.markov.naive_matrix import model_of

FOX = "The quick brown fox jumps over the quick black dog."


def test_a_text_is_just_like_itself():
    rating = rate(model_of(FOX), FOX)
    assert [figure.shown for figure in rating.figures] == ["100%", "1.000", "1.000", "10 words"]
    assert list(rating.as_dict()) == ["score", *(figure.name for figure in rating.figures)]
    assert rating.score > 0.6


def test_a_worked_example():
    # The product is 1 + 0.5. Squared norms: 2 for the text, 7.5 for the model, 1.5 for two rows.
    rating = rate(model_of(FOX), "the quick brown")
    assert rating.cosine == pytest.approx(1.5 / (2 * 7.5) ** 0.5)
    assert rating.cosine_rows == pytest.approx(1.5 / (2 * 1.5) ** 0.5)
    assert (rating.known_pairs, rating.longest_copy) == (1, 2)


@pytest.mark.parametrize("source", [FOX, "word", ""])
def test_a_text_that_shares_no_row_scores_zero(source):
    rating = rate(model_of(source), "lorem ipsum dolor sit amet sed do")
    assert rating.as_dict() == pytest.approx(dict.fromkeys(rating.as_dict(), 0), abs=0.001)
    assert rating.copy_key is None
    assert "hardly at all" in rating.verdict


@pytest.mark.parametrize("text", ["", "  ", "fox"])
def test_a_text_with_no_pair_is_refused(text):
    with pytest.raises(LoremError, match="two words"):
        rate(model_of(FOX), text)


def test_a_word_and_its_mark_are_a_pair():
    assert rate(model_of(FOX), "dog.").cosine_rows == 1


@given(naive.passages, naive.passage.map("a {}".format))
def test_a_rating_equals_its_definition(texts, text):
    text = text.replace(naive.BLOCKED, "unknown")
    ours, theirs = naive.chances([text], "terms"), naive.chances(texts, "terms")
    rows = {u for u, _ in ours}
    their_rows = {pair: chance for pair, chance in theirs.items() if pair[0] in rows}
    rating = rate(model_of(*texts), text)
    assert 0 <= rating.score < 1
    assert rating.cosine == pytest.approx(naive.cosine(ours, theirs))
    assert rating.cosine_rows == pytest.approx(naive.cosine(ours, their_rows))
    assert rating.known_pairs == len(ours.keys() & theirs.keys()) / len(ours)
    assert (rating.longest_copy, rating.copy_key) == naive.longest_copy(texts, text)


def test_unseen_text_outranks_its_shuffle_another_text_and_two_common_words():
    corpora, rng = Path(__file__).parents[3] / "corpora", random.Random(0)
    knight, office = (
        (corpora / f"{name}.txt").read_text().split() for name in ("knight", "office")
    )
    cut = len(knight) * 9 // 10
    model, wins = model_of(" ".join(knight[:cut])), [0] * 4
    for _ in range(40):
        real = knight[rng.randrange(cut, len(knight) - 30) :][:30]
        other = office[rng.randrange(len(office) - 30) :][:30]
        rivals = rng.sample(real, 30), other, ["said", "the"], ["of the of the banana in the"]
        score, *others = (rate(model, " ".join(words)).score for words in (real, *rivals))
        wins = [won + (score > rival) for won, rival in zip(wins, others, strict=True)]
    assert min(wins) >= 36


def test_repeating_a_pair_does_not_make_a_text_longer():
    rating = rate(model_of(FOX), "the quick " * 50)
    assert rating.score <= 0.2
    assert "too short" in rating.verdict


@pytest.mark.parametrize(("article", "is_english"), [("the", True), ("der", False)])
def test_only_in_english_does_a_generally_rare_word_tell_more(article, is_english):
    filler = " ".join(f"{article} word{number}" for number in range(1000))
    model = model_of(f"{filler} {article} which {article} whelk")
    rare, common = (rate(model, f"{article} {word}").score for word in ("whelk", "which"))
    assert rare > common if is_english else rare == common


def test_the_first_term_counts_too():
    # Nothing follows the full stop in the source, so only its own evidence can tell the two apart.
    model = model_of(FOX)
    known, unknown = (rate(model, f"{mark} over the quick dog").score for mark in ".!")
    assert known > unknown

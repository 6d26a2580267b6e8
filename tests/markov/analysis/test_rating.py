import pytest
from hypothesis import given

from bot.errors import LoremError
from bot.markov.analysis.rating import Rating, rate
from tests.markov import naive_matrix as naive
from tests.markov.naive_matrix import model_of

FOX = "The quick brown fox jumps over the quick black dog."


def test_a_text_is_just_like_itself():
    assert rate(model_of(FOX), FOX) == Rating(1, 1, 1, 10, 1)


def test_a_worked_example():
    # The product is 1 + 0.5. Squared norms: 2 for the text, 7.5 for the model, 1.5 for two rows.
    rating = rate(model_of(FOX), "the quick brown")
    assert rating.cosine == pytest.approx(1.5 / (2 * 7.5) ** 0.5)
    assert rating.cosine_rows == pytest.approx(1.5 / (2 * 1.5) ** 0.5)
    assert (rating.known_pairs, rating.longest_copy) == (1, 2)


@pytest.mark.parametrize("source", [FOX, "word", ""])
def test_a_text_that_shares_no_row_scores_zero(source):
    assert rate(model_of(source), "lorem ipsum") == Rating(0, 0, 0, 0, None)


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
    assert rating.cosine == pytest.approx(naive.cosine(ours, theirs))
    assert rating.cosine_rows == pytest.approx(naive.cosine(ours, their_rows))
    assert rating.known_pairs == len(ours.keys() & theirs.keys()) / len(ours)
    assert (rating.longest_copy, rating.copy_key) == naive.longest_copy(texts, text)

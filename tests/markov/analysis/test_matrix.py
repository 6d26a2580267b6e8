import csv
import json
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import LoremError, UnknownStartError
from bot.markov.analysis.matrix import Row, model_matrix, next_words, text_matrix
from tests.markov import naive_matrix as naive
from tests.markov.naive_matrix import model_of

FOX = "The quick brown fox jumps over the quick black dog."
conventions = st.sampled_from(["words", "terms"])


def cells(matrix):
    """The cells that are not zero, with None for the end column."""
    columns = [*matrix.tokens, None]
    places = zip(*matrix.probabilities.nonzero(), strict=True)
    return {(matrix.tokens[u], columns[v]): matrix.probabilities[u, v] for u, v in places}


def within(chances, tokens):
    return {(u, v): p for (u, v), p in chances.items() if u in tokens and v in (*tokens, None)}


def test_the_fox_as_terms():
    matrix = text_matrix(FOX, "terms")
    assert " ".join(matrix.columns) == "the quick brown fox jumps over black dog ."
    certain = [
        "the quick",
        "brown fox",
        "fox jumps",
        "jumps over",
        "over the",
        "black dog",
        "dog .",
    ]
    halves = {("quick", "brown"): 0.5, ("quick", "black"): 0.5}
    assert cells(matrix) == halves | {tuple(pair.split()): 1 for pair in certain}


def test_the_fox_as_words():
    matrix = text_matrix(FOX, "words")
    assert " ".join(matrix.columns) == "The quick brown fox jumps over the black dog."
    assert cells(matrix)["dog.", "dog."] == 1
    assert matrix.probabilities.sum(axis=1).tolist() == [1] * 9


@pytest.mark.parametrize(("convention", "last_row"), [("words", [0, 0, 1]), ("terms", [0, 0, 0])])
def test_ababac(convention, last_row):
    content = json.loads(text_matrix("a b a b a c", convention).to_json())
    rows = [[0, 2 / 3, 1 / 3], [1, 0, 0], last_row]
    assert content == {"tokens": ["a", "b", "c"], "matrix": rows}


def test_the_ends_of_several_passages_form_a_column_with_no_row():
    content = json.loads(model_matrix(model_of("a b", "b a", "a"), "words").to_json())
    rows = [[0, 1 / 3, 2 / 3], [0.5, 0, 0.5]]
    assert content == {"tokens": ["a", "b", "⟨end⟩"], "matrix": rows}


@given(naive.passages, conventions)
def test_a_matrix_equals_a_naive_count(texts, convention):
    matrix = model_matrix(model_of(*texts), convention)
    assert matrix.tokens == list(naive.occurrences(texts, convention))
    assert matrix.total_tokens == len(matrix.tokens)
    assert cells(matrix) == naive.chances(texts, convention)


@given(naive.passages, conventions, st.integers(1, 6))
def test_an_excerpt_has_the_commonest_tokens_and_true_chances(texts, convention, size):
    model, seen = model_of(*texts), naive.occurrences(texts, convention)
    commonest = dict(seen.most_common(size))
    for matrix in (
        model_matrix(model, convention, size),
        model_matrix(model, convention).excerpt(size),
    ):
        assert matrix.tokens == [token for token in seen if token in commonest]
        assert matrix.total_tokens == len(seen)
        assert cells(matrix) == within(naive.chances(texts, convention), commonest)


@given(naive.passages, conventions, st.integers(1, 6), st.data())
def test_around_shows_the_commonest_neighbours(texts, convention, size, data):
    seen, rows = list(naive.occurrences(texts, convention)), naive.counts(texts, convention)
    centre = data.draw(st.sampled_from(seen))
    nearness = {token: rows[centre][token] + rows[token][centre] for token in seen}
    neighbours = sorted(
        (t for t in seen if nearness[t] and t != centre), key=lambda t: -nearness[t]
    )
    shown = [centre, *neighbours][:size]
    matrix = model_matrix(model_of(*texts), convention, size, centre)
    assert (matrix.tokens, matrix.around) == ([t for t in seen if t in shown], centre)
    assert cells(matrix) == within(naive.chances(texts, convention), shown)


@pytest.mark.parametrize(
    ("convention", "typed", "meant"),
    [
        ("words", "men", "Men,"),
        ("words", "don't", "don’t"),
        ("words", "all men", "All Men,"),
        ("terms", "MEN", "men"),
        ("terms", "men!", "men"),
        ("terms", "don't", "don’t"),
        ("terms", ",", ","),
        ("terms", "known", "known"),
        ("terms", "well-known", "well known"),
    ],
)
def test_around_matches_like_a_start(convention, typed, meant):
    assert text_matrix("All Men, well-known or not, don’t", convention, 9, typed).around == meant


@pytest.mark.parametrize("convention", ["words", "terms"])
@pytest.mark.parametrize("word", ["zebra", naive.BLOCKED])
def test_around_an_unknown_word(convention, word):
    with pytest.raises(UnknownStartError):
        model_matrix(model_of("a bad b"), convention, around=word)


def test_blocked_words_of_a_text_are_not_shown():
    assert text_matrix("a Bad, b", blocked=frozenset(["bad"])).tokens == ["a", "b"]


@pytest.mark.parametrize("text", ["", " \n"])
def test_a_text_without_words_is_refused(text):
    with pytest.raises(LoremError, match="no words"):
        text_matrix(text)


@given(naive.passages)
def test_next_words_is_a_row_of_the_words_matrix(texts):
    model, rows = model_of(*texts), naive.counts(texts, "words")
    for word in naive.occurrences(texts, "words"):
        row = next_words(model, word)
        assert (row.word, row.total, dict(row.followers)) == (word, rows[word].total(), rows[word])
        assert row.followers == sorted(row.followers, key=lambda follower: -follower[1])


@given(naive.passages, st.integers(2, 4))
def test_next_words_follow_a_context_of_several(texts, size):
    model, rows = model_of(*texts), defaultdict(Counter)
    for text in texts:
        words = [*text.split(), None]
        for at in range(size, len(words)):
            if naive.BLOCKED not in words[at - size : at + 1]:
                rows[" ".join(words[at - size : at])][words[at]] += 1
    for context, expected in rows.items():
        row = next_words(model, context)
        assert (row.word, row.total, dict(row.followers)) == (context, expected.total(), expected)


def test_a_limit_keeps_the_total_of_the_whole_row():
    assert next_words(model_of("A b A b A c"), "a", limit=1) == Row("A", 3, [("b", 2)])


def test_next_words_takes_the_commonest_spelling_of_an_inexact_word():
    model = model_of("Men, a men. b MEN! c men. d Men? e")
    assert next_words(model, "men").word == "men."


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ("zebra", UnknownStartError),
        ("b a", UnknownStartError),
        ("a " * 5, LoremError),
        (" ", LoremError),
    ],
)
def test_next_words_needs_up_to_four_known_words(typed, error):
    with pytest.raises(error):
        next_words(model_of("a a a a a b"), typed)


def test_csv_holds_the_exact_matrix():
    matrix = model_matrix(model_of('a "b," a a a', "a"), "words")
    header, *rows = csv.reader(matrix.to_csv().splitlines())
    assert header[1:] == ["a", '"b,"', "⟨end⟩"]
    assert [row[0] for row in rows] == matrix.tokens
    assert np.array_equal(np.array([row[1:] for row in rows], float), matrix.probabilities)


@pytest.mark.parametrize("delimiter", [",", ";"])
@pytest.mark.parametrize("convention", ["words", "terms"])
def test_no_csv_cell_is_a_formula(convention, delimiter):
    sheet = text_matrix('=1+1 +A1 -2 @SUM(A1) x,=1 x;=1; x;"=1" ＝1', convention).to_csv()
    starts = {
        cell[:1] for row in csv.reader(sheet.splitlines(), delimiter=delimiter) for cell in row
    }
    assert "'" in starts
    assert not starts & set("=+-@＝")


def test_the_table_aligns_wide_characters():
    assert text_matrix("a 猫 a a a b", "terms").to_table().splitlines() == [
        "from \\ to    a    猫     b",
        "        a  0.5  0.25  0.25",
        "       猫    1     0     0",
        "        b    0     0     0",
    ]


def test_extent():
    matrices = text_matrix(FOX), text_matrix(FOX, "words", 3), text_matrix("a")
    assert [matrix.extent for matrix in matrices] == ["9 terms", "3 of 9 words", "1 term"]

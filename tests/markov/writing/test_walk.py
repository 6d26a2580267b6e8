from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from bot.markov.index.model import END, FIRST_WORD, GAP
from bot.markov.writing.walk import walk
from tests.markov.making import chatter, ids_of, learn, texts

ALONE_AND_IN_BULK = pytest.mark.parametrize("count", [1, 40])


def walks(model, start, length, order, count, total=200, **options):
    rng, start = np.random.default_rng(1), ids_of(model, start)
    batches = (
        walk(model, start, length, order, rng, count=count, **options)
        for _ in range(total // count)
    )
    return [text for batch in batches for text in batch]


def followers(passages, order):
    """How often each word follows each context, which is shorter at a passage's start."""
    counts = defaultdict(Counter)
    for words in passages:
        for index in range(1, len(words)):
            counts[tuple(words[max(index - order, 0) : index])][words[index]] += 1
    return counts


@ALONE_AND_IN_BULK
@pytest.mark.parametrize("blocked", [frozenset(), frozenset(["w3"])])
@pytest.mark.parametrize("order", [1, 2, 3])
def test_words_are_drawn_by_their_counts(order, count, blocked):
    model = learn(chatter(300, words=4), blocked=blocked)
    ids = model.ids.tolist()
    drawn = followers(
        [
            [*passage, END] if number else passage
            for text in walks(model, "", 100, order, count, total=400)
            for number, passage in enumerate(reversed(passages_of(text)))
        ],
        order,
    )
    statistic = freedom = 0
    for context, seen in drawn.items():
        size = len(context)
        counts = Counter(
            ids[p + size] for p in range(len(ids)) if tuple(ids[p : p + size]) == context
        )
        del counts[GAP]
        if counts:
            assert set(seen) <= set(counts)
            expected = {word: seen.total() * n / counts.total() for word, n in counts.items()}
            statistic += sum((seen[word] - n) ** 2 / n for word, n in expected.items())
            freedom += len(counts) - 1
    # Pearson's chi-squared, within four standard deviations of its mean.
    assert freedom >= 9
    assert statistic < freedom + 4 * (2 * freedom) ** 0.5


def passages_of(text):
    passages = [[]]
    for word in text:
        if word == END:
            passages.append([])
        else:
            passages[-1].append(word)
    return passages


@ALONE_AND_IN_BULK
@given(st.lists(texts, min_size=1), st.integers(1, 40), st.integers(1, 4), st.booleans(), st.data())
def test_length_is_exact(count, passages, length, order, anywhere, data):
    model = learn(passages, blocked=frozenset(["b"]))
    assume(model.words)
    start = data.draw(st.lists(st.integers(FIRST_WORD, len(model.vocabulary) - 1), max_size=1))
    result = walk(
        model, start, length, order, np.random.default_rng(0), count=count, anywhere=anywhere
    )
    assert len(result) == count
    for text in result:
        assert sum(word >= FIRST_WORD for word in text) == length
        assert GAP not in text
        assert all(passages_of(text))
        assert set(start) <= set(text if anywhere else text[:1])


@ALONE_AND_IN_BULK
@pytest.mark.parametrize("order", [1, 4])
@pytest.mark.parametrize("passage", ["hi", "bad hi bad"])
def test_a_model_of_one_word(passage, order, count):
    model = learn([passage], blocked=frozenset(["bad"]))
    assert set(model.vocabulary.render(walks(model, "", 3, order, count))) == {"hi\nhi\nhi"}


@ALONE_AND_IN_BULK
def test_after_an_end_comes_a_passage_or_paragraph_start(count):
    model = learn(["One. Two\n\nThree end", "Four five"])
    assert set(model.vocabulary.render(walks(model, "end", 2, 2, count))) == {
        *("end\nOne.", "end\nThree", "end\nFour")
    }


@ALONE_AND_IN_BULK
def test_a_shorter_context_is_used_only_where_the_longer_leads_nowhere(count):
    model = learn(["a x one", "b x two", "c x bad"], blocked=frozenset(["bad"]))

    def after(start):
        return {model.vocabulary[text[-1]] for text in walks(model, start, 3, 2, count)}

    assert after("a x") == {"one"}
    assert after("c x") == after("two x") == {"one", "two"}


def test_anywhere_grows_both_ways():
    model = learn(["a b c d e f g"])
    result = model.vocabulary.render(walks(model, "c d", 4, 2, 1, anywhere=True))
    assert set(result) == {"a b c d", "b c d e", "c d e f"}


@ALONE_AND_IN_BULK
def test_a_seed_gives_the_same_text(count):
    model = learn(chatter(100))
    assert walks(model, "", 20, 2, count) == walks(model, "", 20, 2, count)


def test_a_walk_needs_words_and_room():
    with pytest.raises(ValueError, match="needs"):
        walks(learn([]), "", 3, 1, 1)
    with pytest.raises(ValueError, match="needs"):
        walks(learn(["a b"]), "a b", 1, 1, 1)

import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.markov.index.build import Builder
from bot.markov.index.model import DEPTH, END
from bot.markov.index.packing import pack, unpack
from tests.markov.making import assert_same, ids_of, learn, repetitive_texts


@given(st.lists(repetitive_texts), st.lists(st.sampled_from("aaaab"), min_size=1, max_size=DEPTH))
def test_span_holds_every_occurrence(passages, words):
    model = learn([*passages, "a b"])
    context, ids = ids_of(model, " ".join(words)), model.ids.tolist()
    for wanted in (context, [*context[: DEPTH - 1], END]):
        found = sorted(model.order[slice(*model.span(wanted))].tolist())
        assert found == [p for p in range(len(ids)) if ids[p : p + len(wanted)] == wanted]


def test_no_span_runs_across_passages():
    model = learn(["a", "b"])
    a, b = ids_of(model, "a b")
    for context in ([a, b], [a, END, b], [END], [END, b]):
        start, stop = model.span(context)
        assert start == stop
    with pytest.raises(ValueError, match="deep"):
        model.span([a] * (DEPTH + 1))


def test_counts_and_keys():
    model = learn({7: "a b a", 8: "", -2: "c"})
    assert (model.words, model.distinct_words, model.passages) == (4, 3, 2)
    assert [model.key_at(position) for position in (1, 3, 5)] == [7, 7, -2]


def test_sentence_starts():
    model = learn(
        ["Title\n\nAsk Mr. Bean. Now! bad luck", "bad dog", "hi"], blocked=frozenset(["bad"])
    )
    assert model.vocabulary.spell(model.ids[model.sentence_starts]) == [
        "Title",
        "Ask",
        "Now!",
        "hi",
    ]


@pytest.mark.parametrize(
    ("block", "keys", "chat"),
    [
        ("one message\x1e", 1, True),
        ("a short tale\x1e", -1, False),
        ("a short tale\x1eand another\x1e", [-1, -2], False),
        ("a row\x1eanother row\x1e", -1, True),
        (("word " * 500 + "\x1e") * 2, -1, False),
        ("a tale of six whole words\x1ehi\x1e", [-1, 1], False),
        ("", 1, False),
    ],
)
def test_is_chat(block, keys, chat):
    builder = Builder()
    builder.add(block.encode(), keys)
    assert builder.finish().is_chat is chat


def test_derived_tables_are_made_once_and_weighed_but_not_pickled():
    def table(model):
        return np.zeros(10_000, np.uint8)

    model = learn(["a b"])
    bare = model.nbytes
    assert model.derived(table) is model.derived(table)
    assert model.nbytes >= bare + 10_000
    copy = pickle.loads(pickle.dumps(model, 5))
    assert_same(copy, model)
    assert copy.nbytes == bare


@pytest.mark.parametrize("stored", [False, True])
def test_nbytes_of_a_tiny_model_is_near_what_it_holds(stored):
    def make():
        model = learn(["hello there, my friend", "good morning"])
        model = unpack(pack(model)) if stored else model
        assert model.is_chat and len(model.sentence_starts)
        return model

    for _ in range(50):
        make()
    tracemalloc.start()
    models = [make() for _ in range(100)]
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held <= sum(model.nbytes for model in models) < 2 * held

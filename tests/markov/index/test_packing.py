import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.markov.index import packing
from bot.markov.index.build import model_of
from bot.markov.index.editing import censored, without
from bot.markov.index.likeness import likeness_of
from bot.markov.index.packing import pack, unpack
from tests.markov.making import assert_same, chatter, learn, texts


@given(st.lists(texts))
def test_round_trip(passages):
    model = learn(passages)
    assert_same(unpack(bytes(pack(model))), model)


def test_a_large_model_is_stored_with_its_likeness(monkeypatch):
    model = learn(chatter(500))
    assert not unpack(pack(model)).derivations
    monkeypatch.setattr(packing, "WITH_LIKENESS", model.words)
    loaded = unpack(pack(model))
    assert loaded.derivations == [likeness_of]
    for name, table in vars(likeness_of(model)).items():
        np.testing.assert_array_equal(vars(loaded.derived(likeness_of))[name], table, strict=True)


def test_nothing_is_copied():
    data = pack(learn(["a b"]))
    assert np.shares_memory(unpack(data).order, np.frombuffer(data, np.uint8))


def test_any_changed_byte_or_length_is_noticed():
    data = pack(learn(["a b", "c"]))
    for index in range(len(data)):
        changed = data.copy()
        changed[index] ^= 1 << index % 8
        for damaged in (changed, data[:index], data + bytes(index + 1)):
            with pytest.raises(ValueError, match="stored model"):
                unpack(damaged)


def test_swapped_pages_are_noticed():
    data = pack(learn(chatter(500)))
    data[4096:8192], data[8192:12288] = data[8192:12288], data[4096:8192]
    with pytest.raises(ValueError, match="damaged"):
        unpack(data)


def test_another_version_is_refused(monkeypatch):
    data = pack(learn(["a"]))
    monkeypatch.setattr(packing, "VERSION", packing.VERSION + 1)
    with pytest.raises(ValueError, match="version"):
        unpack(data)


@pytest.mark.parametrize(
    "edit", [lambda model: without(model, [1]), lambda model: censored(model, frozenset("b"))]
)
def test_an_edited_model_does_not_keep_the_stored_bytes_in_memory(edit):
    data = np.frombuffer(pack(model_of(["a b", "a b", "c"], are_messages=True)), np.uint8).copy()
    edited, held = edit(unpack(data.data)), weakref.ref(data)
    del data
    assert held() is None and edited.words < 5

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.markov.index import sorting
from bot.markov.index.build import Builder
from bot.markov.index.editing import without
from bot.markov.index.packing import pack, unpack
from tests.markov.making import assert_same, chatter, learn, naive_order, texts

# Large enough for small changes to be merged into it.
BACKGROUND = dict(enumerate([*chatter(900), *["a " * 12] * 3], 1))

changes = st.one_of(
    st.lists(texts, max_size=3),
    st.sets(st.integers(1, 12) | st.integers(895, 915), max_size=5),
    st.sampled_from(["a", "b", "w1", "w77", "天気", "は天", "😀", "absent"]),
)


@pytest.mark.parametrize("large", [False, True])
@given(st.lists(changes, max_size=5))
def test_any_changes_give_the_model_of_what_remains(large, changes):
    passages, blocked = BACKGROUND if large else {}, frozenset()
    next_key = len(passages) + 1
    model = learn(passages)
    for change in changes:
        if isinstance(change, list):
            added = dict(enumerate(change, next_key))
            passages, next_key = passages | added, next_key + len(added)
            model = learn(added, model, blocked=blocked)
        elif isinstance(change, set):
            passages = {key: text for key, text in passages.items() if key not in change}
            model = without(model, change)
        elif not {"天気", "は天"} <= blocked | {change}:  # A gap would hide half of the other.
            blocked |= {change}
            model = Builder(model, blocked=blocked).finish()
        assert_same(model, learn(passages, blocked=blocked))
    assert model.order.tolist() == naive_order(model)


def test_ids_widen_and_narrow_with_the_vocabulary():
    passages = {1: " ".join(f"w{number}" for number in range(65_533)), 2: "w1 z1 z2 w3"}
    narrow, wide = learn({1: passages[1]}), learn(passages)
    assert (narrow.ids.itemsize, wide.ids.itemsize) == (2, 4)
    assert narrow.count(narrow.ids.max()) == 1
    assert_same(learn({2: passages[2]}, narrow), wide)
    assert_same(without(wide, [2]), narrow)
    assert_same(unpack(pack(wide)), wide)
    blocked = frozenset(["z1", "z2"])
    assert_same(Builder(wide, blocked=blocked).finish(), learn(passages, blocked=blocked))


def test_a_source_goes_with_all_its_passages():
    builder = Builder(learn(["keep this"]))
    builder.add(b"secret one\x1esecret this\x1e", -5)
    model = without(learn({2: "and that"}, builder.finish()), [-5])
    assert_same(model, learn(["keep this", "and that"]))
    assert b"secret" not in pack(model)


def test_removing_many_scattered_passages():
    remaining = {key: text for key, text in BACKGROUND.items() if key % 3}
    assert_same(without(learn(BACKGROUND), range(0, 1000, 3)), learn(remaining))
    assert_same(without(learn(BACKGROUND), BACKGROUND), learn([]))


def test_many_new_positions_are_merged_in_strides(monkeypatch):
    monkeypatch.setattr(sorting, "_STRIDE", 2)
    added = dict(enumerate([*chatter(40), "a " * 12], 2000))
    assert_same(learn(added, learn(BACKGROUND)), learn(BACKGROUND | added))


def test_changes_leave_the_old_model_as_it_was():
    stored = pack(learn(BACKGROUND))
    model = unpack(bytearray(stored))
    without(model, [1, 500])
    learn({1000: "new w1"}, model, blocked=frozenset(["w77"]))
    assert pack(model) == stored


def test_a_word_learned_while_unblocked_can_be_blocked_again():
    blocked = frozenset(["bad"])
    model = learn({2: "bad"}, learn(["good"], blocked=blocked))
    assert Builder(model, blocked=blocked).finish().vocabulary.find("bad") is None

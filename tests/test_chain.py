"""The Python interface."""

import doctest
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from bot import Chain, LoremError, UnknownStartError
from bot.markov.index.editing import censored

MESSAGES = ["my walrus likes the rain", "the rain is a zebra thing", "a zebra ate my pizza today"]


@pytest.fixture(autouse=True)
def _no_settings(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("LOREM_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("LOREM_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


def test_the_examples_in_the_manual():
    page = Path(__file__).parents[1] / "docs" / "python.md"
    failed, tried = doctest.testfile(
        str(page), module_relative=False, encoding="utf-8", optionflags=doctest.ELLIPSIS
    )
    assert tried and not failed


def test_it_imports_neither_discord_nor_sqlite():
    program = """if True:
        import sys, bot
        assert "numpy" not in sys.modules
        chain = bot.Chain.from_corpus() + bot.Chain.from_text("a b")
        chain.explain(chain.say()), chain.next("a"), chain.rate("a b"), chain.matrix()
        print(*sys.modules)"""
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "bot.chain" in modules
    assert not {"discord", "aiohttp", "sqlite3", "sqlcipher3", "aiosqlite"} & set(modules)


def test_a_sum_is_the_chain_of_both(tmp_path):
    texts = "The zebra grazes.", "The yak sleeps. The zebra runs."
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.txt").write_text(text)
    both = Chain.from_files(tmp_path / "0.txt", str(tmp_path / "1.txt"))
    added = pickle.loads(pickle.dumps(Chain.from_text(texts[0]) + Chain.from_text(texts[1])))
    assert added.next("The") == both.next("The") == [("zebra", 2, 2 / 3), ("yak", 1, 1 / 3)]
    assert added.say(seed=1) == both.say(seed=1) and not added.model.is_chat


def test_messages_are_cleaned_and_kept_apart():
    chain = Chain.from_messages(iter(["**hi** ||secret||", "", "hi\0 there https://example.com/a"]))
    assert {each.word for each in chain.next("hi")} == {None, "there"}
    assert chain.model.words == 3


def test_few_messages_are_joined_with_banter_but_not_with_its_blocked_words():
    def words(chain, **options):
        return {word for seed in range(40) for word in chain.say(seed=seed, **options).split()}

    chain, own = Chain.from_messages(MESSAGES), set(" ".join(MESSAGES).split())
    assert not {chain.say(seed=seed) for seed in range(40)} & set(MESSAGES)
    assert words(chain, order=1) <= own
    borrowed = frozenset(word for word in words(chain) - own if word.isalpha() and word.islower())
    assert borrowed and not borrowed & words(Chain(censored(chain.model, borrowed)))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: Chain.from_corpus().say("squirre"), UnknownStartError, "Close to it: squire"),
        (lambda: Chain.from_corpus().say("the", "knight"), LoremError, "Give a length"),
        (lambda: Chain.from_corpus().say("the", 0), LoremError, "1 to 10,000"),
        (lambda: Chain.from_corpus().say(order=0), LoremError, "order"),
        (lambda: Chain.from_corpus().say(format="pdf"), LoremError, "format"),
        (lambda: Chain.from_corpus("none"), LoremError, "Choose from"),
        (lambda: Chain.from_text(" "), LoremError, "no text|empty"),
        (lambda: Chain.from_messages([]), LoremError, "no words"),
        (lambda: Chain.from_messages("one string"), TypeError, "from_text"),
        (lambda: Chain.from_files(), LoremError, "at least one"),
    ],
)
def test_bad_input_is_named(call, error, cause):
    with pytest.raises(error, match=cause):
        call()

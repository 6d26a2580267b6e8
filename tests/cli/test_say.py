import asyncio
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from bot import __version__
from bot.markov.writing.formats import FORMATS
from bot.services import moderation
from tests.services.listening import GENERAL, SERVER, Listening


@pytest.mark.parametrize(
    ("arguments", "first", "length"),
    [
        ("", [], 30),
        ("the 30", ["the"], 30),
        ("the", ["the"], 30),
        ("12", [], 12),
        ("the --order 2 knight 12", ["the", "knight"], 12),
        ("the --words 500", ["the"], 500),
        ("--corpus lorem Lorem ipsum 5", ["Lorem", "ipsum"], 5),
    ],
)
def test_one_text_a_line(lorem, arguments, first, length):
    status, out, err = lorem("say", *arguments.split(), "--count", 3)
    assert (status, err) == (0, "")
    texts = [line.split() for line in out.splitlines()]
    assert [(words[: len(first)], len(words)) for words in texts] == [(first, length)] * 3


def test_seeds_paragraphs_and_anywhere(lorem):
    assert lorem("say", "--seed", 1) == lorem("say", "--seed", 1) != lorem("say", "--seed", 2)
    text = lorem("say", 90, "--paragraphs", 3).out
    assert (len(text.split("\n\n")), len(text.split())) == (3, 90)
    texts = lorem("say", "squire", "--anywhere", "--count", 9, "--seed", 0).out.splitlines()
    assert all("squire" in text for text in texts)
    assert not all(text.startswith("squire") for text in texts)


def test_a_file_is_read_for_one_call_and_a_channel_for_good(lorem, tmp_path):
    (tmp_path / "a.csv").write_text("year,motto\n1,in 1605 alone\n2,in 1605 alone\n")
    model = "--file", "a.csv", "--column", "motto"
    assert lorem("say", 1605, "--words", 2, "--order", 2, *model).out == "1605 alone\n"
    assert "lorem train FILE --channel 7" in lorem("say", "--channel", 7).err
    assert not (tmp_path / "data" / "lorem.db").exists()
    assert lorem("train", "a.csv", "--column", "motto", "--channel", 7).status == 0
    assert lorem("say", "in", 3, "--order", 2, "--channel", 7).out == "in 1605 alone\n"


def test_lorem_ipsum_needs_no_option(lorem):
    text = lorem("say", "lorem", "ipsum", 50).out
    assert text.startswith("Lorem ipsum dolor sit amet, consectetur adipiscing elit")
    assert len(text.split()) == 50


def test_units(lorem):
    assert 100 < len(lorem("say", 140, "characters", "--seed", 1).out.strip()) <= 140
    assert len(lorem("say", 3, "Sentences", "--count", 2).out.splitlines()) == 2
    assert len(lorem("say", 2, "paragraphs").out.split("\n\n")) == 2
    lists = lorem("say", 5, "titles", "--count", 2).out.split("\n\n")
    assert [len(set(titles.splitlines())) for titles in lists] == [5, 5]


def test_formats(lorem):
    Path("a.txt").write_text("Tea & cake > jam.")

    def say(*options):
        return lorem("say", "Tea", 5, "--order", 2, "--file", "a.txt", "--format", *options)

    assert {name: say(name).out for name in FORMATS} == {
        "text": "Tea & cake > jam.\n",
        "markdown": "Tea \\& cake \\> jam.\n",
        "html": "<p>Tea &amp; cake &gt; jam.</p>\n",
        "json": '["Tea & cake > jam."]\n',
    }
    _, out, err = say("json", "--count", 2, "--explain")
    assert list(map(json.loads, out.splitlines())) == [["Tea & cake > jam."]] * 2
    assert "Tea & → cake: 1 of 1 time, 100%" in err


def test_an_explanation_follows_the_same_text(lorem):
    text = lorem("say", "the", 30, "--seed", 1).out
    explained = lorem("say", "the", 30, "--seed", 1, "--explain").out
    assert explained.startswith(f"{text}\nThis text is made of") and "[" in explained


def test_several_files_and_standard_input_are_one_model(lorem, monkeypatch):
    def piped(*words):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"The yak sleeps.")))
        return lorem(*words)

    Path("a.txt").write_text("The zebra grazes.")
    row = json.loads(piped("next", "The", "--json", "--file", "a.txt", "--file", "-").out)
    assert {cell["word"] for cell in row} == {"yak", "zebra"}
    assert "3 words from standard input" in piped("train", "-", "--channel", 7).out
    monkeypatch.setattr(sys, "stdin", None)
    assert "standard input is empty" in lorem("say", "--file", "-").err
    monkeypatch.setenv("LOREM_MAX_FILE_MB", "1")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"word " * 300_000)))
    assert "limit of 1 MB" in lorem("say", "--file", "-").err


def test_version(lorem):
    assert lorem("--version") == (0, f"lorem {__version__}\n", "")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("say squirre", 1, "Close to it: squire"),
        ("say the 0", 1, "1 to 10,000"),
        ("say the knight 1", 1, "start alone"),
        ("say --corpus none", 1, "Choose from: knight"),
        ("say --file none.txt", 1, "none.txt: No such file"),
        ("say --corpus books/a.txt", 1, "use --file"),
        ("matrix --plot notes.txt", 2, "does not end in .png"),
        ("say --column a", 1, "go with --file"),
        ("say --order 5", 2, "--order"),
        ("say --count 0", 2, "above zero"),
        ("say --channel general", 2, "Discord id"),
        ("say --corpus lorem --channel 1", 2, "not allowed with"),
        ("next squirre", 1, "Close to it: squire"),
        ("next", 2, "WORD"),
        ("rate word", 1, "two words"),
        ("matrix --text a --plot none/a.png", 1, "No such file"),
        ("matrix --text a --corpus lorem", 2, "not allowed with"),
        ("corpora fetch alice", 1, "download of alice failed"),
        ("next a b c d e", 1, "1 to 4 words"),
        ("say 900 titles", 1, "1 to 200 titles"),
        ("say --format pdf", 2, "--format"),
        ("sources --channel 1", 1, "no database"),
        ("sources --channel 1 --remove all", 2, "number of a source"),
        ("sing", 2, "lorem --help"),
    ],
)
def test_a_mistake_is_one_line(lorem, arguments, status, cause):
    result = lorem(*arguments.split())
    assert (result.status, result.out) == (status, "")
    [line] = result.err.splitlines()
    assert line.startswith("lorem") and cause in line


@pytest.mark.usefixtures("lorem")
def test_a_reader_that_stops_early_is_no_error():
    command = [sys.executable, "-m", "bot", "say", "--order", "1", "--count", "100000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert len(process.stdout.readline().split()) == 30
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


async def test_a_small_channel_borrows_from_banter_but_no_blocked_word(lorem, tmp_path):
    async def words():
        said = await asyncio.to_thread(
            lorem, "say", "--channel", GENERAL, "--count", 60, "--seed", 1
        )
        assert not set(messages) & set(said.out.splitlines())
        return set(said.out.split())

    messages = ["my walrus likes the rain", "i think a zebra ate my pizza today"]
    async with Listening(tmp_path / "data", database_key="") as live:
        await live.turn_on(GENERAL)
        for message in messages:
            live.say(message)
        await live.flush()
        borrowed = {word for word in await words() if word.isalpha()}
        borrowed -= set(" ".join(messages).split())
        await moderation.block(live.core, SERVER, ",".join(borrowed))
    assert borrowed and not borrowed & await words()

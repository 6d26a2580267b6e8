"""`lorem corpora`: the catalog against a loopback server, and the operator's folder."""

import asyncio
import hashlib
import json
from pathlib import Path

import pytest

from bot.services.models import corpora
from tests.fake_discord import FakeDiscord

BOOK = b"Contents\nPreface\nOnce upon a time.\n"


@pytest.fixture
async def host(lorem, monkeypatch):
    async with FakeDiscord() as host:
        monkeypatch.setenv("LOREM_CATALOG_URL", host.url)
        yield host


@pytest.fixture
def run(lorem):
    """In a thread, so that the server can answer."""
    return lambda *words: asyncio.to_thread(lorem, *words)


@pytest.fixture
def tale(tmp_path, monkeypatch):
    """A catalog of one small book, and where that is saved."""
    row = ["tale", "A Tale", "http://127.0.0.1/tale.txt", hashlib.sha256(BOOK).hexdigest(), "1-2"]
    (tmp_path / "catalog.tsv").write_text("head\n" + "\t".join(row))
    monkeypatch.setattr(corpora, "BUNDLED", tmp_path)
    return tmp_path / "data" / "corpora" / "tale.txt"


async def test_a_book_is_downloaded_once_on_first_use(host, run, tale):
    served = host.serve("/tale.txt", BOOK)
    assert "to download" in (await run("corpora")).out
    assert (await run("say", 4, "--order", 2, "--corpus", "tale")).out == "Once upon a time.\n"
    assert "4 words" in (await run("corpora", "fetch", "tale")).out
    assert "downloaded" in (await run("corpora")).out
    assert served.downloads == 1

    tale.write_bytes(BOOK[:-3])
    assert "damaged" in (await run("say", "--corpus", "tale")).err
    assert (await run("say", 4, "--order", 2, "--corpus", "tale")).out == "Once upon a time.\n"


@pytest.mark.parametrize(
    ("data", "faults", "cause"),
    [
        (BOOK + b"!", {}, "checksum"),
        (BOOK, {"expired": True}, "Not Found"),
        (BOOK, {"cut_at": 9}, "download of tale"),
    ],
)
async def test_a_bad_download_is_not_kept(host, run, tale, data, faults, cause):
    host.serve("/tale.txt", data, **faults)
    status, _, err = await run("corpora", "fetch", "tale")
    assert status == 1 and cause in err
    assert not tale.exists()
    host.serve("/tale.txt", BOOK)
    assert (await run("corpora", "fetch", "tale")).status == 0


async def test_don_quixote_is_the_novel_alone(data, host, run, monkeypatch):
    book = (data / "books" / "don-quixote.txt").read_bytes()
    host.serve("*/996.txt", book)
    monkeypatch.setenv("LOREM_DEFAULT_CORPUS", "don-quixote")
    for start in ("In a village of La Mancha", "Idle reader", "and doubtless doomed to fall"):
        assert (await run("say", start)).status == 0, start
    for word in ("Gutenberg", "Widger", "Ormsby", "Shelton", "Motteux", "Moliere's", "CONTENTS"):
        assert word.encode() in book
        assert not (await run("say", word, 1)).out.startswith(word)
    for word, chapters in (("LII", 2), ("LXXIV", 1)):
        heading = (await run("next", word, "--json")).out
        assert sum(cell["count"] for cell in json.loads(heading)) == chapters


def test_the_operators_files_are_corpora(lorem, monkeypatch):
    monkeypatch.setenv("LOREM_CORPORA_DIR", "mine")
    assert "not a folder" in lorem("corpora").err
    Path("mine").mkdir()
    Path("mine/Rules.md").write_text("**Be** kind.")
    Path("mine/knight.txt").write_text("My own.")
    Path("mine/.hidden").touch()
    listed = [line.split()[:2] for line in lorem("corpora").out.splitlines()]
    assert [name for name, origin in listed if origin == "operator"] == ["knight", "rules"]
    assert lorem("say", 2, "--order", 2, "--corpus", "rules").out == "Be kind.\n"
    assert lorem("say", 2, "--order", 2).out == "My own.\n"
    Path("mine/knight.txt").write_text("Now changed.")
    assert lorem("say", 2, "--order", 2).out == "Now changed.\n"

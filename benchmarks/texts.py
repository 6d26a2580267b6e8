"""The sample books and chat log, read as the bot reads an upload."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.markov.index.build import Builder
from bot.markov.index.model import Model
from bot.markov.text.words import PASSAGE_END
from bot.readers import read
from bot.services.models import corpora
from bot.settings import Settings

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("LOREM_TEST_DATA", ROOT.parent / "shared" / "data"))
CHAT = DATA / "chat" / "ubuntu-irc.jsonl"
# Without the sample texts, these books come from the catalog, which has other names for them.
CATALOG = {
    "alice-in-wonderland": "alice",
    "don-quixote": "don-quixote",
    "moby-dick": "moby-dick",
    "pride-and-prejudice": "austen",
    "sherlock-holmes-adventures": "holmes",
}


@contextmanager
def skipped_without_data(work: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        if not Path(error.filename).is_relative_to(DATA):
            raise
        missing = Path(error.filename).relative_to(DATA)
        print(f"\nSkipped {work}: it needs {missing} in the folder that LOREM_TEST_DATA names.")


def book(name: str) -> Path:
    path = DATA / "books" / f"{name}.txt"
    if path.exists() or name not in CATALOG:
        return path
    settings = Settings.load()
    corpus = corpora.available(settings)[CATALOG[name]]
    corpora.download(settings, corpus)
    return corpus.path


def english_books() -> list[Path]:
    """The others have their language's code and a hyphen in front."""
    books = sorted((DATA / "books").glob("*.txt"))
    found = [path for path in books if path.name[2] != "-" and path.stem != "lorem-ipsum"]
    return found or [book(name) for name in CATALOG]


def passages(*paths: Path) -> list[str]:
    """The cleaned text of the files: one passage for a book, one for each message of a chat."""
    text = "".join(batch.text for path in paths for batch in read(path.read_bytes(), path.name))
    return text.split(PASSAGE_END)[:-1]


def model_of(texts: Iterable[str]) -> Model:
    """The model of a file with these passages."""
    builder = Builder()
    builder.add("".join(text + PASSAGE_END for text in texts).encode(), -1)
    return builder.finish()

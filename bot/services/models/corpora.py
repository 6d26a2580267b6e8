"""Named read-only texts: bundled, the operator's, or downloaded from the catalog."""

import csv
import os
import re
import shutil
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bot import limits
from bot.errors import LoremError
from bot.markov.index.model import Model
from bot.markov.index.packing import pack, unpack
from bot.settings import MB, Settings

# A wheel has the folder inside the package, a checkout beside it.
BUNDLED = next(
    folder / "corpora" for folder in Path(__file__).parents if (folder / "corpora").is_dir()
)
LARGEST_BOOK = 16 * MB
TITLES = {
    "knight": "A comic tale of a knight and his squire",
    "lorem": "Latin-like filler",
    "office": "Corporate prose",
    "banter": "Everyday chat",
}


class Corpus(NamedTuple):
    name: str
    title: str
    origin: str  # bundled, operator or catalog
    path: Path
    url: str = ""
    sha256: str = ""
    omitted_lines: str = ""  # such as "1-20 35-40": the contents, or a translator's preface


def available(settings: Settings) -> dict[str, Corpus]:
    """Every corpus by name. An operator's file takes the place of a corpus of the same name."""
    corpora = [
        Corpus(name, title, "bundled", BUNDLED / f"{name}.txt") for name, title in TITLES.items()
    ]
    with (BUNDLED / "catalog.tsv").open(encoding="utf-8", newline="") as catalog:
        for name, title, *source in list(csv.reader(catalog, delimiter="\t"))[1:]:
            path = settings.folder / "corpora" / f"{name}.txt"
            corpora.append(Corpus(name, title, "catalog", path, *source))
    if settings.corpora_dir:
        folder = Path(settings.corpora_dir).expanduser()
        if not folder.is_dir():
            raise LoremError(f"LOREM_CORPORA_DIR is {folder}, which is not a folder.")
        corpora += [
            Corpus(path.stem.lower(), path.name, "operator", path)
            for path in sorted(folder.iterdir())
            if path.is_file() and not path.name.startswith(".")
        ]
    return {corpus.name: corpus for corpus in corpora}


def named(corpora: dict[str, Corpus], name: str) -> Corpus:
    if corpus := corpora.get(name.strip().lower()):
        return corpus
    raise LoremError(f"There is no corpus by that name. Choose from: {', '.join(corpora)}.")


def default(settings: Settings, corpora: dict[str, Corpus]) -> Corpus:
    try:
        return named(corpora, settings.default_corpus)
    except LoremError as error:
        raise LoremError(f"LOREM_DEFAULT_CORPUS is {settings.default_corpus}. {error}") from None


def asks_for_lorem(start: str) -> bool:
    """Whether a start asks for placeholder text, which the corpus `lorem` can give in any voice.

    >>> asks_for_lorem("Lorem Ipsum dolor"), asks_for_lorem("lorem")
    (True, False)
    """
    return bool(re.match(r"\s*lorem\s+ipsum\b", start, re.IGNORECASE))


def load(settings: Settings, corpus: Corpus) -> Model:
    """The corpus's model, downloading and indexing it if that was not done before."""
    download(settings, corpus)
    return indexed(settings, corpus) or index(settings, corpus)


def download(settings: Settings, corpus: Corpus) -> None:
    if corpus.url and not corpus.path.exists():
        _save(corpus.path, _fetch(settings, corpus))


def version(settings: Settings, corpus: Corpus) -> int:
    """A number that changes whenever the corpus's model would."""
    try:
        file = corpus.path.stat()
    except FileNotFoundError:
        raise LoremError(f"The file of the corpus {corpus.name} is gone. Use another.") from None
    facts = (corpus, file.st_size, file.st_mtime_ns, settings.max_word_length)
    # Another release may read the same file differently. The catalog's date tells installs apart.
    return zlib.crc32(ascii((*facts, (BUNDLED / "catalog.tsv").stat().st_mtime_ns)).encode())


def indexed(settings: Settings, corpus: Corpus) -> Model | None:
    with suppress(OSError, ValueError):
        return unpack(_index_path(settings, corpus).read_bytes())
    return None


def index(settings: Settings, corpus: Corpus) -> Model:
    from bot.services.files import File, model_of_files

    path = _index_path(settings, corpus)
    data = _without_lines(_read(settings, corpus), corpus.omitted_lines)
    model, _ = model_of_files(settings, [File(corpus.path.name, data)], anonymous=True)
    with suppress(OSError, LoremError):  # the index only saves time
        for outdated in path.parent.glob("*.index"):
            outdated.unlink()
        _save(path, pack(model))
    return model


def sweep(settings: Settings) -> None:
    """Delete the indexes of corpora that were taken away, since an index gives its text away."""
    with suppress(LoremError, OSError):
        corpora = available(settings)
        for folder in (settings.folder / "indexes").glob("*"):
            if folder.name not in corpora:
                shutil.rmtree(folder)


def _fetch(settings: Settings, corpus: Corpus) -> bytes:
    from http.client import HTTPException
    from urllib.parse import urlsplit
    from urllib.request import urlopen

    mirror = settings.catalog_url.rstrip("/")
    url = mirror + urlsplit(corpus.url).path if mirror else corpus.url
    cure = "Try again later, or use another corpus."
    try:
        with urlopen(url, timeout=30) as response:
            data: bytes = response.read(LARGEST_BOOK)
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", None) or type(error).__name__
        raise LoremError(f"The download of {corpus.name} failed ({cause}). {cure}") from error
    if not _is_intact(corpus, data):
        raise LoremError(f"The download of {corpus.name} does not match its checksum. {cure}")
    return data


def _is_intact(corpus: Corpus, data: bytes) -> bool:
    from hashlib import sha256

    return sha256(data).hexdigest() == corpus.sha256


def _read(settings: Settings, corpus: Corpus) -> bytes:
    data = limits.read_file(settings, corpus.path)
    if corpus.sha256 and not _is_intact(corpus, data):
        corpus.path.unlink()
        raise LoremError(f"The saved copy of {corpus.name} was damaged. Try again for a new one.")
    return data


def _index_path(settings: Settings, corpus: Corpus) -> Path:
    return settings.folder / "indexes" / corpus.name / f"{version(settings, corpus):08x}.index"


def _without_lines(data: bytes, ranges: str) -> bytes:
    if not ranges:
        return data
    lines = data.splitlines(keepends=True)
    for span in reversed(ranges.split()):
        first, last = map(int, span.split("-"))
        del lines[first - 1 : last]
    return b"".join(lines)


def _save(path: Path, data: bytes | bytearray) -> None:
    """Written under another name first, so that other processes never see half a file."""
    partial = path.with_name(f".{os.getpid()}.{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise LoremError(f"Can't save {path.name} in LOREM_DATA_DIR: {error.strerror}.") from error

"""Finds a file's encoding and its reader, or says why it cannot be read."""

import codecs
import io
import re
from collections.abc import Iterator

from bot.errors import LoremError
from bot.readers.batches import Batch, Contents
from bot.readers.text_file import TextFile, printable

_AS_TEXT = "Save or copy its text into a plain .txt file and use that."
_USE_TEXT = "Use a text file, such as .txt, .csv or .json."
# What a file is and what to do instead, by the words of its media type or its extension.
_REFUSALS = [
    ("pdf", "a PDF", _AS_TEXT),
    ("docx?|msword|wordprocessingml|rtf", "a Word document", _AS_TEXT),
    ("xlsx?|ods|excel|spreadsheet(ml)?", "a spreadsheet", "Save it as CSV and use that."),
    ("odt|opendocument|pages|pptx?|presentationml", "an office document", _AS_TEXT),
    ("epub|mobi|azw3", "an e-book", _AS_TEXT),
    ("image|png|jpe?g|gif|webp|bmp|heic|svg", "an image", _USE_TEXT),
    ("audio|video|mp[34]", "a recording", "Use its transcript or its .srt subtitles."),
    ("g?zip|t?gz|tar|rar|7z|bzip2|xz|zstd", "an archive", "Unpack it and use the files inside."),
    ("html?", "a web page", f"Export a chat as JSON instead. For any other page: {_AS_TEXT}"),
]
_MARKED_UP = re.compile(r"\s*+(?:\{\\(rtf)|<(?:!doctype )?(html)\b|<(svg)\b)", re.IGNORECASE)
# Python calls these encodings, but no file is saved in them.
_NOT_FOR_FILES = {"idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape"}


class Reading:
    """A recognised file. Iterate it once for its text; `skipped` is complete after that."""

    def __init__(self, file: TextFile, contents: Contents) -> None:
        self._file = file
        self._batches = contents.batches
        self.format = contents.format
        self.from_discord = contents.from_discord
        self.encoding = file.encoding
        self.skipped = file.skipped
        self.progress = 0.0

    def __iter__(self) -> Iterator[Batch]:
        for batch in self._batches:
            self.progress = self._file.bytes_read / len(self._file.data)
            yield batch
        if not self.progress:
            left_out = ", ".join(f"{kind}: {count:,}" for kind, count in self.skipped.items())
            raise LoremError(
                f"{self._file.name} has no text to learn"
                + (f" (left out were {left_out})" if left_out else "")
                + ". Use a file with something that people wrote."
            )
        self.progress = 1.0


def read(
    data: bytes,
    name: str,
    *,
    encoding: str | None = None,
    column: str | None = None,
    max_depth: int = 64,
) -> Reading:
    """Recognises the file. A fault further in is a LoremError once iteration reaches it."""
    # Imported here, so that commands which read no file start sooner.
    from bot.readers.chats import discord, whatsapp
    from bot.readers.prose import aozora, markdown, plain, subtitles
    from bot.readers.records import json_records, tables

    file = _open_text(data, name, encoding, column, max_depth)
    # Each reader returns None for a file that is not its own. The surest signs are tried first.
    contents = json_records.read(file)
    if not contents and column is not None:
        contents = tables.read(file)
        if not contents:
            raise LoremError(f"{file.name} has no columns. Leave the column option out.")
    return Reading(
        file,
        contents
        or discord.read_text(file)
        or subtitles.read(file)
        or whatsapp.read(file)
        or tables.read(file)
        or markdown.read(file)
        or aozora.read(file)
        or plain.read(file),
    )


def _open_text(
    data: bytes, name: str, encoding: str | None, column: str | None, max_depth: int
) -> TextFile:
    import chardet

    name = printable(name) or "The file"
    if not data:
        raise LoremError(f"{name} is empty. Use a file with some text in it.")
    guess = chardet.detect(data, max_bytes=len(data), compat_names=False, prefer_superset=False)
    if guess["encoding"] is None:
        # The extension goes first: a Word file is a zip archive too.
        _refuse_kind(name, name.rpartition(".")[2])
        _refuse_kind(name, guess["mime_type"] or "")
    encoding = _known(encoding) if encoding else guess["encoding"]
    if encoding is None:
        raise LoremError(f"{name} is binary data, not text. {_USE_TEXT}")
    file = TextFile(data, name, encoding, column, max_depth)
    if marked_up := _MARKED_UP.match(file.head):
        _refuse_kind(name, "".join(marked_up.groups("")))
    if file.head.count("\0") * 10 > len(file.head):
        raise LoremError(
            f"{name} reads as binary data in {encoding}. {_USE_TEXT} "
            "If it is one, check the encoding option."
        )
    return file


def _refuse_kind(name: str, label: str) -> None:
    for pattern, kind, cure in _REFUSALS:
        if re.search(rf"\b(?:{pattern})\b", label, re.IGNORECASE):
            raise LoremError(f"{name} is {kind}, which cannot be read as text. {cure}")


def _known(encoding: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)  # refuses codecs such as zip
        if (name := codecs.lookup(encoding).name) not in _NOT_FOR_FILES:
            return name
    except (LookupError, ValueError):
        pass
    raise LoremError(
        f'There is no encoding called "{printable(encoding)}". '
        "Try utf-8, utf-16, windows-1252 or shift_jis, or leave the option out."
    )

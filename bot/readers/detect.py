"""Chooses the reader for a file, or for each file of an archive."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from bot.errors import LoremError
from bot.readers import kinds
from bot.readers.batches import Batch, Contents, joined
from bot.readers.encoding import guess_encoding, known_encoding, without_damage
from bot.readers.text_file import NoTextError, TextFile, in_blocks, printable

if TYPE_CHECKING:
    from bot.readers.archives import Member, Unpacker
    from bot.readers.documents.parser_process import ParserProcess

# Each reader is imported where it is needed, so that commands start sooner.

_PROLOGUE = r"\s*+(?:<\?[^<>]*+>\s*+|<!--[^<>]*+>\s*+){0,9}"
_UNREADABLE = re.compile(rf"\s*+\{{\\(rtf)|{_PROLOGUE}<(?:!doctype )?(svg)\b", re.IGNORECASE)
_PAGE = re.compile(rf"{_PROLOGUE}<(?:!doctype )?(?:html|head|body|sami)[\s>]", re.IGNORECASE)
_XML = re.compile(r"\s*+<(?:\?xml\s|[\w:]++\s[^<>]*?xmlns\b|rss\s)")
_NAMES_SHOWN = 3


class Reading:
    """A recognised file. Iterate it once for its text; `skipped` is complete after that."""

    def __init__(self, upload: "_Upload", data: bytes) -> None:
        self._upload = upload
        self.skipped = upload.skipped
        self.progress = 0.0
        if kinds.is_archive(upload.name, data):
            contents = self._open_archive(list(upload.unpacker.members(upload.name, data)))
        else:
            with closing(upload):
                file, contents = _recognise(upload, upload.name, data)
            self.encoding = file.encoding
            contents = contents._replace(batches=self._watched(file, contents, 0, 1))
        self.format, self._batches, self.from_discord, _ = contents

    def __iter__(self) -> Iterator[Batch]:
        has_text = False
        for batch in self._batches:
            has_text = True
            yield batch
        if not has_text:
            left_out = ", ".join(f"{kind}: {count:,}" for kind, count in self.skipped.items())
            raise NoTextError(
                f"{self._upload.name} has no text to learn"
                + (f" (left out were {left_out})" if left_out else "")
                + ". Use a file with something that people wrote."
            )
        self.progress = 1.0

    def _watched(
        self, file: TextFile, contents: Contents, before: float, share: float
    ) -> Iterator[Batch]:
        """A file's batches, without their damaged words. Keeps `progress` and `skipped`."""
        for batch in contents.batches:
            self.progress = before + share * file.bytes_read / (len(file.data) or 1)
            yield batch._replace(text=without_damage(batch.text, file.skipped))
        self.skipped += file.skipped

    def _open_archive(self, members: list["Member"]) -> Contents:
        self.encoding = self._upload.encoding or "utf-8"
        # A source is stored with ids or without, so this has to be known before the first batch.
        from_discord = has_ids = False
        for member in members:
            if not has_ids and (contents := _discord_export(self._upload, *member)):
                from_discord, has_ids = True, contents.has_ids
        format = self._upload.unpacker.export or "archive"
        return Contents(format, joined(self._members(members), has_ids), from_discord, has_ids)

    def _members(self, members: list["Member"]) -> Iterator[Batch]:
        total, done = sum(len(member.data) for member in members) or 1, 0
        formats: Counter[str] = Counter()
        encodings: Counter[str] = Counter()
        refused: dict[str, NoTextError] = {}
        members.reverse()
        with closing(self._upload):
            while members:
                name, data = members.pop()  # frees each file once it is read
                try:
                    file, contents = _recognise(self._upload, name, data, in_archive=True)
                except NoTextError as error:
                    refused[name] = error.with_traceback(None)
                    continue
                formats[contents.format.partition(",")[0]] += 1
                encodings[file.encoding] += 1
                yield from self._watched(file, contents, done / total, len(data) / total)
                done += len(data)
        if refused and not formats:
            raise next(iter(refused.values()))
        if refused:
            self.skipped[f"files without readable text ({_some(refused)})"] = len(refused)
        if not self._upload.unpacker.export:
            self.format = f"archive of {_some(formats)}"
        self.encoding = _some(encodings.keys() - {"ascii"}) or "ascii"


def read(
    data: bytes,
    name: str,
    *,
    encoding: str | None = None,
    column: str | None = None,
    max_depth: int = 64,
    max_unpacked_mb: int = 100,
) -> Reading:
    """Recognises the file. A fault further in is a LoremError once iteration reaches it."""
    encoding = known_encoding(encoding) if encoding else None
    name = printable(name) or "The file"
    return Reading(_Upload(name, encoding, column, max_depth, max_unpacked_mb), data)


@dataclass
class _Upload:
    """What all the files of one upload share: the options, the limits and the parser's process."""

    name: str
    encoding: str | None
    column: str | None
    max_depth: int
    max_unpacked_mb: int
    skipped: Counter[str] = field(default_factory=Counter)

    @cached_property
    def unpacker(self) -> "Unpacker":
        from bot.readers.archives import Unpacker

        return Unpacker(self.name, self.max_unpacked_mb, self.skipped)

    @cached_property
    def process(self) -> "ParserProcess":
        from bot.readers.documents.parser_process import ParserProcess

        return ParserProcess()

    def close(self) -> None:
        if "process" in vars(self):
            self.process.close()


def _recognise(
    upload: _Upload, name: str, data: bytes, *, in_archive: bool = False
) -> tuple[TextFile, Contents]:
    if data.startswith(kinds.PDF):
        from bot.readers.documents import pdf

        found = pdf.pages_of(name, data, upload.process)
        upload.unpacker.spend(sum(map(len, found)))
        return _document("PDF", name, [pdf.text_of(name, found, upload.skipped)])
    if data.startswith(kinds.ZIP):
        from bot.readers.documents import zipped

        format, texts = zipped.text_of(name, upload.unpacker.parts(name, data), upload.process)
        return _document(format, name, texts)
    file = _open_text(upload, name, data)
    if _is_page(file):
        from bot.readers.documents import pages

        if chat := pages.read_chat(file, upload.process):
            return file, chat
        return _document("web page", name, [pages.text_of(file, upload.process)])
    if _XML.match(file.head) or (file.is_named(".xml") and file.head.lstrip().startswith("<")):
        return file, _read_xml(file)
    return file, _read_text(file, needs_columns=upload.column is not None and not in_archive)


def _read_text(file: TextFile, *, needs_columns: bool) -> Contents:
    """Each reader returns None for a file that is not its own. The surest signs are tried first."""
    from bot.readers.records import json_records, tables

    contents = json_records.read(file)
    if not contents and file.column is not None:
        contents = tables.read(file)
    if contents:
        return contents
    if needs_columns:
        raise LoremError(f"{file.name} has no columns. Leave the column option out.")

    from bot.readers.chats import discord, logs, whatsapp
    from bot.readers.prose import aozora, markdown, plain, subtitles

    return (
        discord.read_text(file)
        or subtitles.read(file)
        or whatsapp.read(file)
        or logs.read(file)
        or tables.read(file)
        or markdown.read(file)
        or aozora.read(file)
        or plain.read(file)
    )


def _read_xml(file: TextFile) -> Contents:
    from bot.readers.prose import plain, subtitles
    from bot.readers.records import xml_records

    paragraphs = xml_records.paragraphs(file)
    if paragraphs is None:
        return xml_records.read(file)
    if re.search(r"<(?:\w+:)?(?:tt|timedtext)[\s>]", file.head[:2000]):
        return subtitles.read_cues("TTML subtitles", paragraphs, file.skipped)
    blocks = in_blocks(" ".join(text.split()) + "\n\n" for text in paragraphs)
    return plain.read_blocks("XML document", blocks, file.skipped)


def _document(format: str, name: str, paragraphs: Iterable[str]) -> tuple[TextFile, Contents]:
    """The text of a document is read as a text file would be, since it may be a list or a log."""
    from bot.readers.chats import logs
    from bot.readers.prose import plain

    data = bytearray()
    for paragraph in paragraphs:
        data += paragraph.encode(errors="ignore") + b"\n\n"
    file = TextFile(bytes(data), name)
    return file, (logs.read(file) or plain.read(file))._replace(format=format)


def _discord_export(upload: _Upload, name: str, data: bytes) -> Contents | None:
    """Says what `_recognise` would say of a Discord export, without parsing any document."""
    from bot.readers.chats import discord
    from bot.readers.documents import pages
    from bot.readers.records import json_records, tables

    if data.startswith((kinds.PDF, kinds.ZIP)):
        return None
    with suppress(NoTextError):
        file = _open_text(upload, name, data)
        if _is_page(file):
            return Contents("", iter(()), True, True) if pages.is_from_discord(file) else None
        contents = json_records.read(file) or discord.read_text(file) or tables.read(file)
        return contents if contents and contents.from_discord else None
    return None


def _open_text(upload: _Upload, name: str, data: bytes) -> TextFile:
    if not data:
        raise NoTextError(f"{name} is empty. Use a file with some text in it.")
    guess = guess_encoding(data)
    if guess.encoding is None:
        kinds.refuse_kind(name, name.rpartition(".")[2])
        kinds.refuse_kind(name, guess.media_type)
    if not (encoding := upload.encoding or guess.encoding):
        raise NoTextError(f"{name} is binary data, not text. {kinds.USE_TEXT}")
    if guess.is_doubtful and not upload.encoding:
        raise LoremError(
            f"The encoding of {name} is not clear. Name it with the encoding option: utf-8 if "
            "the file is only damaged, else one such as windows-1252 or shift_jis."
        )
    file = TextFile(data, name, encoding, upload.column, upload.max_depth)
    if unreadable := _UNREADABLE.match(file.head):
        kinds.refuse_kind(name, "".join(unreadable.groups("")))
    if file.head.count("\0") * 10 > len(file.head):
        raise NoTextError(
            f"{name} reads as binary data in {encoding}. {kinds.USE_TEXT} "
            "If it is one, check the encoding option."
        )
    return file


def _is_page(file: TextFile) -> bool:
    return bool(_PAGE.match(file.head)) or (
        file.is_named(".html", ".htm", ".xhtml") and "<" in file.head
    )


def _some(names: Iterable[str]) -> str:
    names = sorted(names)
    return ", ".join(names[:_NAMES_SHOWN]) + " and others" * (len(names) > _NAMES_SHOWN)

"""Chooses the reader for a file."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from bot.errors import LoremError
from bot.readers import kinds
from bot.readers.batches import Contents
from bot.readers.encoding import guess_encoding
from bot.readers.text_file import NoTextError, TextFile, in_blocks
from bot.readers.web_markup import is_html_tag

if TYPE_CHECKING:
    from bot.readers.archives import Unpacker
    from bot.readers.documents.parser_process import ParserProcess

# Each reader is imported where it is needed, so that commands start sooner.

_PROLOGUE = r"\s*+(?:<\?[^<>]*+>\s*+|<!--[^<>]*+>\s*+){0,9}"
_UNREADABLE = re.compile(rf"\s*+\{{\\(rtf)|{_PROLOGUE}<(?:!doctype )?(svg)\b", re.IGNORECASE)
_PAGE = re.compile(rf"{_PROLOGUE}<(?:!doctype )?(?:html|head|body|sami)[\s>]", re.IGNORECASE)
_XML = re.compile(r"\s*+<(?:\?xml\s|[\w:]++\s[^<>]*?xmlns\b|rss\s)")
_XML_ROOT = re.compile(r"\s*+<(\w++)[^<>]*+>\s*+<\w")


@dataclass
class Upload:
    """What all the files of one upload share: the options, the limits and the parser's process."""

    name: str
    is_archive: bool
    encoding: str | None
    column: str | None
    max_depth: int
    max_unpacked_mb: int
    skipped: Counter[str] = field(default_factory=Counter)

    @cached_property
    def unpacker(self) -> Unpacker:
        from bot.readers.archives import Unpacker

        return Unpacker(self.name, self.max_unpacked_mb, self.skipped)

    @cached_property
    def process(self) -> ParserProcess:
        from bot.readers.documents.parser_process import ParserProcess

        return ParserProcess()

    def close(self) -> None:
        if "process" in vars(self):
            self.process.close()


def recognise(upload: Upload, name: str, data: bytes) -> tuple[TextFile, Contents]:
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
    if _is_xml(file):
        return file, _read_xml(file)
    needs_columns = upload.column is not None and not upload.is_archive
    return file, _read_structured(file, needs_columns=needs_columns) or _read_prose(file)


def _read_structured(file: TextFile, *, needs_columns: bool = False) -> Contents | None:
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
    from bot.readers.prose import subtitles, usfm

    return (
        discord.read_text(file)
        or usfm.read(file)
        or subtitles.read(file)
        or whatsapp.read(file)
        or logs.read(file)
        or tables.read(file)
    )


def _read_prose(file: TextFile) -> Contents:
    from bot.readers.prose import aozora, markdown, plain

    return markdown.read(file) or aozora.read(file) or plain.read(file)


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


def discord_export(upload: Upload, name: str, data: bytes) -> Contents | None:
    """Says what `recognise` would say of a Discord export, without parsing documents or prose."""
    from bot.readers.documents import pages

    if data.startswith((kinds.PDF, kinds.ZIP)):
        return None
    with suppress(NoTextError):
        file = _open_text(upload, name, data)
        if _is_page(file):
            return Contents("", iter(()), True, True) if pages.is_from_discord(file) else None
        contents = _read_structured(file)
        return contents if contents and contents.from_discord else None
    return None


def _open_text(upload: Upload, name: str, data: bytes) -> TextFile:
    if not data:
        raise NoTextError(f"{name} is empty. Use a file with some text in it.")
    guess = guess_encoding(data)
    if guess.encoding is None:
        kinds.refuse_kind(name, name.rpartition(".")[2])
        kinds.refuse_kind(name, guess.media_type)
    # The files of an archive may differ, so the option is not for those that are plainly Unicode.
    is_unicode = upload.is_archive and (guess.encoding or "").startswith("utf")
    if not (encoding := guess.encoding if is_unicode else upload.encoding or guess.encoding):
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


def _is_xml(file: TextFile) -> bool:
    """XML that does not say what it is has one element around all the others."""
    if _XML.match(file.head) or (file.is_named(".xml") and file.head.lstrip().startswith("<")):
        return True
    root = _XML_ROOT.match(file.head)
    return (
        root is not None
        and file.head.count(f"</{root[1]}>") < 2
        and not is_html_tag(root[1])
        and file.data[-200:].rstrip().endswith(f"</{root[1]}>".encode())
    )

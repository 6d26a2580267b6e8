"""Word, OpenDocument and EPUB files, which are zip files of XML."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from urllib.parse import unquote

from bot.readers.archives import MOST_MEMBERS
from bot.readers.documents import pages
from bot.readers.documents.parser_process import ParserProcess
from bot.readers.kinds import USE_TEXT, refuse_kind
from bot.readers.records.xml_stream import Start, events, texts_of
from bot.readers.text_file import NoTextError, TextFile

type Parts = Mapping[str, Callable[[], bytes]]


def text_of(name: str, parts: Parts, process: ParserProcess) -> tuple[str, Iterator[str]]:
    """The format, and the paragraphs or chapters."""
    if word := next((path for path in parts if path.startswith("word/document")), None):
        return "Word document", texts_of(TextFile(parts[word](), name), ["p"], only_in="t")
    if "META-INF/container.xml" in parts:
        return "EPUB", _chapters(name, parts, process)
    media_type = parts["mimetype"]()[:100].decode("latin-1") if "mimetype" in parts else ""
    if "opendocument.text" in media_type and "content.xml" in parts:
        return "OpenDocument text", texts_of(TextFile(parts["content.xml"](), name), ["p", "h"])
    refuse_kind(name, "xlsx" if "xl/workbook.xml" in parts else name.rpartition(".")[2])
    refuse_kind(name, media_type)
    raise NoTextError(f"{name} is a kind of document that cannot be read. {USE_TEXT}")


def _chapters(name: str, parts: Parts, process: ParserProcess) -> Iterator[str]:
    def elements(path: str, *kinds: str) -> list[Start]:
        found = events(TextFile(parts[path](), name)) if path in parts else ()
        wanted = (event for event in found if isinstance(event, Start) and event.name in kinds)
        return list(islice(wanted, 2 * MOST_MEMBERS))  # a book lists each chapter twice

    # Many books that are free to read encrypt their fonts, so only the chapters count.
    references = elements("META-INF/encryption.xml", "CipherReference")
    encrypted = {unquote(reference.attributes.get("URI", "")) for reference in references}
    for rootfile in elements("META-INF/container.xml", "rootfile")[:1]:
        package = rootfile.attributes.get("full-path", "")
        listed = elements(package, "item", "itemref")
        items = {item.get("id"): item for kind, item in listed if kind == "item"}
        for kind, place in listed:
            item = items.get(place.get("idref"), {}) if kind == "itemref" else {}
            href = unquote(item.get("href", ""))
            path = posixpath.normpath(posixpath.join(posixpath.dirname(package), href))
            if path in encrypted:
                raise NoTextError(f"{name} is encrypted against copying. Use a copy without DRM.")
            if path in parts and "nav" not in item.get("properties", "").split():
                yield pages.text_of(TextFile(parts[path](), name), process)

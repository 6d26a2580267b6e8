"""Streams the elements and text of an XML file. No entity is expanded, and nothing is fetched."""

import html
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple
from xml.parsers import expat

from bot.errors import LoremError
from bot.readers.text_file import LONGEST_RECORD, TextFile

MAX_DEPTH = 256
_MOST_NAMES = 10_000  # the parser keeps every name that it meets
# Backups of text messages write an emoji as its two halves in UTF-16, which XML does not allow.
_HALVES = r"&#(5[56]\d{3});&#(5[67]\d{3});"
_GAPS = {"br": "\n", "cr": "\n", "lb": "\n", "line-break": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Notes, readings, deleted text, details about the document, and second copies for old programs.
_ASIDES = {
    *("note", "annotation", "rt", "del", "moveFrom", "tracked-changes", "speaker"),
    *("teiHeader", "metadata", "title-info", "document-info", "pPr", "Fallback"),
}


class Start(NamedTuple):
    name: str  # without its namespace
    attributes: dict[str, str]


def events(file: TextFile) -> Iterator[Start | str | None]:
    """The start of each element, each stretch of text, and None for each end."""
    found: list[Start | str | None] = []
    names: set[str] = set()
    depth = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        names.update(attributes, [name])
        if depth > MAX_DEPTH or len(names) > _MOST_NAMES:
            raise LoremError(
                f"The XML of {file.name} passes the limit of {MAX_DEPTH} levels or "
                f"{_MOST_NAMES:,} different names. Save its text as a plain .txt file."
            )
        found.append(Start(name.rpartition(":")[2], attributes))

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        found.append(None)

    def refuse_entity(*declaration: object) -> None:
        raise LoremError(
            f"The XML of {file.name} declares entities, which can unpack without limit. "
            "Save its text as a plain .txt file."
        )

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = found.append, refuse_entity
    parser.UseForeignDTD(True)  # so that HTML's entities, such as &nbsp;, are no error
    parser.SkippedEntityHandler = lambda name, _: found.append(html.unescape(f"&{name};"))
    silent = 0  # characters since the last event
    try:
        for number, block in enumerate(file.blocks()):
            block = re.sub(_HALVES, _whole_character, block)
            parser.Parse(block if number else block.lstrip())
            silent = 0 if found else silent + len(block)
            if silent > LONGEST_RECORD:
                raise file.overlong(parser.CurrentLineNumber)
            yield from found
            found.clear()
        parser.Parse("", True)
        yield from found
    except expat.ExpatError as error:
        raise file.broken(error.lineno, f"invalid XML, {expat.ErrorString(error.code)}") from None


def _whole_character(halves: re.Match[str]) -> str:
    units = chr(int(halves[1])) + chr(int(halves[2]))
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def texts_of(
    file: TextFile, wanted: Collection[str], only_in: str | None = None, *, anywhere: bool = False
) -> Iterator[str]:
    """The text of each wanted element, without the asides in it.

    One that stands in an aside is left out too, unless it is wanted `anywhere`. Word keeps its
    text `only_in` one kind of element.
    """
    path: list[str] = []
    pieces: list[str] = []
    inside = aside = 0
    asides = _ASIDES.difference(wanted)
    for event in events(file):
        if isinstance(event, Start):
            path.append(event.name)
            inside += event.name in wanted
            aside += event.name in asides and (inside > 0 or not anywhere)
            if inside and not aside:
                # OpenDocument writes extra spaces as an element.
                pieces.append(" " if event.name == "s" else _GAPS.get(event.name, ""))
        elif event is None:
            name = path.pop()
            inside -= name in wanted
            if name in wanted and not aside:
                if text := "".join(pieces).strip():
                    yield text
                pieces.clear()
            aside -= name in asides and (inside > 0 or not anywhere)
        elif inside and not aside and only_in in (None, path[-1]):
            pieces.append(event)

"""Finished text as plain text, Markdown, HTML or JSON, in which its words stay only words."""

import html
import json
import re
from typing import Literal, get_args

from bot.errors import LoremError
from bot.markov.writing.request import LIST_UNITS, Unit

Format = Literal["text", "markdown", "html", "json"]
FORMATS: tuple[Format, ...] = get_args(Format)
EXTENSIONS: dict[Format, str] = {"text": "txt", "markdown": "md", "html": "html", "json": "json"}

# Marks that act anywhere, in CommonMark or GitHub's Markdown, and those that act at a line's start.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>&~|$#]|^[-+=:]|^\d+[.)](?=\s|$)", re.MULTILINE)


def formatted(text: str, unit: Unit, format: str) -> str:
    r"""Lays out a text that has a blank line between paragraphs, or a title or an item a line.

    >>> formatted("Tea & cake\nJam", "items", "html")
    '<ul>\n  <li>Tea &amp; cake</li>\n  <li>Jam</li>\n</ul>'
    """
    parts = text.split("\n" if unit in LIST_UNITS else "\n\n")
    match format:
        case "text":
            return text
        case "markdown":
            return _markdown([_MARKDOWN.sub(_escaped, part) for part in parts], unit)
        case "html":
            return _html([html.escape(part, quote=False) for part in parts], unit)
        case "json":
            return json.dumps(parts, ensure_ascii=False)
    raise LoremError(f"The format must be one of: {', '.join(FORMATS)}.")


def _escaped(found: re.Match[str]) -> str:
    """A backslash goes before the mark, which in `1.` comes last."""
    return f"{found[0][:-1]}\\{found[0][-1]}"


def _markdown(parts: list[str], unit: Unit) -> str:
    if unit == "items":
        return "\n".join(f"- {part}" for part in parts)
    if unit == "titles":
        return "\n\n".join(f"## {part}" for part in parts)
    return "\n\n".join(part.replace("\n", "\\\n") for part in parts)


def _html(parts: list[str], unit: Unit) -> str:
    if unit == "items":
        return "\n".join(["<ul>", *(f"  <li>{part}</li>" for part in parts), "</ul>"])
    if unit == "titles":
        return "\n".join(f"<h2>{part}</h2>" for part in parts)
    return "\n".join("<p>" + part.replace("\n", "<br>\n") + "</p>" for part in parts)

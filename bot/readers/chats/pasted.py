"""A chat that was copied from its window, with a name and a time above each message."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

_TIME = r"\d\d?:\d\d(?::\d\d)?(?:\s?[AP]M)?"
_DATE = r"\d[\d./-]{5,9},? "
_TODAY_AT = r"[^\W\d]{3,12} [^\W\d]{1,3} "  # in any language
_MAYBE_TIME = re.compile(r":\d\d")
# The line above a message, as Discord, Telegram and Slack copy it. A bare 3:45 is a song's length.
_HEADING = re.compile(
    rf".{{0,40}} — (?:{_TODAY_AT}|{_DATE}|(?!\d:\d\d\s*$)){_TIME}(?: Uhr)?\s*"
    rf"|.{{1,40}}(?:, \[{_DATE}{_TIME}\]|\S  {_TIME})\s*"
)
# Discord puts a name with a badge on a line of its own.
_BADGED_NAME = re.compile(r"\n(?:(?:APP|BOT|OP)\n)? — \n?")


def is_chat(text: str) -> bool:
    """Whether names and times mark its opening lines, however those are punctuated."""
    lines = _lines(text[:4000])
    return sum(map(_is_heading, lines)) * 5 > len(lines)


def lines_said(blocks: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    """The lines that have text, less those with only a name and a time."""
    for block in blocks:
        lines = _lines(block)
        said = [line for line in lines if ":" not in line[-20:] or not _is_heading(line)]
        skipped.update(["name and date lines"] * (len(lines) - len(said)))
        yield from said


def _is_heading(line: str) -> bool:
    return bool(_MAYBE_TIME.search(line, 0, 80) and _HEADING.fullmatch(line))


def _lines(text: str) -> list[str]:
    text = _BADGED_NAME.sub(" — ", text) if "—" in text else text
    return list(filter(str.strip, text.split("\n")))

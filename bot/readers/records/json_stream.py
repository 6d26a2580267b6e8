"""Streams the records of a JSON or JSON Lines file without holding the whole of it.

The outer containers are walked here; each record inside them is parsed by the standard library.
"""

import gc
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bot.errors import LoremError
from bot.readers.text_file import LONGEST_RECORD, TextFile

type Path = tuple[str, ...]
type Group = tuple[Path, list[Any]]

_GROUP_SIZE = 1000
_GROUP_LENGTH = 50_000
_MARGIN = 16  # a value that stops this near the end of what was read may be cut short
# A float stays as it was written, since it may be an id that a spreadsheet gave a ".0".
_DECODER = json.JSONDecoder(strict=False, parse_float=str)
_decode = _DECODER.raw_decode
_scan = _DECODER.scan_once  # type: ignore[attr-defined]  # the same, less one call a record
_SPACE = re.compile(r"\s*+")
_LINE_GAP = re.compile(r",?\s*+")
_COMMA = re.compile(r"\s*+,\s*+")
_BETWEEN_OBJECTS = re.compile(r'\}\s*+,\s*+(\{\s*+"\w*+")')
_ID_KEY = re.compile(r"\d+|[0-9a-f-]{16,}")
# Telegram has written control characters as \xNN, which JSON does not allow.
_BYTE_ESCAPE = re.compile(r"(\\\\)|\\x[0-9a-fA-F]{2}")
# Each of these is a whole chat, so it is walked like a file's outer object.
_CHAT_LISTS = {("chats", "list"), ("left_chats", "list")}


def groups(file: TextFile, start: int) -> Iterator[Group]:
    """Runs of records, each run with the keys that lead to it. Keys that are ids are `*`.

    A record is a line of JSON Lines, an item of an array, or a plain member of an outer object.
    """
    stream = _Stream(file, start)
    try:
        if is_json_lines(file.head[start:]):
            while not stream.is_over():
                yield (), stream.run(_LINE_GAP, 0)
        while not stream.is_over():
            yield from stream.walk((), 0)
    except RecursionError:
        raise stream.too_deep() from None


def is_json_lines(head: str) -> bool:
    head = head.lstrip()
    try:
        return bool(head[_decode(head)[1] :].strip(" \t\n;`"))
    except ValueError, RecursionError:
        return False


class _Stream:
    def __init__(self, file: TextFile, start: int) -> None:
        self._file = file
        self._blocks = file.blocks()
        self._text = ""
        self._at = 0
        self._lines_before = 0
        self._read_more()
        self._at = start

    def walk(self, path: Path, depth: int) -> Iterator[Group]:
        if self.peek() not in ("{", "["):
            yield path, [self._value(depth)]
        elif depth >= self._file.max_depth:
            raise self.too_deep()
        elif self.take("{"):
            for _ in self._members("}"):
                yield from self.walk((*path, self._key()), depth + 1)
        elif self.take("["):
            if self.peek() == "]":
                yield path, []
            for _ in self._members("]"):
                if path in _CHAT_LISTS:
                    yield from self.walk(path, depth + 1)
                else:
                    yield path, self.run(_COMMA, depth + 1)

    def run(self, separator: re.Pattern[str], depth: int) -> list[Any]:
        """The next value, and those after it that are plainly whole and sound."""
        values = [self._value(depth)]
        text, at, room = self._text, self._at, self._file.max_depth - depth
        if separator is _COMMA and (more := self._many(room)):
            return values + more
        last = len(text) - _MARGIN
        try:
            for _ in range(_GROUP_SIZE):
                if not (gap := separator.match(text, at)):
                    break
                value, end = _scan(text, gap.end())
                if end > last or (end - at > 2 * room and _is_deeper(value, text[at:end], room)):
                    break
                values.append(value)
                at = end
        except ValueError, RecursionError, StopIteration:
            pass  # the next run starts with this value, and reads on or reports it
        self._at = at
        return values

    def _many(self, room: int) -> list[Any]:
        """Parses many records in one call, up to the last boundary that looks like the one here.

        If that place is inside a record, the brackets do not match, and this gives nothing.
        """
        text, at = self._text, self._at
        if not (between := _BETWEEN_OBJECTS.match(text, at - 1)):
            return []
        end = text.rfind(between[0], at, at + _GROUP_LENGTH) + 1
        source = f"[{text[between.start(1) : end]}]"
        with suppress(ValueError, RecursionError):
            values: list[Any] = _DECODER.decode(source)
            if values and not _is_deeper(values, source, room + 1):
                self._at = end
                return values
        return []

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def is_over(self) -> bool:
        """Passes what may follow an outermost value: a separator, or the end of a code fence."""
        while self.peek() in (",", ";", "`"):
            self._at += 1
        return not self.peek()

    def take(self, mark: str) -> bool:
        found = self.peek() == mark
        self._at += found
        return found

    def too_deep(self) -> LoremError:
        return LoremError(
            f"{self._file.name} is nested more than {self._file.max_depth} levels deep at line "
            f"{self._line(self._at):,}. Flatten it, or raise LOREM_MAX_JSON_DEPTH."
        )

    def _members(self, closer: str) -> Iterator[None]:
        """Stops before each member of the container that was just opened."""
        while not self.take(closer):
            yield
            if not self.take(",") and self.peek() != closer:
                raise self._broken(self._at, f"expecting ',' or '{closer}'")

    def _key(self) -> str:
        if self.peek() != '"':
            raise self._broken(self._at, "expecting a name in double quotes")
        key: str = self._value(0)
        if not self.take(":"):
            raise self._broken(self._at, "expecting ':'")
        return "*" if _ID_KEY.fullmatch(key) else key

    def _value(self, depth: int) -> Any:
        self.peek()
        while True:
            try:
                value, end = _decode(self._text, self._at)
            except json.JSONDecodeError as error:
                cut_short = "Unterminated" in error.msg or error.pos > len(self._text) - _MARGIN
                if not (cut_short and self._read_more()):
                    raise self._broken(error.pos, error.msg.lower()) from None
            except ValueError:
                raise self._broken(self._at, "a number of thousands of digits") from None
            else:
                if end <= len(self._text) - _MARGIN or not self._read_more():
                    break
        if _is_deeper(value, self._text[self._at : end], self._file.max_depth - depth):
            raise self.too_deep()
        self._at = end
        return value

    def _read_more(self) -> bool:
        """Doubles the unparsed text, so that parsing a long record again stays linear."""
        unparsed = len(self._text) - self._at
        if unparsed > LONGEST_RECORD:
            raise self._file.overlong(self._line(self._at))
        more = ""
        for block in self._blocks:
            more += _BYTE_ESCAPE.sub(r"\1", block) if "\\x" in block else block
            if len(more) > min(unparsed, LONGEST_RECORD - unparsed):
                break
        if more:
            self._lines_before = self._line(self._at) - 1
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _line(self, at: int) -> int:
        return self._lines_before + self._text.count("\n", 0, at) + 1

    def _broken(self, at: int, fault: str) -> LoremError:
        if at >= len(self._text):
            return self._file.broken(self._line(at), "the JSON stops before it is complete")
        fault = fault.removesuffix(" at").removesuffix(" starting")
        near = self._text[at : at + 20].partition("\n")[0]
        return self._file.broken(self._line(at), f"invalid JSON, {fault} at {near!r}")


def _is_deeper(value: Any, source: str, levels: int) -> bool:
    if source.count("{") + source.count("[") <= levels:
        return False
    inside = [value]
    for _ in range(levels):
        # The members of all the lists and dicts among them, ten times faster than by a loop.
        if not (inside := gc.get_referents(*inside)):
            return False
    return any(isinstance(member, dict | list) for member in inside)

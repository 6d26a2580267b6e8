"""A file's bytes as a stream of text."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from bot.errors import LoremError

# In characters: a block is under 1 MB in any script.
BLOCK = 200_000
HEAD = 64_000
LONGEST_RECORD = 2_000_000

DAMAGE = "\ufffd"  # stands for bytes that do not fit the encoding

_BREAKS = ("\n\n", "\n", " ", "\t", "。")


class NoTextError(LoremError):
    """A file holds nothing to learn. In an archive, such a file is skipped."""


class TextFile:
    """What every reader is given: the text, the user's options and a tally of what is left out."""

    def __init__(
        self,
        data: bytes,
        name: str,
        encoding: str = "utf-8",
        column: str | None = None,
        max_depth: int = 64,
    ) -> None:
        self.data = data
        self.name = name
        self.encoding = encoding
        self.column = column
        self.max_depth = max_depth
        self.skipped: Counter[str] = Counter()
        self.bytes_read = 0

    def is_named(self, *suffixes: str) -> bool:
        return self.name.lower().endswith(suffixes)

    @cached_property
    def head(self) -> str:
        """The opening text, by which a format is recognised."""
        return next(self._chunks(HEAD), "")

    def blocks(self) -> Iterator[str]:
        """The whole text from its start, with every kind of line end as a newline."""
        return in_blocks(self._chunks(BLOCK))

    def lines(self) -> Iterator[str]:
        """The whole text from its start, each line with its newline."""
        return chain.from_iterable(map(io.StringIO, self.whole_lines()))

    def entries(self, heading: re.Pattern[str]) -> Iterator[tuple[re.Match[str], str]]:
        """Each line that starts with `heading`, with the text from there to the next such line."""
        opened, text = None, ""
        for number, line in enumerate(self.lines(), 1):
            if match := heading.match(line):
                if opened:
                    yield opened, text
                opened, text = match, line[match.end() :]
            elif len(text) > LONGEST_RECORD:
                raise self.overlong(number)
            else:
                text += line
        if opened:
            yield opened, text

    def broken(self, line: int, fault: str) -> LoremError:
        return LoremError(
            f"{self.name} breaks at line {line:,}: {fault}. Mend it there or export it again."
        )

    def overlong(self, line: int) -> LoremError:
        return LoremError(
            f"{self.name} has a record of over {LONGEST_RECORD:,} characters at line {line:,}. "
            "Split it up, or save its text as a plain .txt file."
        )

    def whole_lines(self) -> Iterator[str]:
        """The whole text from its start, in blocks that cut no line."""
        line, rest = 1, ""
        for chunk in self._chunks(BLOCK):
            whole, newline, rest = (rest + chunk).rpartition("\n")
            yield whole + newline
            line += chunk.count("\n")
            if len(rest) > LONGEST_RECORD:
                raise self.overlong(line)
        yield rest

    def _chunks(self, size: int) -> Iterator[str]:
        raw = io.BytesIO(self.data)
        stream = io.TextIOWrapper(raw, self.encoding, errors="replace")
        try:
            while chunk := stream.read(size):
                # Damage is rare. So much of it means that the encoding is wrong.
                if DAMAGE in chunk and chunk.count(DAMAGE) > 20 + len(chunk) // 100:
                    raise UnicodeError
                self.bytes_read = raw.tell()
                yield chunk.replace("\ufeff", "") if "\ufeff" in chunk else chunk  # `in` is faster
        except UnicodeError:  # also raised for UTF-16 or UTF-32 without its byte order mark
            raise LoremError(
                f"Much of {self.name} is not valid {self.encoding}. "
                "Save it as UTF-8, or name its encoding with the encoding option."
            ) from None


def printable(text: str, longest: int = 80) -> str:
    """A user's text, fit to stand in a one-line message."""
    if len(text) > longest:
        text = f"{text[: longest // 2]}…{text[-longest // 2 :]}"
    return "".join(character if character.isprintable() else " " for character in text).strip()


def in_blocks(texts: Iterable[str]) -> Iterator[str]:
    """The same text in blocks, each cut at the widest break near its end."""
    held: list[str] = []
    size = 0
    for text in texts:
        held.append(text)
        size += len(text)
        if size > BLOCK:
            text, start = "".join(held), 0
            while len(text) - start > BLOCK:
                end = _last_break(text, start + BLOCK // 2, start + BLOCK)
                yield text[start:end]
                start = end
            held, size = [text[start:]], len(text) - start
    if size:
        yield "".join(held)


def _last_break(text: str, start: int, end: int) -> int:
    for mark in _BREAKS:
        if (at := text.rfind(mark, start, end)) >= 0:
            return at + len(mark)
    return end

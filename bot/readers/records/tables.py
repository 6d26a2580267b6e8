"""CSV and TSV, as programs and spreadsheets write them."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from bot.errors import LoremError
from bot.readers.batches import Contents, Record, plain_name, post_batches
from bot.readers.chats.discord import CSV_HEADER, CSV_ROW
from bot.readers.chats.exports import Export, export_with
from bot.readers.records.columns import (
    MOST_COLUMNS,
    SAMPLED_CHARACTERS,
    SAMPLED_RECORDS,
    choose_column,
    is_bot_flag,
    is_text_name,
    marks_a_bot,
)
from bot.readers.text_file import LONGEST_RECORD, TextFile, printable

_SEPARATORS = "\t,;|"
_MOST_TITLE_ROWS = 20
_GLANCE = 4_000  # enough of a file to see that it is prose
_LABEL = re.compile(r"#|[^\W\d][\w ()/#%:.-]{0,40}(?<!\.)")


@dataclass(frozen=True)
class _Layout:
    separator: str
    quote: str | None
    rows_above: int  # titles and the header; empty rows do not count
    names: list[str]
    has_header: bool
    regularity: float  # the share of sampled rows that are as wide as the header
    sample: list[list[str]]

    @property
    def names_its_text(self) -> bool:
        return self.has_header and any(map(is_text_name, self.names))

    @property
    def export(self) -> Export | None:
        return export_with(dict.fromkeys(map(plain_name, self.names), ""))

    @property
    def is_spaced(self) -> bool:
        """Prose puts a space after its commas."""
        spaced = sum(any(cell.startswith(" ") for cell in row[1:]) for row in self.sample)
        return spaced * 5 > len(self.sample)


def read(file: TextFile) -> Contents | None:
    if not (layout := _layout(file)):
        return None
    names = layout.names
    if (export := layout.export) and export.is_wanted(file):
        return export.read(file, lambda: _records(file, layout))
    if len(names) == 1 and ",".join(CSV_HEADER) in file.head[:100]:
        raise LoremError(
            f"{file.name} is a Discord export with all its columns in one, as a spreadsheet may "
            "save it. Use the export as it was written."
        )
    samples = {
        name: [row[index][:SAMPLED_CHARACTERS] for row in layout.sample if index < len(row)]
        for index, name in enumerate(names)
    }
    name = names[0] if len(names) == 1 and file.column is None else choose_column(file, samples)
    kind = "TSV" if layout.separator == "\t" and len(names) > 1 else "CSV"
    format = f'{kind}, column "{printable(name)}"'
    return Contents(format, post_batches(_texts(file, layout, names.index(name)), file.skipped))


def _layout(file: TextFile) -> _Layout | None:
    csv.field_size_limit(LONGEST_RECORD)
    if CSV_ROW.match(file.head):
        return _Layout(",", '"', 0, CSV_HEADER, False, 1, [])
    expected = file.is_named(".csv", ".tsv", ".tab") or file.column is not None
    head = file.head if expected else file.head[:_GLANCE]
    marks = [mark for mark in _SEPARATORS if expected or mark in head]
    layouts = [layout for mark in marks if (layout := _layout_with(mark, '"', head, file.column))]
    # An export's header settles it, whatever the file is called and however its rows look.
    if exports := [layout for layout in layouts if layout.export and layout.rows_above < 4]:
        layouts = exports
    elif file.is_named(".md", ".markdown"):
        return None
    elif not file.is_named(".csv", ".tsv", ".tab"):
        layouts = [layout for layout in layouts if _is_clearly_a_table(layout, file.column)]
    best = max(layouts, key=_merit, default=None)
    if best and best.separator == "\t" and not _is_well_quoted(file, best):
        return _layout_with("\t", None, head, file.column)
    return best


def _is_well_quoted(file: TextFile, layout: _Layout) -> bool:
    """Many writers of TSV quote nothing, so their quotation marks are part of the text."""
    try:
        deque(_rows(file, layout, text_is_last=True), maxlen=0)
    except LoremError:
        return False
    return True


def _merit(layout: _Layout) -> tuple[bool, bool, bool, float, int]:
    width = len(layout.names)
    regular = layout.regularity > 0.5 and (layout.has_header or not layout.is_spaced)
    is_table = width > 1 and (regular or layout.names_its_text)
    headed = is_table and layout.has_header
    return headed, layout.names_its_text, is_table, layout.regularity, width if is_table else -width


def _is_clearly_a_table(layout: _Layout, column: str | None) -> bool:
    if len(layout.names) == 1 or layout.regularity < 0.8 or not layout.sample:
        return False
    if column is not None or (layout.names_its_text and layout.regularity > 0.9):
        return True
    indented = not all(row[0].strip() for row in layout.sample)
    headed = layout.has_header and "".join(layout.names).isascii()
    return (
        len(layout.sample) > 2
        and layout.regularity > 0.9
        and not layout.is_spaced
        and (headed or (layout.separator == "\t" and not indented))
    )


def _layout_with(
    separator: str, quote: str | None, head: str, column: str | None
) -> _Layout | None:
    reader = csv.reader(io.StringIO(head), delimiter=separator, quotechar=quote)
    rows = list(islice(filter(_has_content, reader), SAMPLED_RECORDS))
    if not rows:
        return None
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda width: (widths[width], width))
    at = _header_index(rows[:_MOST_TITLE_ROWS], width, column)
    has_header = at is not None
    if at is None:
        at = next(index for index, row in enumerate(rows) if len(row) == width)
        at = at if width > 1 and all(len(row) == 1 for row in rows[:at]) else 0
    names = _names(rows[at] if has_header else [""] * width)
    sample = rows[at + has_header :]
    # A header may end with a separator, and some writers leave out a row's last, empty field.
    fitting = (len(names), len(names) - 1) if has_header and len(names) > 2 else (len(names),)
    regularity = sum(len(row) in fitting for row in sample) / len(sample) if sample else 1
    return _Layout(separator, quote, at + has_header, names, has_header, regularity, sample)


def _header_index(rows: list[list[str]], width: int, column: str | None) -> int | None:
    """The first row that names the text, else the first full row if it is all labels."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    most = max(map(len, filled))
    for index, cells in enumerate(filled):
        is_title = len(cells) == 1 and most > 1 and width > 1
        if not is_title and _names_the_text(cells, column) and (width > 1 or index < 3):
            return index
    for index, cells in enumerate(filled):
        if width > 1 and len(rows[index]) >= width and len(cells) * 2 > most:
            is_a_sentence = width == 2 and rows[index][1].startswith(" ")
            recurs = any(row[0] == rows[index][0] and row != rows[index] for row in rows[index:])
            if is_a_sentence or (recurs and rows[index][0]) or not all(map(_is_label, cells)):
                return None
            # A row with gaps above a full row of labels only names groups of columns.
            below = filled[index + 1] if index + 1 < len(filled) else []
            return index + (len(below) > len(cells) and all(map(_is_label, below)))
    return None


def _names_the_text(cells: list[str], column: str | None) -> bool:
    if column and not column.isdigit() and plain_name(column) in map(plain_name, cells):
        return True
    labels = list(filter(_is_label, cells))
    return len(labels) * 2 > len(cells) and any(map(is_text_name, labels))


def _is_label(cell: str) -> bool:
    return bool(_LABEL.fullmatch(cell)) and cell.count(" ") < 3


def _names(header: list[str]) -> list[str]:
    """A column without a name of its own goes by its number."""
    names: list[str] = []
    for number, cell in enumerate(header[:MOST_COLUMNS], 1):
        name = cell.strip()
        names.append(name if name and name not in names else f"{name} {number}".strip())
    return names


def _has_content(row: list[str]) -> bool:
    return "".join(row).strip() not in ("", "```")  # a pasted table may end with its code fence


def _rows(file: TextFile, layout: _Layout, *, text_is_last: bool = False) -> Iterator[list[str]]:
    """The rows under the header, each at least as wide as it."""
    width = len(layout.names)
    line = 1  # where the row being read starts

    def blocks() -> Iterator[io.StringIO]:
        size = 0  # of the blocks in which no row ended
        for block in file.whole_lines():
            before = line
            yield io.StringIO(block)
            size = size + len(block) if line == before else 0
            if size > LONGEST_RECORD:
                raise file.overlong(line)

    reader = csv.reader(
        chain.from_iterable(blocks()),
        delimiter=layout.separator,
        quotechar=layout.quote,
        strict=True,
        skipinitialspace=True,
    )
    above = layout.rows_above
    try:
        for row in reader:
            if len(row) == width and not above and row[0][:1].isalnum():  # nearly every row
                yield row
            elif not _has_content(row):
                pass
            elif above:
                above -= 1
            elif len(row) == width:
                yield row
            elif not _has_content(row[width:]) or width == MOST_COLUMNS:
                yield row + [""] * (width - len(row))
            elif text_is_last:  # its separators were not quoted
                yield [*row[: width - 1], f"{layout.separator} ".join(row[width - 1 :])]
            else:
                raise _misaligned(file, line, len(row), width)
            line = reader.line_num + 1
    except csv.Error:
        raise file.broken(line, "a quoted field is not closed, or has a lone quote in it") from None


def _misaligned(file: TextFile, line: int, fields: int, width: int) -> LoremError:
    return file.broken(line, f"a row of {fields:,} fields in a table of {width} columns")


def _records(file: TextFile, layout: _Layout) -> Iterator[Record]:
    keys = [plain_name(name) for name in layout.names]
    return (dict(zip(keys, row, strict=False)) for row in _rows(file, layout))


def _texts(file: TextFile, layout: _Layout, index: int) -> Iterator[str]:
    flag = next((at for at, name in enumerate(layout.names) if is_bot_flag(name)), None)
    header = layout.names if layout.has_header else None
    for row in _rows(file, layout, text_is_last=index == len(layout.names) - 1):
        if flag is not None and marks_a_bot(row[flag]):
            file.skipped["bot messages"] += 1
        elif row != header:  # files joined together repeat it
            yield row[index]

"""The text layer of a PDF, without the numbers and titles that repeat on its pages."""

import re
from collections import Counter

from bot.markov.text.punctuation import CLOSING_MARKS, SENTENCE_ENDS
from bot.readers.documents import parsers
from bot.readers.documents.parser_process import ParserProcess
from bot.readers.text_file import NoTextError

_MARGIN_LINES = 2  # at the top of a page, and at its foot
_PAGE_NUMBER = re.compile(r"\W*+(?:(?i:page )?\d{1,4}(?: ?(?:of|/) ?\d++)?|[ivx]{1,6})\W*+")
_HYPHEN_AT_LINE_END = re.compile("[\x02\ufffe]\n?")  # as the parser marks it


def pages_of(name: str, data: bytes, process: ParserProcess) -> list[str]:
    found = process.run(name, parsers.pdf_pages, data)
    if found == "encrypted":
        raise NoTextError(f"{name} is an encrypted PDF. Save it again without a password.")
    if isinstance(found, str):
        raise NoTextError(f"{name} is a damaged PDF. Download it again.")
    return found


def text_of(name: str, found: list[str], skipped: Counter[str]) -> str:
    pages = [[line.strip() for line in page.splitlines() if line.strip()] for page in found]
    lines = _without_margins(pages, skipped)
    if not lines:
        raise NoTextError(
            f"{name} is a PDF with no text layer, such as a scan. Run it through OCR first."
        )
    skipped += Counter({"pages without text": pages.count([])})
    # A PDF does not mark paragraphs, but their last lines stop short.
    full = sorted(map(len, lines))[len(lines) * 3 // 4] * 0.8
    ends = tuple(SENTENCE_ENDS)
    text = "".join(
        line + "\n" * (1 + (len(line) < full and line.rstrip(CLOSING_MARKS).endswith(ends)))
        for line in lines
    )
    return _HYPHEN_AT_LINE_END.sub("", text)


def _without_margins(pages: list[list[str]], skipped: Counter[str]) -> list[str]:
    def margins(page: list[str]) -> list[str]:
        return page[:_MARGIN_LINES] + page[-_MARGIN_LINES:]

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    counts = Counter(each for page in pages for each in set(map(shape, margins(page))))
    everywhere = Counter(shape(line) for page in pages for line in page)
    kept = []
    for page in pages:
        for number, line in enumerate(page):
            in_margin = min(number, len(page) - 1 - number) < _MARGIN_LINES
            on_pages = counts[shape(line)] if in_margin else 0
            # A refrain repeats too, but not only in the margins. A title is not a sentence.
            repeats = on_pages >= min(3, max(2, len(pages))) and not line.endswith((".", "”", '"'))
            if (repeats and on_pages * 2 > everywhere[shape(line)]) or (
                number in (0, len(page) - 1) and _PAGE_NUMBER.fullmatch(line)
            ):
                skipped["page numbers and running titles"] += 1
            else:
                kept.append(line)
    return kept

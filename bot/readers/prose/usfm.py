"""Scripture in USFM, as translators publish it, without its markers and notes."""

import re
from collections import Counter

from bot.readers.batches import Contents
from bot.readers.prose.plain import read_blocks
from bot.readers.text_file import TextFile

_SIGN = re.compile(r"\s*+\\id [A-Z\d]{3}\b")
_NOTE = re.compile(r"\\(f|fe|x|fig|rq|va|vp|ca) [^\\]*+(?:\\(?!\1[ *])[^\\]*+)*\\\1\*")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        # What describes the book, and its references and speakers, takes up the rest of a line.
        (r"\\(?:ide?|usfm|sts|rem|h|toca?|c[lp]|[ms]?r|sp)\d?\b.*+", ""),
        (r"\n?\\(?:c\s\d++|[pm]\b|(?:pi|mt|ms|s)\d?\b)\s?", "\n\n"),
        (r"\\v\s\S++\s?", ""),
        (r"\|[^|\\\n]*+(?=\\[+\w-]*+\*)", ""),  # a word's attributes
        (r"\\(?:[+\w-]*+\*|[+\w-]++ ?)", ""),
    ]
]


def read(file: TextFile) -> Contents | None:
    if not _SIGN.match(file.head):
        return None
    blocks = (_without_markers(block, file.skipped) for block in file.blocks())
    return read_blocks("USFM scripture", blocks, file.skipped)


def _without_markers(text: str, skipped: Counter[str]) -> str:
    text, notes = _NOTE.subn("", text)
    skipped += Counter({"notes": notes})
    for marker, replacement in _REWRITES:
        text = marker.sub(replacement, text)
    return text

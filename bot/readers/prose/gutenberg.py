"""Leaves out what Project Gutenberg wraps around each book, wherever in a file it stands."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

# No header or licence is longer than this. If its other end is not this near, the text is kept.
_REACH = 40_000

_PARAGRAPH_END = r".{0,200}(?:\n[^\n*].{0,200}){0,%d}"
_CREDIT = (
    r"\s*+(?:produced by|(?:this )?e-?(?:text|book) (?:was )?(?:prepared|produced)"
    r"|transcribed (?:from|by)|scanned by|an anonymous volunteer|further corrections by)"
) + _PARAGRAPH_END % 8
_STARRED = (
    r"\*\*\* ?%s OF TH(?:E|IS) PROJECT GUTENBERG(?:.{0,200}?(?:\n.{0,200}?)??\*\*\*|.{0,200})"
)
_MARKER = re.compile(
    rf"\n *+(?=[*E])(?:(?P<start>{_STARRED % 'START'}(?:{_CREDIT}){{0,3}})"
    rf"|(?P<end>{_STARRED % 'END'})"
    rf"|End of (?:the |this )?Project Gutenberg{_PARAGRAPH_END % 1})",
    re.IGNORECASE,
)
_HEADER = re.compile(
    r"(?:The )?Project Gutenberg(?:['’]s| E-?(?:book|text)\b)|This ebook is for the use of anyone",
    re.IGNORECASE,
)
_LICENCE_END = re.compile(r"about\s++new\s++e[bB]ooks\.(?:\s*+\*\*\*FINIS\*\*\*)?")


def without_gutenberg(blocks: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    held = ""
    for block, following in pairwise(chain(blocks, [""])):
        text, held = held + block, ""
        if "Gutenberg" not in text and ("*" not in text or "GUTENBERG" not in text):
            yield text
            continue
        text = "\n" + text
        # What starts near the end of a block is judged with the next, once it can be seen whole.
        limit = text.rfind("\n", 0, max(1, len(text) - _REACH)) + 1 if following else len(text)
        limit = max(limit, len(text) - 2 * _REACH)
        kept, done = [], 1
        for start, end in _boilerplate(text):
            if start >= limit - 1 and following:
                break
            skipped["Project Gutenberg notices"] += 1
            kept.append(text[done:start])
            done = end
        cut = max(done, limit)
        yield "".join([*kept, text[done:cut]])
        held = text[cut:]


def _boilerplate(text: str) -> Iterator[tuple[int, int]]:
    done = 0
    for marker, following in pairwise([*_MARKER.finditer(text), None]):
        assert marker
        start, end = marker.span()
        if marker["start"] and (header := _HEADER.search(text, max(done, start - _REACH), start)):
            start = header.start()
        if marker["end"]:
            reach = min(end + _REACH, following.start() if following else len(text))
            if licence := _LICENCE_END.search(text, end, reach):
                end = licence.end()
        yield start, end
        done = end

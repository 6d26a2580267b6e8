"""Markdown, read as prose without its markup or its code."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from bot.cleaning.markup import without_entities, without_formatting
from bot.readers.batches import Contents
from bot.readers.prose.plain import read_blocks
from bot.readers.text_file import TextFile

_GLANCE = 8_000
_HEADING = re.compile(r"^#{1,6} \S", re.MULTILINE)
_OTHER_MARKUP = re.compile(r"\n```|\]\(|\*\*\w|\n##+ |\n[-*] ")
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n[\w-]++ ?[:=].{0,4000}?\n\1\n", re.DOTALL)
_FENCE = re.compile(
    r"^[ >]*+(?:(?:[-*+]|\d{1,3}[.)]) ++)?(`{3,}+(?=[^`\n]*+$)|~{3,}+)[^\n]*+", re.MULTILINE
)
_TARGET = r"(?:\((?:[^\[()\n]++|\([^\[()\n]*+\)){0,9}\)|\[[^\[\]\n]*+\])"
_REWRITES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"<!--(?:[^<-]++|-(?!->)|<(?!!--))*-->", ""),
        (r"<(?:br|/p|/td|/li) ?/?>", " "),
        (r"</?[a-zA-Z][a-zA-Z\d]*+(?: [^<>]*+)?/?>", ""),
        (rf"!\[[^\[\]]*+\]{_TARGET}", ""),  # images
        (r"^ *+\[[^\[\]\n^]++\]: .*+", ""),  # the targets of references
        (r"\[\^[^\[\]\n]++\]:?", ""),  # the marks of footnotes
        (rf"\[([^\[\]]*+)\]{_TARGET}", r"\1"),
        (r"^[-=*_|: ]{3,}+$", ""),  # rules, and the lines under headings
        (r"^[ \t>]*+(?:#{1,6} |[-*+] (?:\[[ xX]\] )?|\d{1,3}[.)] )?", ""),
        (r" #++$|^\||\|$|\\$", ""),
        (r" \| ", " "),
    ]
]


def read(file: TextFile) -> Contents | None:
    glance = file.head[:_GLANCE]
    marked_up = "# " in glance and _HEADING.search(glance) and _OTHER_MARKUP.search(glance)
    if not (marked_up or file.is_named(".md", ".markdown")):
        return None
    blocks = map(_without_markup, _without_code(file.blocks(), file.skipped))
    return read_blocks("Markdown", blocks, file.skipped)


def _without_code(blocks: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    fence = ""  # the open one, which may close in a later block
    for number, block in enumerate(blocks):
        first, *rest = _FENCE.split(block if number else _FRONT_MATTER.sub("", block))
        kept = [] if fence else [first]
        for mark, text in zip(rest[::2], rest[1::2], strict=True):
            if not fence:
                fence = mark
                skipped["code blocks"] += 1
            elif mark.startswith(fence):
                fence = ""
                kept.append(text)
        yield "".join(kept)


def _without_markup(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    # A mark without its partner does not reach into the next paragraph.
    return without_entities("\n\n".join(map(without_formatting, text.split("\n\n"))))

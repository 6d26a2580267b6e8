"""Plain text: running prose as one passage, or a list of short items as a passage a line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from bot.cleaning.clean import clean_text, normalise
from bot.readers.batches import Batch, Contents, one_passage, text_batches
from bot.readers.prose.gutenberg import without_gutenberg
from bot.readers.text_file import TextFile

_RUN = 30  # lines sampled together
_FEW_LINES = 20
_NARROWEST_WRAP = 45
_WIDEST_WRAP = 150
_SENTENCE_MARK = re.compile(r"[.!?…।؟։።](?![^\s\"'”’»)\]_*])|[。！？]")
_LINE_PUNCTUATION = tuple(".!?…।؟։።。！？,;:，、；：\"'”’»」』—-")
_UNSPACED = r"[\u0e00-\u0e7f\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff9f]"
_WRAP_IN_UNSPACED = re.compile(rf"\n(?<={_UNSPACED}\n)(?={_UNSPACED})")
_CODE_BLOCK = re.compile(r"```.+?```", re.DOTALL)
_ATTRIBUTED = re.compile(r"[.!?\"”»] [-–—―~] ?[^\n.!?]{0,40}\w$", re.MULTILINE)
# The labels and times of lyrics, bullets, and the line between two fortunes.
_ITEM_MARK = re.compile(
    r"\n(?:\[(?:(?:verse|(?:pre-|post-)?chorus|bridge|intro|outro|hook|refrain)\b[^\]\n]{0,60}"
    r"|\d\d:\d\d\.\d{2,3})\]|[-•] |%$)",
    re.IGNORECASE | re.MULTILINE,
)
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
_PREFIX = re.compile(
    rf"\[(?:{_DATE})?{_TIME}\] ?(?:<[^<>]{{1,40}}>|[^:]{{1,40}}:) "
    rf"|(?:{_DATE})?{_TIME} <[^<>]{{1,40}}> "
)


def read(file: TextFile) -> Contents:
    return read_blocks("plain text", file.blocks(), file.skipped)


def read_blocks(format: str, blocks: Iterable[str], skipped: Counter[str]) -> Contents:
    """Reads text from which its own format's markup is gone."""
    blocks = (block for block in without_gutenberg(blocks, skipped) if not block.isspace())
    first = next(blocks, "")
    blocks = chain([first], blocks)
    lines = _sample(first)
    width = sorted(map(len, lines))[len(lines) * 9 // 10] if lines else 0
    if _is_chat(first) or _are_items(lines, width) or _are_few_items(lines, width):
        return Contents(f"{format}, one item a line", _item_batches(blocks, skipped))
    cleaned = (clean_text(block, skipped) for block in blocks)
    return Contents(format, one_passage(_paragraphs(block, width) for block in cleaned))


def _sample(block: str) -> list[str]:
    """Lines from all through the block, so that a table of contents does not decide."""
    lines = block.split("\n")
    starts = range(0, len(lines), max(_RUN, len(lines) // 8))
    sample = normalise("\n".join(line for at in starts for line in lines[at : at + _RUN]))
    return [line.strip() for line in sample.split("\n") if line.strip()]


def _are_items(lines: list[str], width: int) -> bool:
    """Whether line ends, more than punctuation, show where things end."""
    if len(lines) < 3:
        return False
    text = "\n".join(lines)
    if len(_SENTENCE_MARK.findall(text)) * 10 < len(lines):
        return True
    if len(_ATTRIBUTED.findall(text)) * 2 > len(lines):  # quotations, each with who said it
        return True
    # A wrapped line ends because the next word did not fit; an item ends with room to spare.
    items = [
        line
        for line, following in pairwise(lines)
        if not line.endswith(_LINE_PUNCTUATION)
        and len(line) + len(following[:12].partition(" ")[0]) < width * 0.85
    ]
    return len(items) > len(lines) * 0.35 and len("".join(items)) > len("".join(lines)) * 0.15


def _are_few_items(lines: list[str], width: int) -> bool:
    """In a few lines the longest shows no margin, and capitals say as much as punctuation."""
    text = "".join(lines)
    if len(lines) > _FEW_LINES or len(text) > len(lines) * 80:
        return False
    narrowest = _NARROWEST_WRAP // 2 if re.search(_UNSPACED, text) else _NARROWEST_WRAP
    full = max(width, narrowest) * 0.85
    ended = wrapped = 0
    for line, following in pairwise([*lines, ""]):
        if line.endswith(_LINE_PUNCTUATION):
            ended += line.endswith((".", "!", "?")) and following[:1].islower()
        elif following and len(line) + len(following[:12].partition(" ")[0]) >= full:
            wrapped += 1
        else:
            ended += 1
    return ended >= max(2, len(lines) / 3) and ended > wrapped * 2


def _paragraphs(text: str, width: int) -> str:
    if width > _WIDEST_WRAP:
        return re.sub("\n\n*", "\n\n", text)
    return text if text.isascii() else _WRAP_IN_UNSPACED.sub("", text)


def _item_batches(blocks: Iterable[str], skipped: Counter[str]) -> Iterator[Batch]:
    def items() -> Iterator[str]:
        for block in blocks:
            block, code_blocks = _CODE_BLOCK.subn("", normalise(block))
            if code_blocks:
                skipped["code blocks"] += code_blocks
            yield from _said_in(_ITEM_MARK.sub("\n", "\n" + block), skipped)

    return text_batches(items(), skipped)


def _is_chat(text: str) -> bool:
    """Whether names and times mark its opening lines, however those are punctuated."""
    lines = [line for line in _lines(text[:4000]) if line.strip()]
    marked = sum(bool(_HEADING.fullmatch(line) or _PREFIX.match(line)) for line in lines)
    return marked * 5 > len(lines)


def _said_in(text: str, skipped: Counter[str]) -> Iterator[str]:
    """The lines that have text, without names and times."""
    for line in _lines(text):
        if ":" in line and _MAYBE_TIME.search(line, 0, 80):
            if _HEADING.fullmatch(line):
                skipped["name and date lines"] += 1
                continue
            if prefix := _PREFIX.match(line):
                line = line[prefix.end() :]
        if line.strip():
            yield line


def _lines(text: str) -> list[str]:
    return _BADGED_NAME.sub(" — ", text).split("\n")

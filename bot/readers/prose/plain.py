"""Plain text: running prose as one passage, or a list of short items as a passage each."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, groupby, islice, pairwise

from bot.cleaning.clean import clean_text
from bot.cleaning.normalising import normalise
from bot.markov.text.punctuation import CLOSING_MARKS, PAUSES, SENTENCE_ENDS, UNSPACED
from bot.markov.text.words import is_unspaced
from bot.readers.batches import Batch, Contents, one_passage, post_batches
from bot.readers.chats import pasted
from bot.readers.encoding import ungarbled
from bot.readers.prose.gutenberg import without_gutenberg
from bot.readers.prose.labels import without_labels
from bot.readers.text_file import TextFile
from bot.readers.web_markup import without_web_markup

_RUN = 30  # lines sampled together
_FEW_LINES = 20
_LONGEST_ITEM = 10_000  # lines
_NARROWEST_WRAP = 45
_WIDEST_WRAP = 150
_ENDS = tuple(SENTENCE_ENDS)
_PUNCTUATION = tuple(set(SENTENCE_ENDS + PAUSES + CLOSING_MARKS + "—-") - set(")]}*_"))
_CODE_BLOCK = re.compile(r"```.+?```", re.DOTALL)
_ATTRIBUTED = re.compile(r"[.!?\"”»]\s(?:--|[-–—―~]) ?[^\n.!?]{0,40}\w$", re.MULTILINE)
_ATTRIBUTION = re.compile(r"\n(?: ++-|\s?(?:--|[–—―~]))[^\n]{1,120}(?:\n  [^\n]{1,120})?\Z")
_OF_A_POST = re.compile(r"@(?<![\w<]@)\w\w|//t\.co/|^![a-z]", re.MULTILINE)  # handles and commands
# The labels and times of lyrics, and bullets.
_ITEM_MARK = re.compile(
    r"\n(?:\[(?:(?:verse|(?:pre-|post-)?chorus|bridge|intro|outro|hook|refrain)\b[^\]\n]{0,60}"
    r"|\d\d:\d\d\.\d{2,3})\]|[-•] )",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"\n(%%?|([-=*_~#+]) ?\2(?: ?\2){0,99}) *+(?=\n)")
_TEXT_MARKER = re.compile(r"<\|\w{1,20}\|>")


def read(file: TextFile) -> Contents:
    return read_blocks("plain text", file.blocks(), file.skipped)


def read_blocks(format: str, blocks: Iterable[str], skipped: Counter[str]) -> Contents:
    """Reads text from which its own format's markup is gone."""
    blocks = map(_with_markers_apart, without_gutenberg(blocks, skipped))
    first, blocks = _peek(map(ungarbled, blocks))
    if pasted.is_chat(first):
        return _items(f"{format}, one item a line", blocks, pasted.lines_said, skipped)
    first, blocks = _peek(without_labels(blocks, skipped))
    separator = _separator(first)
    sample = _sample(first.replace(f"\n{separator}\n", "\n\n") if separator else first)
    lines = [line for line in sample.split("\n") if line]
    width = sorted(map(len, lines))[len(lines) * 9 // 10] if lines else 0
    if separator:
        if _has_sentences(lines) or _are_wrapped(sample, width):
            return _items(f"{format}, separated items", blocks, _between(separator), skipped)
        blocks = (_SEPARATOR.sub("", f"\n{block}\n") for block in blocks)
    if not (separator or _are_items(lines, width) or _are_few_items(lines, width)):
        return Contents(format, prose_batches(blocks, skipped, width))
    if _are_wrapped(sample, width):
        return _items(f"{format}, one item a paragraph", blocks, _between(""), skipped)
    return _items(f"{format}, one item a line", blocks, pasted.lines_said, skipped)


def prose_batches(blocks: Iterable[str], skipped: Counter[str], width: int = 0) -> Iterator[Batch]:
    cleaned = (clean_text(without_web_markup(block), skipped) for block in blocks)
    return one_passage(_paragraphs(block, width) for block in cleaned)


def _with_markers_apart(block: str) -> str:
    """Texts that were gathered for a language model have `<|endoftext|>` between them."""
    return _TEXT_MARKER.sub("\n%\n", block) if "|" in block else block


def _peek(blocks: Iterable[str]) -> tuple[str, Iterator[str]]:
    blocks = (block for block in blocks if block and not block.isspace())
    first = next(blocks, "")
    return first, chain([first], blocks)


def _sample(block: str) -> str:
    """Lines from all through the block, so that a table of contents does not decide."""
    lines = block.split("\n")
    starts = range(0, len(lines), max(_RUN, len(lines) // 8))
    sample = normalise("\n".join(line for at in starts for line in lines[at : at + _RUN]))
    return "\n".join(line.strip() for line in without_web_markup(sample).split("\n"))


def _separator(block: str) -> str | None:
    """A line of marks that comes every few lines, as `%` does between fortunes."""
    marks = Counter(match[1] for match in _SEPARATOR.finditer(block + "\n"))
    for mark, times in marks.most_common(1):
        is_only_ever_one = mark[0] == "%"  # the others also underline a title or end a scene
        if is_only_ever_one or (times > 1 and times * 15 > block.count("\n")):
            return mark
    return None


def _are_items(lines: list[str], width: int) -> bool:
    """Whether line ends, more than punctuation, show where things end."""
    text = "\n".join(lines)
    if len(_OF_A_POST.findall(text)) * 20 > len(lines) > 1 or text.startswith("RT @"):
        return True
    if len(lines) < 3:
        return False
    if not _has_sentences(lines) and not _fill_the_width(lines, width):
        return True
    if len(_ATTRIBUTED.findall(text)) * 3 > len(lines):  # quotations, each with who said it
        return True
    # Chat opens in lower case and has its stops at line ends. Wrapped prose has them anywhere.
    ends = sum(line.rstrip(CLOSING_MARKS).endswith(_ENDS) for line in lines)
    in_lower_case = sum(line[0].islower() for line in lines)
    if in_lower_case > len(lines) * 0.9 and ends > _count_sentences(text) * 0.6 > 2:
        return True
    ended = [line for line, following in pairwise(lines) if not _is_full(line, following, width)]
    if sum(line[0].islower() for line in ended) * 2 > len(lines):
        return True
    items = [line for line in ended if not line.endswith(_PUNCTUATION)]
    return len(items) > len(lines) * 0.35 and len("".join(items)) > len("".join(lines)) * 0.15


def _are_few_items(lines: list[str], width: int) -> bool:
    """In a few lines the longest shows no margin, and capitals say as much as punctuation."""
    text = "".join(lines)
    if len(lines) > _FEW_LINES or len(text) > len(lines) * 80:
        return False
    width = max(width, _narrowest_wrap(text))
    ended = wrapped = 0
    for line, following in pairwise([*lines, ""]):
        if line.endswith(_PUNCTUATION):
            ended += line.endswith((".", "!", "?")) and following[:1].islower()
        elif following and _is_full(line, following, width):
            wrapped += 1
        else:
            ended += 1
    return ended >= max(2, len(lines) / 3) and ended > wrapped * 2


def _are_wrapped(sample: str, width: int) -> bool:
    """Whether blank lines mark the items, and the line ends inside them only keep a margin."""
    paragraphs = [lines for text in sample.split("\n\n") if (lines := text.strip().splitlines())]
    inner = wrapped = 0
    for lines in paragraphs:
        is_a_sentence = lines[0][0].isupper() or lines[-1].rstrip(CLOSING_MARKS).endswith(_ENDS)
        for line, following in pairwise(lines):
            inner += 1
            wrapped += (
                (width > _NARROWEST_WRAP and len(line) + len(following.partition(" ")[0]) >= width)
                or (is_a_sentence and not following[:1].isupper() and not line.endswith(_ENDS))
                or bool(_ATTRIBUTED.search(f"{line}\n{following}"))
            )
    return len(paragraphs) > 1 and inner < len(paragraphs) * 10 and wrapped > inner * 0.6


def _is_full(line: str, following: str, width: int) -> bool:
    """A wrapped line ends because the next word did not fit. An item ends with room to spare."""
    return len(line) + len(following[:12].partition(" ")[0]) >= width * 0.85


def _fill_the_width(lines: list[str], width: int) -> bool:
    """Shows wrapping in a script that has no full stop, such as Thai."""
    full = sum(_is_full(line, following, width) for line, following in pairwise(lines))
    is_wide = _narrowest_wrap(lines[0]) < width < _WIDEST_WRAP
    return is_wide and full > len(lines) * 0.7 and lines[0].lower() == lines[0].upper()


def _narrowest_wrap(text: str) -> int:
    return _NARROWEST_WRAP // 2 if is_unspaced(text) else _NARROWEST_WRAP


def _has_sentences(lines: list[str]) -> bool:
    return _count_sentences("\n".join(lines)) * 10 >= len(lines)


def _count_sentences(text: str) -> int:
    """A Latin stop counts only at the end of a word, since it also stands in names and numbers."""
    latin = len(re.findall(r"[.!?](?![^\s\"'”’»)\]_*])", text))
    return latin + sum(text.count(mark) for mark in set(text).intersection(_ENDS) - set(".!?"))


def _paragraphs(text: str, width: int) -> str:
    return re.sub("\n\n*", "\n\n", text) if width > _WIDEST_WRAP else _rejoined(text)


def _rejoined(text: str) -> str:
    """A line end inside Chinese, Japanese or Thai is not a space."""
    return text if text.isascii() else _wrap_in_unspaced().sub("", text)


@cache
def _wrap_in_unspaced() -> re.Pattern[str]:
    unspaced = f"[{UNSPACED}\ufe30-\ufe6f]"  # with the small marks of Chinese from Taiwan
    return re.compile(rf"\n(?<={unspaced}\n)(?={unspaced})")


_Splitter = Callable[[Iterable[str], Counter[str]], Iterator[str]]


def _between(separator: str) -> _Splitter:
    """Splits at each line that is the separator, which may be the empty line."""

    def items(blocks: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
        lines = chain.from_iterable(block[1:].splitlines() for block in blocks)
        for is_separator, group in groupby(lines, lambda line: line.strip() == separator):
            while not is_separator and (item := list(islice(group, _LONGEST_ITEM))):
                text = _ATTRIBUTION.sub("", "\n".join(item).rstrip())
                yield _rejoined("\n".join(line.strip() for line in text.split("\n")))

    return items


def _items(format: str, blocks: Iterable[str], split: _Splitter, skipped: Counter[str]) -> Contents:
    def without_marks(block: str) -> str:
        block, code_blocks = _CODE_BLOCK.subn("", normalise(block))
        skipped.update(["code blocks"] * code_blocks)
        return _ITEM_MARK.sub("\n", "\n" + block)

    return Contents(format, post_batches(split(map(without_marks, blocks), skipped), skipped))

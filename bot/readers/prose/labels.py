"""Speakers' names, verse numbers and times, which open lines without being part of their text.

A shape is a label if it opens a good share of the lines, or half of the paragraphs, and behaves as
labels do: names come back, places vary, and numbers count up. Some shapes need more care than that,
and the fields of `_Shape` say which.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from bot.cleaning.normalising import normalise
from bot.markov.text.words import ends_sentence
from bot.readers.chats.logs import STAMP, YEAR

_FEWEST = 3
_GLANCE = 2_000
_LONGEST_VERSE = 500  # on average, in characters. Sections and footnotes are further apart.
_NAMES = "speakers' names"
_PLACES = "verse numbers and times"
_DIRECTIONS = "scene headings and directions"

_UPPER = "A-ZÀ-ÖØ-ÞĀ-ſΆ-ΩЀ-Я"
_CAPITALS = rf"[{_UPPER}][{_UPPER}'’-]++(?:\.? [{_UPPER}\d#&][{_UPPER}\d'’-]*+){{0,3}}"
_NAME = rf"(?:\d )?[{_UPPER}][\w'’-]*+(?:\.? (?:of |the |de |von )?[{_UPPER}\d][\w'’-]*+){{0,3}}"
_ASIDE = r"(?:,? {0,2}[(\[][^()\[\]\n]{1,60}[)\]]){0,2}"  # as in MIRA (aside), or Mira [00:12]
_BOOK = r"(?:[1-4] ?)?[^\W\d]{2,16}+(?: (?:of )?[^\W\d]{2,16}+)?\.? ?"
_VERSE = r"\d{1,3}(?::\d{1,3}){1,2}"
_TO_THE_TEXT = r"[_*]*+(?: *+\n| ++)"
# What else a script puts on lines of their own: scene headings, cuts, manners, pages and entrances.
_DIRECTION = re.compile(
    r"\n *+(?:(?:\d++\w? ++)?(?:INT|EXT)[./ ].*|[A-Z ]{2,30} (?:TO|IN|OUT)[:.]|\([^()]{1,80}\)"
    r"|\d{1,3}\.) *+(?=\n)"
    r"|\n(?<=\n\n) *+(?:(?:Enter|Re-enter|Exit) [A-Z].*|Exeunt\b.*|Exit\.)"
)
_STAGE_DIRECTION = re.compile(r"\[[^\[\]]{1,300}\]|\n[=-]{3,}+(?=\n)")
_VERSE_IN_A_LINE = re.compile(rf"(?<=[.,;:?!)”’]) {_VERSE}(?=\s)")
_NUMBER_IN_A_LINE = re.compile(
    r"(?:\n *+|(?<=[.,;:?!”’\"]) )\[?([\d⁰¹²³⁴-⁹]{1,5}+)\]? ?(?=[^\W\d]|[“\"])"
)


def _come_back(names: list[str]) -> bool:
    counts = Counter(names)
    return len(counts) > 1 and sum(n for n in counts.values() if n > 1) * 2 >= len(names)


def _count_up(numbers: list[str]) -> bool:
    """From near the start, unlike the years of a chronicle."""
    pairs = list(pairwise(map(_value, numbers)))
    counting = [value for value, following in pairs if following == value + 1]
    return len(counting) * 3 > len(pairs) * 2 and min(counting) < 1000


def _value(number: str) -> int:
    return int(unicodedata.normalize("NFKC", number))  # verses may be numbered ¹, ², ³


def _vary(places: list[str]) -> bool:
    return len(set(places)) * 2 > len(places)


class _Shape(NamedTuple):
    kind: str
    pattern: re.Pattern[str]  # from the newline before it, with the label as its first group
    behaves: Callable[[list[str]], bool]
    share: float = 0.25  # of the lines, if it does not open half of the paragraphs
    only_opens_paragraphs: bool = False  # anywhere else it is words, whatever its share
    in_capitals: bool = False  # a sure sign of a script, which has directions too
    before_a_stop: bool = False  # so it may be an abbreviation, or a short sentence
    is_serial: bool = False  # so one that is out of sequence is a word
    inside_lines: re.Pattern[str] | None = None  # the same label, where it does not open a line


def _speakers(pattern: str) -> _Shape:
    return _Shape(_NAMES, re.compile(rf"\n *+[_*]*+{pattern}"), _come_back)


def _places(pattern: str) -> _Shape:
    after = r"(?:[.:]| [-–|])?(?: *+\n| ++|(?<=[\])}|]))"
    return _Shape(_PLACES, re.compile(rf"\n *+({pattern}){after}"), _vary)


# The more a shape looks like ordinary words, the more lines it has to open.
_SPEAKERS = [
    _speakers(
        rf"({_CAPITALS}){_ASIDE}(?:[.:]{_TO_THE_TEXT}|[_*]*+ *+\n| {{2,}}+|\.? ?[—–] ?)"
    )._replace(share=0.1, in_capitals=True),
    _speakers(rf"({_NAME})(?:{_ASIDE}:| ++\(?{_VERSE}\)?:?)[_*]*+ *+\n")._replace(share=0.1),
    _speakers(rf"({_NAME}|[^\W\d]{{1,8}}+(?=：)){_ASIDE}[_*]*+(?: ?:{_TO_THE_TEXT}|：)")._replace(
        share=0.4
    ),
    _speakers(rf"({_NAME}){_ASIDE} *+\n(?=[^\n])")._replace(only_opens_paragraphs=True),
    _speakers(rf"(?!{YEAR}:)([\w.|-]{{2,25}}+): ++")._replace(only_opens_paragraphs=True),
]
_BEFORE_A_STOP = _speakers(rf"({_NAME}?){_ASIDE}\.{_TO_THE_TEXT}")._replace(
    share=0.3, before_a_stop=True
)
_NUMBERS = [
    _places(rf"{_VERSE}(?: [AP]M)?|[\[({{]{_VERSE}[\])}}]")._replace(inside_lines=_VERSE_IN_A_LINE),
    _places(rf"{_BOOK}{_VERSE}(?:\n *+\d{{1,3}}(?= ))?"),  # its number may stand again below
    _places(rf"{STAMP}|\d{{4}}-\d\d-\d\d"),
    _places(r"(?:\w{2,5}\|)?\d{1,3}\|\d{1,3}\|"),
    _places(r"\d{1,3}(?:\.\d{1,3}){1,2}(?= ++[^a-z])"),
    _Shape(_PLACES, re.compile(r"\n *+[(\[]?(\d{1,6})[.):\]] ++"), _count_up, is_serial=True),
    _Shape(_PLACES, _NUMBER_IN_A_LINE, _count_up, is_serial=True),
]


def without_labels(blocks: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    """Once a block has shown a label, the same shape is one in the blocks after it."""
    shapes: list[_Shape] = []
    for block in blocks:
        shapes = shapes or _labels_in(block)
        if shapes:
            block = _opened(block)
            for shape in shapes:
                block = _without(shape, block, skipped)
        yield block


def _labels_in(block: str) -> list[_Shape]:
    glance = _opened(_glance(block))

    def labels(shapes: list[_Shape]) -> list[_Shape]:
        likely = [shape for shape in shapes if _is_label(shape, glance, leniency=2)]
        return [shape for shape in likely if _is_label(shape, _opened(block))]

    # A play may name its speakers in several ways, but a text is numbered in one.
    numbers = labels(_NUMBERS) if sum(map(glance.count, "0123456789¹²³")) >= _FEWEST else []
    numbers.sort(key=lambda shape: -len(shape.pattern.findall(glance)))
    return (labels(_SPEAKERS) or labels([_BEFORE_A_STOP])) + numbers[:1]


def _glance(block: str) -> str:
    """A few stretches of a block, which are enough to show that most blocks have no labels."""
    if len(block) < _GLANCE * 3:
        return block
    return "\n".join(block[at : at + _GLANCE] for at in (len(block) // 3, len(block) * 2 // 3))


def _opened(text: str) -> str:
    """The text with a blank line before its first paragraph, as before every other."""
    return "\n\n" + normalise(text.replace("\t", "  ").replace("\xa0", " "))


def _is_label(shape: _Shape, text: str, leniency: int = 1) -> bool:
    """With `leniency`, only whether the shape is nearly common enough."""
    found = [match for match in shape.pattern.finditer(text) if _may_be_label(shape, match)]
    if len(found) < _FEWEST or (
        shape.is_serial and len(found) * _LONGEST_VERSE * leniency < len(text)
    ):
        return False
    lines = sum(map(bool, text.split("\n")))
    paragraphs = sum(bool(paragraph.strip()) for paragraph in text.split("\n\n"))
    opening = sum(map(_opens_paragraph, found))
    opens_lines = not shape.only_opens_paragraphs and len(found) * leniency >= lines * shape.share
    opens_paragraphs = (
        opening >= max(_FEWEST, len(found) / 2) and opening * leniency * 2 >= paragraphs
    )
    if not (opens_lines or opens_paragraphs):
        return False
    if shape.in_capitals and sum(map(str.islower, text)) * 3 < sum(map(str.isupper, text)):
        return False  # the whole text is in capitals
    if shape.only_opens_paragraphs:
        # A refrain comes back too, but always with the same words after it.
        found = list({text[match.start() : match.end() + 20]: match for match in found}.values())
    is_plain = shape.in_capitals and all(":" in match[0] for match in found)  # as in "MIRA:"
    return leniency > 1 or is_plain or shape.behaves([match[1] for match in found])


def _may_be_label(shape: _Shape, match: re.Match[str]) -> bool:
    return not shape.before_a_stop or ends_sentence(match[1] + ".")  # not "Mr."


def _opens_paragraph(match: re.Match[str]) -> bool:
    return match.string[match.start() - 1] == "\n" == match[0][0]


def _without(shape: _Shape, text: str, skipped: Counter[str]) -> str:
    is_speaker = shape.kind == _NAMES
    if shape.in_capitals:
        text, directions = _DIRECTION.subn("", text)
        skipped += Counter({_DIRECTIONS: directions})
    found = [match for match in shape.pattern.finditer(text) if _may_be_label(shape, match)]
    if is_speaker and not shape.in_capitals:
        found = _likeliest(found, shape)
    elif shape.is_serial:
        found = _in_sequence(found)
    pieces: list[str] = []
    kept = 0
    for match in found:
        gap = "\n\n" if is_speaker else match[0][0]  # each speech is a paragraph
        pieces += text[kept : match.start()], gap
        kept = match.end()
    skipped += Counter({shape.kind: len(found)})
    text = "".join([*pieces, text[kept:]])
    if is_speaker:
        text, directions = _STAGE_DIRECTION.subn("", text)
        skipped += Counter({_DIRECTIONS: directions})
    return shape.inside_lines.sub("", text) if shape.inside_lines else text


def _likeliest(found: list[re.Match[str]], shape: _Shape) -> list[re.Match[str]]:
    """A line in the middle of a speech may open like a name too, as "Yes." does."""
    opening = list(filter(_opens_paragraph, found))
    if shape.only_opens_paragraphs:
        return opening
    if len(opening) * 3 > len(found) * 2:
        speakers = {match[1] for match in opening}
        return [match for match in found if match[1] in speakers]
    counts = Counter(match[1] for match in found)
    return [match for match in found if not shape.before_a_stop or counts[match[1]] > 1]


def _in_sequence(found: list[re.Match[str]]) -> list[re.Match[str]]:
    """A number that does not count on from a neighbour is part of the text."""
    numbers = [-9, *(_value(match[1]) for match in found), -9]
    return [
        match
        for match, before, number, after in zip(
            found, numbers, numbers[1:], numbers[2:], strict=False
        )
        if 0 < number - before < 3 or 0 < after - number < 3 or after == 2
    ]

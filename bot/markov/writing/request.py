"""What a person asks for when they ask for text, and how they type it."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from bot.errors import LoremError
from bot.markov.text.words import is_unspaced
from bot.wording import count

type Unit = Literal["words", "sentences", "characters", "titles", "items", "paragraphs"]

MAXIMA: dict[Unit, int] = {
    "words": 10_000,
    "sentences": 500,
    "characters": 50_000,
    "titles": 200,
    "items": 200,
    "paragraphs": 1000,
}
DEFAULT_LENGTH = 30
MAX_LENGTH = MAXIMA["words"]
MAX_PARAGRAPHS = MAXIMA["paragraphs"]
MAX_ORDER = 4
LIST_UNITS = "titles", "items"  # These come one a line.

_BAD_ORDER = f"The order must be auto or 1 to {MAX_ORDER}."
_NAMES = {name: unit for unit in MAXIMA for name in (unit, unit[:-1])}
_NAMES["chars"] = _NAMES["char"] = "characters"
_NUMBER = r"(?P<number>-?\d+(?:[,，]\d{3})*)"
_LENGTH = rf"{_NUMBER}(?: ?(?P<unit>(?a:{'|'.join(_NAMES)})))?"
_LONGEST_LENGTH = 40  # In characters. Only so much of the end of a typed line is searched.


@dataclass(frozen=True)
class Request:
    """The options of one text. An `order` of None is `auto`.

    It has at most one length. `paragraphs` may be given beside it, except with titles or items.
    """

    start: str = ""
    words: int | None = None
    paragraphs: int | None = None
    order: int | None = None
    anywhere: bool = False
    sentences: int | None = None
    characters: int | None = None
    titles: int | None = None
    items: int | None = None

    def __post_init__(self) -> None:
        given = self._lengths()
        for unit, amount in given.items():
            if not 1 <= amount <= MAXIMA[unit]:
                raise LoremError(f"The length must be 1 to {MAXIMA[unit]:,} {unit}.")
        if len(given) > 1 + ("paragraphs" in given and self.unit not in LIST_UNITS):
            raise LoremError(f"Ask for {' or '.join(given)}, but only one of them.")
        if self.paragraphs and self.amount and self.paragraphs > self.amount:
            raise LoremError(
                f"This text can have 1 to {self.amount:,} paragraphs. "
                f"Ask for fewer, or for more {self.unit}."
            )
        if self.order is not None and not 1 <= self.order <= MAX_ORDER:
            raise LoremError(_BAD_ORDER)

    @property
    def unit(self) -> Unit:
        """What the length counts. That is paragraphs only if nothing else is counted."""
        return next(iter(self._lengths()), "words")

    @property
    def amount(self) -> int | None:
        """How many of `unit`, or None if the length is left open."""
        return self._lengths().get(self.unit)

    def pack(self) -> str:
        """A short text for `unpack`. The start comes last, so a cut shortens only that.

        >>> Request("the", 30, order=2).pack()
        'w30o2:the'
        """
        numbers = {name: int(getattr(self, name) or 0) for name in _PACKED.values()}
        options = "".join(f"{name[0]}{number}" for name, number in numbers.items() if number)
        return f"{options}:{self.start}"

    @staticmethod
    def unpack(packed: str) -> Request:
        options, colon, start = packed.partition(":")
        if not colon or not re.fullmatch(rf"([{''.join(_PACKED)}]\d{{1,9}})*", options):
            raise LoremError("That request can't be read. Ask for the text again.")
        given: dict[str, Any] = {
            _PACKED[letter]: int(number) for letter, number in re.findall(r"(\D)(\d+)", options)
        }
        return Request(start, anywhere=bool(given.pop("anywhere", 0)), **given)

    def _lengths(self) -> dict[Unit, int]:
        return {unit: amount for unit in MAXIMA if (amount := getattr(self, unit)) is not None}


_PACKED = {name[0]: name for name in (*MAXIMA, "order", "anywhere")}


class Typed(NamedTuple):
    """A typed line, taken apart. Its length has not been checked."""

    start: str
    amount: int | None = None
    unit: Unit = "words"

    def with_start(self, start: str) -> str:
        """A line with this start and the same length, which `split_typed` reads back.

        >>> split_typed("3 sentences th").with_start("the"), Typed("").with_start("in 1605")
        ('the 3 sentences', 'in 1605 30')
        """
        if self.amount is None:
            return start if split_typed(start).amount is None else f"{start} {DEFAULT_LENGTH}"
        length = self.amount if self.unit == "words" else count(self.amount, self.unit[:-1])
        return f"{start} {length}".lstrip()


def parse_request(
    typed: str,
    words: int | None = None,
    paragraphs: int | None = None,
    order: int | str | None = None,
    anywhere: bool = False,
) -> Request:
    """The request for a typed line and its options. With `words`, the whole line is the start.

    >>> parse_request("the 3 Sentences").sentences, parse_request("1605", words=12).start
    (3, '1605')
    """
    if str(order) not in ("None", "auto", *map(str, range(1, MAX_ORDER + 1))):
        raise LoremError(_BAD_ORDER)
    order = None if order is None or order == "auto" else int(order)
    start, amount, unit = split_typed(typed, words)
    if unit == "paragraphs" and paragraphs not in (None, amount):
        raise LoremError("The number of paragraphs is given twice. Leave one out.")
    length: dict[str, Any] = {unit: amount}
    return replace(Request(start, words, paragraphs, order, anywhere), **length)


def split_typed(typed: str, words: int | None = None) -> Typed:
    """Separate the start from a length after it, or else before it, unless `words` gives one.

    >>> [tuple(split_typed(line)) for line in ("the 30", "2 titles the", "mp3")]
    [('the', 30, 'words'), ('the', 2, 'titles'), ('mp3', None, 'words')]
    """
    line = " ".join(typed.split())
    if words is not None:
        return Typed(line, words)
    if last := re.compile(_LENGTH + "$", re.I).search(line, max(len(line) - _LONGEST_LENGTH, 0)):
        before = line[: last.start()]
        # Chinese and Japanese set no space before a number. Elsewhere it is part of the word.
        if before[-1:] in ("", " ") or is_unspaced(before[-1]):
            return _typed(before.rstrip(), last)
    if first := re.match(_LENGTH + "(?: |$)", line, re.I):
        found = _typed(line[first.end() :], first)
        # `20,000 leagues` is a start, since it can't be a length.
        if first["unit"] or not found.start or 1 <= (found.amount or 0) <= MAX_LENGTH:
            return found
    return Typed(line)


def offer_units(typed: str) -> list[str]:
    """For autocomplete: a line that ends in a number, with each unit that it may go on to.

    >>> offer_units("the 3 s"), offer_units("the")
    (['the 3 sentences'], [])
    """
    head, _, last = " ".join(typed.split()).rpartition(" ")
    line, begun = (head, last.lower()) if last.isalpha() else (f"{head} {last}", "")
    start, amount, _ = split_typed(line)
    if amount is None or not (line[-1].isdecimal() and line.lstrip().startswith(start)):
        return []
    return [
        f"{start} {count(amount, unit[:-1])}".lstrip()
        for unit, most in MAXIMA.items()
        if unit.startswith(begun) and 1 <= amount <= most
    ]


def _typed(start: str, length: re.Match[str]) -> Typed:
    # Python refuses to convert thousands of digits. The first few already exceed every limit.
    amount = int(re.sub("[,，]", "", length["number"])[:_LONGEST_LENGTH])
    return Typed(start, amount, _NAMES[(length["unit"] or "words").lower()])

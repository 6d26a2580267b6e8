"""Unicode's many ways of writing the same thing, brought to one in linear time."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby

MOST_ACCENTS = 30  # On one letter, as in Unicode's Stream-Safe Text Format.
_MANY_SYMBOLS = re.compile(rf"[^\w\x00-\u02ff]{{{MOST_ACCENTS + 1},}}")
# What shows as nothing, besides the formatting characters (category Cf).
_BLANK = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8"
    r"\U000e0000-\U000e0fff]"
)
# Small capitals and letters in black squares, which Unicode does not trace to plain ones.
_STYLED_LETTER = re.compile(r"(?:LATIN LETTER SMALL CAPITAL|NEGATIVE \w+ LATIN CAPITAL LETTER) (.)")


def composed(text: str) -> str:
    """The text in NFC.

    NFC sorts a letter's accents in quadratic time, so too many are cut short first. The check
    before that is safe: it stops at the first accent that is out of order.
    """
    if text.isascii() or unicodedata.is_normalized("NFC", text):
        return text
    return unicodedata.normalize("NFC", _MANY_SYMBOLS.sub(_with_fewer_accents, text))


def _with_fewer_accents(symbols: re.Match[str]) -> str:
    runs = groupby(symbols[0], lambda character: unicodedata.category(character)[0] == "M")
    return "".join("".join(run)[: MOST_ACCENTS if accents else None] for accents, run in runs)


def as_seen(text: str) -> str:
    """The text as a reader takes it: without invisible characters, and in plain letters.

    >>> as_seen("ｈｅ\\u200d𝐜𝐤 ５")
    'heck 5'
    """
    if text.isascii():
        return text
    changes = {ord(each): seen for each in set(text) if (seen := _as_seen(each)) != each}
    return composed(text.translate(changes) if changes else text)


@lru_cache(maxsize=1 << 14)
def _as_seen(character: str) -> str:
    if unicodedata.category(character) == "Cf" or _BLANK.match(character):
        return ""
    if styled := _STYLED_LETTER.fullmatch(unicodedata.name(character, "")):
        return styled[1]
    plain = unicodedata.normalize("NFKC", character)
    # A lone accent would turn into a space with an accent, and cut its word in two.
    return character if " " in plain else plain

"""What a word is: how text splits into words, how they join again and how they compare."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from bot.markov.text.punctuation import (
    CLOSING_MARKS,
    OPENING_MARKS,
    PHRASE_END,
    SENTENCE_ENDS,
    SHARED_PUNCTUATION,
    UNSPACED,
)

PASSAGE_END = "\x1e"
MAX_WORD = 100
CUSTOM_EMOJI = r"<a?:\w+:\d+>"  # The pattern for one of Discord's, such as <:party:1234>.
SEAM = "\0"  # No word holds it, so words can be joined with it, changed at once and split again.

_ABBREVIATIONS = frozenset(
    "mr mrs ms messrs mme mlle dr prof rev st sr sra jr capt col gen lt sgt mt vs cf viz".split()  # noqa: SIM905
)
_ENDS = frozenset(SENTENCE_ENDS + PHRASE_END)
_ODD_SPACES = "\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"


@cache
def _any_of(characters: str) -> re.Pattern[str]:
    """Compiled on first use: these classes take milliseconds, and most texts never need them."""
    return re.compile(f"[{characters}]")


def is_unspaced(text: str) -> bool:
    """Whether the text holds any Chinese, Japanese or Thai."""
    if text.isascii() or not _any_of("^\0-\u0dff\u2000-\u20ff").search(text):
        return False
    return _any_of(UNSPACED).search(text) is not None


def needs_separating(text: str) -> bool:
    return not text.isascii() and (bool(_any_of(_ODD_SPACES).search(text)) or is_unspaced(text))


def separate(text: str) -> str:
    """The text with ASCII white space between its words, and with no other."""
    if not needs_separating(text):
        return text
    text = _any_of(_ODD_SPACES).sub(" ", text)
    if not is_unspaced(text):
        return text
    from bot.markov.text.segmenting import segment

    return segment(text)


def split(text: str, *, longest: int = MAX_WORD) -> list[str]:
    """The words of a text, without those of more than `longest` characters.

    >>> split("I said 今日は天気です。")
    ['I', 'said', '今日は', '天気です。']
    """
    return [word for word in re.findall("[^\0- ]+", separate(text)) if len(word) <= longest]


def join(words: Iterable[str]) -> str:
    """Words as text, with a space wherever their script writes one."""
    words = list(words)
    text = " ".join(words)
    if not is_unspaced(text):
        return text
    rest = (word if touches(before, word) else " " + word for before, word in pairwise(words))
    return (words[0] + "".join(rest)).replace(PHRASE_END, "")


def touches(before: str, after: str) -> bool:
    """Whether two neighbouring words are written with no space between them."""
    if before.endswith(PHRASE_END) or not (is_unspaced(before) and is_unspaced(after)):
        return False
    edges = before[-1] + after[0]
    return is_unspaced(edges) or any(edge in SHARED_PUNCTUATION for edge in edges)


def is_letter(character: str) -> bool:
    """Letters, digits and their accents, but not the marks that turn a symbol into an emoji."""
    return character.isalnum() or (
        unicodedata.category(character) in ("Mn", "Mc") and character not in "\ufe0e\ufe0f"
    )


def lower(text: str) -> str:
    """The text without its case, with straight apostrophes, and with е for ё as people type it."""
    return text.casefold().replace("’", "'").replace("‘", "'").replace("ё", "е")


def fold(word: str) -> str:
    """What the spellings of a word have in common. One without letters keeps its symbols.

    >>> fold("“Don’t,”"), fold(":-)")
    ("don't", ':-)')
    """
    word = lower(word)
    start, end = 0, len(word)
    while start < end and not is_letter(word[start]):
        start += 1
    while start < end and not is_letter(word[end - 1]):
        end -= 1
    return word[start:end] or word


def ends_sentence(word: str) -> bool:
    """Whether a sentence stops with this word. Titles, initials and `e.g.` do not stop one."""
    if word[-1:] not in _ENDS:
        word = word.rstrip(CLOSING_MARKS)
    if word[-1:] != ".":
        return word[-1:] in _ENDS
    stem = word[:-1] if word[0].isalpha() else word[:-1].lstrip(OPENING_MARKS)
    if len(stem) == 1:
        return stem == "I" or not stem.isupper()
    if stem[-2:-1] == "." and all(len(part) == 1 and part.isalpha() for part in stem.split(".")):
        return False
    return stem.lower() not in _ABBREVIATIONS

"""Which quotes and brackets a text has opened, and has yet to close.

The state, called `due`, is a string of the closing marks that are still to come, innermost last.
"""

import re
from collections.abc import Iterator, Sequence

from bot.markov.pacing import checkpoint
from bot.markov.text.punctuation import BRACKETS, PAIRED_MARKS, QUOTES
from bot.markov.text.words import CUSTOM_EMOJI

CLOSERS = BRACKETS | QUOTES
DEEPEST = 8  # So many marks may be open at once. Any more are strays.
_CLOSING_BRACKETS = frozenset(BRACKETS.values())
APOSTROPHES = "'’"
MARK = re.compile(f"[{re.escape(PAIRED_MARKS)}]")
_LETTERS = re.compile(r"[^\W_](?:.*[^\W_])?")
NOT_MARKS = re.compile(
    r"""
      (?<=[^\W_]) ['’‘_]+ (?=[^\W_])                          # don't, snake_case
    | (?<!\w) (?: ’(?=\w) | '(?i:t(?:is|was|were|will|would)?|em|n|s|till?|cause|\d\ds?)\b )
    | ^>?[:;=]['-]?[()\[\]{}]+[.,!?]*$ | ^[()]-?[:;=]$        # :) ;-( (:
    | (?<=\w)[:;]-?[()]+$                                     # thanks:)
    | ^[^\w"“”«»()]+_+[^\w"“”«»()]+$ | ^_+$                   # ^_^ and blanks
    | """
    + CUSTOM_EMOJI,
    re.VERBOSE,
)


def _marks(word: str) -> Iterator[tuple[int, str, bool, bool]]:
    """Each quote or bracket of a word: its index, itself, whether it may open and may close."""
    plain = NOT_MARKS.sub(lambda found: "x" * len(found[0]), word)
    letters = _letter_span(plain)
    for found in MARK.finditer(plain):
        index, mark = found.start(), found[0]
        if mark in BRACKETS or mark in _CLOSING_BRACKETS:
            yield index, mark, mark in BRACKETS, mark not in BRACKETS
        elif plain[index - 1 : index] == "：":
            yield index, mark, mark in QUOTES, False
        else:
            follows, precedes = index > letters.start, index < letters.stop
            if follows and precedes:  # said--"No
                follows, precedes = not plain[index + 1].isalnum(), not plain[index - 1].isalnum()
            leads, trails = precedes and not follows, follows and not precedes
            opens = mark in QUOTES and (leads or not (trails or mark in "”»›"))
            yield index, mark, opens, not leads


def _letter_span(word: str) -> range:
    """The indexes from a word's first letter or digit to its last."""
    found = _LETTERS.search(word)
    return range(*found.span()) if found else range(len(word), 0)


def follow(due: str, word: str) -> tuple[str, list[int]]:
    """The marks that are due after `word`, and the indexes of its strays.

    A stray closes nothing, opens a quote inside one of the same kind, or opens too deep.

    >>> follow("", "(“Yes,"), follow(")”", "no.”"), follow("", "no.”")
    ((')”', []), (')', []), ('', [3]))
    """
    strays: list[int] = []
    if not MARK.search(word):
        return due, strays
    for index, mark, opens, closes in _marks(word):
        if closes and due.endswith(mark):
            due = due[:-1]
        elif opens and _has_room(due, mark):
            due += CLOSERS[mark]
        elif not (mark in APOSTROPHES and word[index - 1 : index].isalnum()):  # the boys' toys
            strays.append(index)
    return due, strays


def _has_room(due: str, opener: str) -> bool:
    is_repeated = opener in QUOTES and opener != "_" and QUOTES[opener] in due
    return len(due) < DEEPEST and not is_repeated


def follow_all(due: str, words: Sequence[str]) -> tuple[str, int]:
    """The marks due after the words, and how many strays they have."""
    total = 0
    if MARK.search("".join(words)):
        for word in words:
            due, strays = follow(due, word)
            total += len(strays)
    return due, total


def balance(words: Sequence[str], keep: int = 0) -> list[str]:
    """Drop strays and close what is open, leaving the first `keep` words.

    A stray between a word's letters stays: dropping it would make a word that nobody has checked.
    """
    due = ""
    balanced = []
    for place, word in enumerate(words):
        due, strays = follow(due, word)
        if strays and place >= keep:
            checkpoint()
            dropped = set(strays).difference(_letter_span(word))
            word = "".join(char for index, char in enumerate(word) if index not in dropped) or word
        balanced.append(word)
    if len(balanced) > keep:
        balanced[-1] += due[::-1]
    return balanced

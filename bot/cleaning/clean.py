"""What is done to any text before it is learned, or compared with what was learned."""

import re
from collections import Counter

import numpy as np

from bot.cleaning import markup
from bot.cleaning.links import without_links
from bot.cleaning.normalising import ORDINARY, normalise
from bot.markov.arrays import Flags, Indices
from bot.markov.text.characters import composed
from bot.markov.text.secrets import SHORTEST_NUMBER, secret_spans

# Quick looks, which spare most messages the real work.
_MARKUP = "*_~`|<>#@/\\"
_DIGITS = b"0123456789"
_PLAIN = ORDINARY.translate(None, _MARKUP.encode() + _DIGITS + b"\n")
_ODD = bytes(range(1, 256)).translate(None, _PLAIN + _DIGITS) + b"&"
_FIGURES = _DIGITS + b"+()-[]"  # with the stop, all that a number has besides spaces and _ODD
_KINDS = bytes.maketrans(b"W" + _FIGURES + _ODD, b"w" + b"0" * len(_FIGURES) + b"/" * len(_ODD))
_LONG_WORD = 17  # No key, and no IPv6 address without "::", is shorter.
_IS_ALNUM = np.array([bytes([code]).isalnum() for code in range(256)])
_SPACE = ord(" ")
_MAYBE_MARKUP = re.compile(f"[{re.escape(_MARKUP)}]")
_MAYBE_SECRET = re.compile(
    r"""[0-9] (?![0-9]{0,4}+[,:]?\ [a-z]) (?:
        (?:[ ()./-]{0,3}+[0-9]){6} | (?:\.[0-9]{1,3}+){3}           # seven digits, or four parts
      | (?:[a-zA-Z]{1,12}+[0-9]{1,12}+){2} | [0-9a-f:]{0,4}:[0-9a-f]{0,4}: )  # a key, or IPv6
    """,
    re.VERBOSE,
)


def clean_text(text: str, skipped: Counter[str] | None = None) -> str:
    """Prose keeps its characters, but for links, addresses and Discord's ids."""
    text = markup.without_tags(normalise(text))
    return without_links(text, Counter() if skipped is None else skipped)


def clean_message(text: str, skipped: Counter[str] | None = None) -> str:
    """A chat message also loses code blocks, spoilers, formatting, names and secrets."""
    unusual = text.encode("utf-8", "surrogatepass").translate(None, _PLAIN)
    marks = unusual.translate(None, _DIGITS)
    if marks or "ww." in text or "WW." in text:
        text = _without_markup(text, Counter() if skipped is None else skipped)
    if len(unusual) > max(2, len(marks)) and _MAYBE_SECRET.search(text):
        text = _without_secrets(text, Counter() if skipped is None else skipped)
    return text.strip()


def to_clean(texts: list[str]) -> list[int]:
    """Which messages may be a command, or have more to clean than spaces at their end.

    It looks at all of them at once.

    >>> to_clean(["See you at 10.", "*so* good", "www.example.com", "fish &amp; chips", "!play"])
    [1, 2, 3, 4]
    """
    data = "\0".join([*texts, "  "]).encode(errors="surrogatepass")
    kinds = np.frombuffer(data.translate(_KINDS), np.uint8)
    ends = np.flatnonzero(kinds == 0)
    if len(ends) != len(texts):  # one of them holds the separator
        return list(range(len(texts)))
    codes, starts = np.frombuffer(data, np.uint8), np.append(0, ends[:-1] + 1)
    first, second = codes[starts], codes[starts + 1]
    wanted = ~(_IS_ALNUM[first] & (_IS_ALNUM[second] | (second == _SPACE)))

    odd, w, stop, colon, figure, space = (kinds == kind for kind in b"/w.:0 ")
    marks = odd[:-2] | (w[:-2] & w[1:-1] & stop[2:]) | (colon[:-2] & colon[1:-1])
    # Any other secret is a long word, or a long row of figures and the spaces before them.
    in_number = figure = figure | stop
    for _ in range(3):  # as many spaces as a number may have together
        in_number = in_number[:-1] | (space[: len(in_number) - 1] & in_number[1:])
    numbers = _rows(in_number, SHORTEST_NUMBER)
    for found in np.flatnonzero(marks), numbers[figure[numbers]], _rows(kinds > _SPACE, _LONG_WORD):
        wanted[ends.searchsorted(found)] = True
    return list(np.flatnonzero(wanted).tolist())


def _rows(flags: Flags, length: int) -> Indices:
    """Where so many flags in a row are set."""
    reached = 1
    while step := min(reached, length - reached):
        flags, reached = flags[:-step] & flags[step:], reached + step
    return np.flatnonzero(flags)


def _without_markup(text: str, skipped: Counter[str]) -> str:
    # Spoilers go first, while the text is still what Discord read.
    text = markup.without_hidden(text, skipped)
    if not (text.isascii() and text.isprintable()):
        text = normalise(text)
        if not (_MAYBE_MARKUP.search(text) or "ww." in text or "WW." in text):
            return text
    # Links go after formatting, whose removal could join one up, and before names, since the end
    # of an address looks like one.
    text = markup.without_tags(markup.without_formatting(text))
    return composed(markup.without_names(without_links(text, skipped)))


def _without_secrets(text: str, skipped: Counter[str]) -> str:
    """Keeps plainly written secrets off the disk. Building a model finds the rest."""
    kept, position = [], 0
    for start, stop in sorted(secret_spans(text)):
        if start >= position:
            skipped["keys, IP addresses, phone and card numbers"] += 1
            ends_word = text[stop : stop + 1] in " \n.,!?"
            kept.append(text[position:start].removesuffix(" " if ends_word else ""))
        position = max(position, stop)
    return "".join([*kept, text[position:]])

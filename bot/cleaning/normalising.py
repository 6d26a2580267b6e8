"""One spelling for what looks the same, in learned text and in what people type."""

import re
from unicodedata import is_normalized

from bot.markov.text.characters import composed

ORDINARY = bytes(range(0x20, 0x7F)) + b"\n"
# Controls, lone surrogates, byte order marks, soft hyphens, and marks of direction or of no width.
# The joiners U+200C and U+200D stay: emoji and several scripts are spelled with them.
_UNWANTED = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060\u2066-\u2069"
    r"\ud800-\udfff\ufeff\ufffe\uffff]"
)
_SPACING = dict.fromkeys("\x1c\x1d\x1e\x1f", " ") | dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n")
_COLOUR_CODE = re.compile(
    r"""
      \x1b (?: \[ [0-?]*+ [@-~] | \] [^\x07\x1b\n]*+ (?:\x07|\x1b\\) | [()][AB0] )  # terminals
    | \x03 [0-9]{1,2} (?:,[0-9]{1,2})? | \x04 [0-9a-fA-F]{6} (?:,[0-9a-fA-F]{6})?   # IRC
    | [\x1d\x1f] (?: (?<!\w.) | (?!\w) )           # IRC's italics and underlining, beside a word
    """,
    re.VERBOSE,
)
_ACCENT = re.compile("[\u0300-\u036f]")  # nothing else composes with ASCII
_BLANK_LINE = re.compile(r"\n[^\S\n]++(?=\n)")


def without_colours(text: str) -> str:
    """Leaves out the codes by which terminals and IRC clients colour a text."""
    return (
        _COLOUR_CODE.sub("", text) if any(mark in text for mark in "\x1b\x03\x04\x1d\x1f") else text
    )


def normalise(text: str) -> str:
    """Composes accents, empties blank lines, and drops colour codes and control characters."""
    if "\t" in text:  # too common to leave to the slow pattern below
        text = text.replace("\t", " ")
    # Searching only what is not plain ASCII is ten times faster on most books.
    data = text.encode(errors="surrogatepass").translate(None, ORDINARY)
    unusual = data.decode(errors="surrogatepass")
    if _UNWANTED.search(unusual):
        text = without_colours(text).replace("\r\n", "\n")
        text = composed(_UNWANTED.sub(lambda match: _SPACING.get(match[0], ""), text))
    elif not is_normalized("NFC", unusual) or _ACCENT.search(unusual):
        text = composed(text)
    return _BLANK_LINE.sub("\n", text)

"""What is done to any text before it is learned, or compared with what was learned."""

import re
import unicodedata
from collections import Counter

from bot.cleaning import markup
from bot.cleaning.links import without_links

_ORDINARY = bytes(range(0x20, 0x7F)) + b"\n"
# Controls, lone surrogates, byte order marks, soft hyphens, and marks of direction or of no width.
# The joiners U+200C and U+200D stay: emoji and several scripts are spelled with them.
_UNWANTED = re.compile(
    r"[\x00-\x09\x0b-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060\u2066-\u2069"
    r"\ud800-\udfff\ufeff\ufffe\uffff]"
)
_SPACING = dict.fromkeys("\t\x1c\x1d\x1e\x1f", " ") | dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*+[a-zA-Z]")
_BLANK_LINE = re.compile(r"\n[^\S\n]++(?=\n)")
_MAYBE_MARKUP = re.compile(r"[*_~`|<>#@/\\]")


def clean_text(text: str, skipped: Counter[str] | None = None) -> str:
    """Prose keeps its characters, but for links, addresses and Discord's ids."""
    text = markup.without_tags(normalise(text))
    return without_links(text, Counter() if skipped is None else skipped)


def clean_message(text: str, skipped: Counter[str] | None = None) -> str:
    """A chat message also loses code blocks, spoilers, formatting and the names it mentions."""
    if not (text.isascii() and text.isprintable()):
        text = normalise(text)
    if _MAYBE_MARKUP.search(text) or "ww." in text or "WW." in text:
        skipped = Counter() if skipped is None else skipped
        text = markup.without_formatting(markup.without_hidden(text, skipped))
        # Links go after formatting, whose removal could join one up, and before names, since the
        # end of an address looks like one.
        text = markup.without_names(without_links(markup.without_tags(text), skipped))
        text = unicodedata.normalize("NFC", text)
    return text.strip()


def normalise(text: str) -> str:
    """Composes accents, empties blank lines, and leaves no control character but the newline."""
    # Searching only what is not plain ASCII is ten times faster on most books.
    unusual = text.encode(errors="surrogatepass").translate(None, _ORDINARY)
    if _UNWANTED.search(unusual.decode(errors="surrogatepass")):
        text = _TERMINAL_COLOUR.sub("", text.replace("\r\n", "\n"))
        text = _UNWANTED.sub(lambda match: _SPACING.get(match[0], ""), text)
    return _BLANK_LINE.sub("\n", unicodedata.normalize("NFC", text))

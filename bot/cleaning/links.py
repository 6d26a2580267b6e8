"""Links and e-mail addresses, which are never learned.

Each pattern starts only where its run of characters starts, which keeps the time linear.
"""

import re
from collections import Counter

from bot.markov.text.secrets import EMAIL

_HINTS = ("/", "@", "ww.", "WW.")

# Any country's domain, except those that usually end a file's name, as in node.js/react.
_DOMAIN = (
    "com|org|net|edu|gov|info|biz|app|dev|xyz|gift|link|site|shop|store|online|club|live|wiki|blog"
    "|social|(?!js|ts|py|sh|md|rb|cs)[a-z]{2}"
)
_OPENING = (
    r"(?<![a-z0-9+])[a-z0-9+]*+://"
    r"|(?<![a-z0-9])www\.(?=\w)"
    rf"|(?<![a-z0-9-])(?<![a-z0-9-]\.)(?:[a-z0-9-]++\.){{1,9}}(?:{_DOMAIN})(?::\d++)?/"
)
_REST = r"[^\s<>\"“”«»、。，！？；：（）「」『』【】]*+"
_ADDRESS = re.compile(
    rf"(?P<space> ?)(?P<bracket>[(\[<\"“（]?)"
    rf"(?:(?P<email>(?:mailto:)?{EMAIL})|(?:{_OPENING}){_REST})"
    r"(?P<closer>[>\"”）]?)",
    re.IGNORECASE,
)
_SPACE = re.compile(r"\s")
_CLOSERS = dict(zip('([<"“（', ')]>"”）', strict=True))
_PUNCTUATION = ".,;:!?…)]\"”’'）>"


def without_links(text: str, skipped: Counter[str]) -> str:
    """Leaves out links and addresses, and keeps the punctuation of the sentence around them."""
    if "." not in text and "://" not in text:
        return text
    for hint in _HINTS:
        if hint in text:
            text = _clean_words_with(hint, text, skipped)
    return text


def holds_link(word: str) -> bool:
    return any(hint in word for hint in _HINTS) and _ADDRESS.search(word) is not None


def _clean_words_with(hint: str, text: str, skipped: Counter[str]) -> str:
    """The pattern is a hundred times slower than `find`, so it sees only the likely words."""
    pieces: list[str] = []
    kept = seen = 0
    while (at := text.find(hint, seen)) >= 0:
        start = max(seen, text.rfind(" ", seen, at), text.rfind("\n", seen, at))
        seen = space.start() if (space := _SPACE.search(text, at)) else len(text)
        if "." in (word := text[start:seen]) or "://" in word:
            for match in _ADDRESS.finditer(text, start, seen):
                pieces += text[kept : match.start()], _remains(match, skipped)
                kept = match.end()
    return "".join([*pieces, text[kept:]])


def _remains(match: re.Match[str], skipped: Counter[str]) -> str:
    skipped["e-mail addresses" if match["email"] else "links"] += 1
    address = match[0].rstrip(_PUNCTUATION)
    tail = match[0][len(address) :]
    if address.count("(") > (match["bracket"] == "("):  # as in /wiki/Lance_(weapon)
        tail = tail.removeprefix(")")
    if closer := _CLOSERS.get(match["bracket"]):
        if closer not in tail:
            return match["space"] + match["bracket"] + tail
        tail = tail.replace(closer, "", 1)
    follows_a_word = match.start() and not match.string[match.start() - 1].isspace()
    return tail if follows_a_word else ""

"""Making text show as itself in Discord, and fit in a message."""

import re

MESSAGE_LENGTH = 2000
BREAK = "\N{ZERO WIDTH SPACE}"

_SPECIAL = re.compile(
    r"""
    (?P<emoji> (?a-i: <a?:\w{2,32}:\d{17,20}> ) )
    | (?P<marker> [\\*_~|`<\[\]] )
    | (?<![^\r\n]) (?P<indent> [^\S\r\n]* ) (?: (?P<opener> [#>+-] ) | (?P<number> \d+ ) \.(?!\S) )
    # A backslash stops neither a link nor the highlight of @everyone.
    | (?P<joint>
        @(?=everyone|here) | :(?=//) | (?<=ww)w(?=\.\S) | (?<=discord|cordapp)\.(?=\w)
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)


def escape(text: str) -> str:
    """No Markdown, mention or link comes of the text. Custom emoji still show.

    discord.py's `escape_markdown` lets through mentions, lists, and much around links.
    """
    return _SPECIAL.sub(_defuse, text)


def _defuse(match: re.Match[str]) -> str:
    if match["marker"]:
        return f"\\{match['marker']}"
    if match["opener"]:
        return f"{match['indent']}\\{match['opener']}"
    if match["number"]:
        return f"{match['indent']}{match['number']}\\."
    return match["emoji"] or match["joint"] + BREAK


def unescape(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text).replace(BREAK, "")


def shorten(text: str, length: int) -> str:
    """At most `length` characters, cut between words unless that would lose half of them."""
    if len(text) <= length:
        return text
    words = re.match(r".*\S(?=\s)", text[:length], re.DOTALL)
    return (words[0] if words and words.end() >= length // 2 else text[: length - 1]) + "…"


def fit(text: str, length: int = MESSAGE_LENGTH) -> str:
    """Escaped, in at most `length` characters. Cut first, since a cut could undo an escape."""
    whole = escape(shorten(text, length))
    return whole if len(whole) <= length else escape(shorten(text, length // 2))


def quote(text: str, length: int = 300) -> str:
    """Somebody's text on one line, to stand inside a reply."""
    return escape(shorten(" ".join(text.split()), length))

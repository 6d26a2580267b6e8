"""Discord's markup, and the emphasis that it shares with Markdown files.

No pattern scans past the next of its own opening marks, which keeps the time linear.
"""

import html
import re
from collections import Counter

SOMEONE = "@someone"

# Discord reads from the left, and whichever of these starts first hides the marks of the others.
_ENCLOSED = re.compile(
    r"\\[^\w\s]|(?P<code>```.+?```)|(?<!`)(`{1,2}+)[^`]++\2(?!`)|(?P<spoiler>\|\|.+?\|\|)",
    re.DOTALL,
)
# Emphasis, links, headings and lists can also swallow a spoiler's bars, and not alike in all apps.
_OTHER_MARKUP = re.compile(r"[|`*_~\[<]|://")
_TAGS = [
    (re.compile(r"<@[!&]?\d++>"), SOMEONE),
    (re.compile(r"<#\d++>"), "#channel"),
    (re.compile(r"<(/[^<>:\n]++):\d++>"), r"\1"),
    (re.compile(r"<(?:t:-?\d++(?::[a-zA-Z])?|id:[a-z-]++(?::\d++)?|sound:\d++:\d++)>"), ""),
    # A row of custom emoji would otherwise be one overlong word.
    (re.compile(r">(?<=\d>)(?=<a?:\w++:\d++>)"), "> "),
]
_NAMED_MENTION = re.compile(
    r"@(?<![a-zA-Z0-9_@]@)(?!(?:everyone|here)\b)\w++(?:[.-]\w++){0,9}(?:#\d{4})?"
)
_MASKED_LINK = re.compile(r"\[([^\[\]]*+)\]\(<?https?://(?:[^\s\[()]++|\([^\s\[()]*+\)){0,9}\)")
_LINE_MARK = re.compile(r"^(?:(?:>>>|>|#{1,3}|-#) ){1,9}", re.MULTILINE)
_EMPHASIS = {
    "`": re.compile(r"(?<![`\\])(`{1,2}+)([^`]++)\1"),
    "~~": re.compile(r"(~~)([^~]++)~~"),
    "**": re.compile(r"(?<![*\\])(\*{2,3}+)(?!\s)((?:[^*]++|\*(?!\*)){1,99})\1"),
    "*": re.compile(r"(?<![\w*\\/])(\*)(?![\s./])([^*]++)(?<![\s\\])\*(?![\w*])"),
    # Only before a word: names, emoji and faces are full of underscores.
    "_": re.compile(
        r"(?<![^\s(\[\"“])(_{1,3}+)(?!\s)((?:[^_]++|(?<=[^\W_])_(?=[^\W_])){1,99})\1(?!\w)"
    ),
}
_ESCAPE = re.compile(r"(?<!¯)\\([*_~`|>#\[\]])")
_ENTITY = re.compile(r"&#?\w{1,10};")


def without_tags(text: str) -> str:
    """Replaces the tags that hold an id, except custom emoji."""
    if "<" in text:
        for tag, replacement in _TAGS:
            text = tag.sub(replacement, text)
    return text


def without_hidden(text: str, skipped: Counter[str]) -> str:
    """Leaves out code blocks and spoilers. In doubt, all from the first `||` to the last goes."""
    if "```" not in text and "||" not in text:
        return text
    hidden = [(*m.span(), m.lastgroup) for m in _ENCLOSED.finditer(text) if m.lastgroup]
    first, stop = text.find("||"), text.rfind("||") + 2
    if first + 4 < stop and _is_doubtful(text, first, stop):
        hidden.append((first, stop, "spoiler"))
    kept, position = [], 0
    for start, stop, kind in sorted(hidden):
        if start >= position:
            skipped["code blocks" if kind == "code" else "spoilers"] += 1
            kept.append(text[position:start])
        position = max(position, stop)
    return " ".join([*kept, text[position:]])


def _is_doubtful(text: str, first: int, stop: int) -> bool:
    """Whether the bars from `first` to `stop` could pair up in another way."""
    outside = _ENCLOSED.sub(lambda match: " " * len(match[0]), text)
    return "\n" in text[first:stop] or _OTHER_MARKUP.search(outside, 0, stop) is not None


def without_formatting(text: str) -> str:
    """Keeps the words of masked links, quotations, headings and emphasis, without their marks."""
    if "](" in text:
        text = _MASKED_LINK.sub(r"\1", text)
    if "> " in text or "# " in text:
        text = _LINE_MARK.sub("", text)
    for mark, emphasis in _EMPHASIS.items():
        if mark in text and text.count(mark) > 1:
            text = emphasis.sub(r"\2", text)
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


def without_names(text: str) -> str:
    """Exports spell a mention out as @name."""
    return _NAMED_MENTION.sub(SOMEONE, text) if "@" in text else text


def without_entities(text: str) -> str:
    """Spells out `&amp;` and its like, but not the `&copy` of `cut&copy`."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text)

"""The HTML, BBCode, entities and Slack tags that websites leave in the text of a post."""

import re

from bot.cleaning.markup import SOMEONE, without_entities

# Only these count as tags, since people also write <grin> or <your name>.
_BREAKING = "p|br|div|li|ul|ol|dl|dt|dd|h[1-6]|hr|blockquote|table|tbody|thead|tr|td|th|img|figure"
_INLINE = (
    "a|span|b|i|u|s|em|strong|code|tt|font|sup|sub|small|big|del|ins|strike|abbr|cite|q|mark|kbd"
    "|center|wbr|html|body|section|article|figcaption|iframe"
)
_SIGN = re.compile(
    rf"<(?:/(?:{_BREAKING}|{_INLINE}|pre|script|style)>|(?:br|p|hr) ?/?>|(?:img|a) \w++=)", re.I
)
_HTML = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"<(script|style|pre)\b[^<]*+(?:<(?!/?\1)[^<]*+)*</\1>", " "),
        (r"<!--[^<>]*+-->", ""),
        (rf"</?(?:{_BREAKING})(?:\s[^<>]*+)?/?>", " "),
        (rf"</?(?:{_INLINE})(?:\s[^<>]*+)?/?>", ""),
    ]
]
_FORUM_BREAKING = r"quote|list|\*|li|ul|ol|table|tr|td|th|center|left|right|indent|hr"
_FORUM_INLINE = "b|i|u|s|url|email|user|color|size|font|sub|sup|strike|highlight"
_FORUM_HIDDEN = "code|spoiler|img|attach|media|video|youtube"
_FORUM_SIGN = re.compile(rf"\[/(?:{_FORUM_BREAKING}|{_FORUM_INLINE}|{_FORUM_HIDDEN})[\]:]", re.I)
_OPTIONS = r"(?:[ =:][^\[\]]*+)?\]"
_BBCODE = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (rf"\[({_FORUM_HIDDEN}){_OPTIONS}[^\[]*+(?:\[(?!/?\1)[^\[]*+)*\[/\1{_OPTIONS}", " "),
        (rf"\[/?(?:{_FORUM_BREAKING}){_OPTIONS}", " "),
        (rf"\[/?(?:{_FORUM_INLINE}){_OPTIONS}", ""),
    ]
]
_SLACK = re.compile(
    r"<(?P<target>[@#][A-Z][A-Z\d]{2,}+|![a-z]++(?:\^[^<>|]*+)?|(?:https?|mailto|tel):[^<>|\s]*+)"
    r"(?:\|(?P<label>[^<>]*+))?>"
)


def without_web_markup(text: str) -> str:
    """
    >>> without_web_markup("<b>Soup</b> &amp; bread, <@U04EF5GH6>? <grin>")
    'Soup & bread, @someone? <grin>'
    """
    if "<" in text:
        if _SIGN.search(text):
            for tag, replacement in _HTML:
                text = tag.sub(replacement, text)
        text = _SLACK.sub(_as_shown, text)
    if "/" in text and _FORUM_SIGN.search(text):
        for tag, replacement in _BBCODE:
            text = tag.sub(replacement, text)
    if "&" in text:
        text = without_entities(without_entities(text))  # many sites escape twice
    return text


def is_html_tag(name: str) -> bool:
    return bool(re.fullmatch(f"{_BREAKING}|{_INLINE}|pre", name, re.IGNORECASE))


def _as_shown(tag: re.Match[str]) -> str:
    target, label = tag["target"], tag["label"]
    if target.startswith(("@", "!subteam")):
        return SOMEONE
    if target.startswith("#"):
        return "#channel"
    if target in ("!here", "!channel", "!everyone"):
        return "@here"
    if target.startswith(("http", "mailto")):  # a link is left whole, for cleaning to count
        return label if label and label not in target else f"<{target}>"
    return "" if target.startswith(("tel:", "!date")) else tag[0]

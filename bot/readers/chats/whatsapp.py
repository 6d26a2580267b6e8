"""WhatsApp's "Export chat", from Android or iOS, in any locale."""

import re
from collections.abc import Iterator

from bot.cleaning.markup import SOMEONE
from bot.readers.batches import Contents, text_batches
from bot.readers.text_file import TextFile

_DATE = r"\d{1,4}\u200f?[-/.] ?\d{1,2}\u200f?[-/.] ?\d{1,4}"
_TIME = (
    r"\d{1,2}(?:[.:]| h )\d\d(?>[.:]\d\d|)"
    r"(?:\s?(?i:[ap]\.?\s?m\.?)|\s[^\W\d]{1,6}\.?(?=\]|\s-))?"
)
# The short dates of copied messages and old exports. They count only before a bracket or a dash.
_DAY = r"(?:\d\d?[-/.]\d\d?\.?|(?:\d\d? [^\W\d]{3}|[^\W\d]{3} \d\d?)(?:,? \d{4})?)"
_STAMP = rf"{_DATE}[^\d\n]{{1,14}}{_TIME}|(?:{_TIME},? {_DATE}|{_DAY},? {_TIME})(?=\]|\s-\s\D)"
# A system line has no name, though it may quote a group's subject that has a colon in it.
_HEADING = re.compile(
    rf"[\u200e\u200f ]*+\[?(?:{_STAMP})(?:\]|\s[-–]|:)?[^\S\n]"
    r"(?P<name>(?:[^\n\"“„«]|(?<! to )[\"“„«](?=[^:\n]{1,30}[\"”“»])){1,60}?:\s)?"
)
_MARK = "\u200e"  # iOS puts this before whatever the app wrote itself
_PLACEHOLDER = re.compile(
    r"<[^<>\n]+>|null|(?:image|video|audio|sticker|GIF|document|Contact card) omitted"
    r"|(?:This message was deleted|You deleted this message|Missed (?:group )?(?:voice|video) call"
    r"|Waiting for this message.*|live location shared|Diese Nachricht wurde gelöscht"
    r"|Du hast diese Nachricht gelöscht|Se eliminó este mensaje|Eliminaste este mensaje"
    r"|Ce message a été supprimé|Vous avez supprimé ce message|Mensagem apagada"
    r"|Esta mensagem foi apagada|Questo messaggio è stato eliminato|Dit bericht is verwijderd"
    r"|Данное сообщение удалено)\.?|location: https://\S+|POLL:\n(?s:.*)"
    rf"|.*{_MARK}document omitted"
)
# A caption may follow on the next line.
_ATTACHMENT = re.compile(
    rf"\A{_MARK}?[^\n]{{1,120}}\.[a-zA-Z]\w{{1,4}} \([^()\n ]++ [^()\n]{{1,30}}\) *+$", re.MULTILINE
)
_CLOSING_NOTE = re.compile(rf"[ {_MARK}]<[^<>\n ]++ [^<>\n]++>$|{_MARK}\w++ omitted$")
_MENTION = re.compile("@\u2068[^\u2068\u2069]*+\u2069")
# How programs log a chat: with a nickname in brackets, with tabs, or with a standard date.
_LOGGED = re.compile(
    r"[^:]*+:[\d:\] ]++(?:[AP]M\]? )?(?:<[^<>]++>|\t)|\[?\d{4}-\d\d-\d\d?[ T]\d\d:\d\d:"
)


def read(file: TextFile) -> Contents | None:
    lines = [line for line in file.head.split("\n", 200)[:200] if line.strip()]
    headings = list(filter(None, map(_HEADING.match, lines)))
    opens_it = any(map(_HEADING.match, lines[:5]))
    if not ((opens_it or len(headings) * 3 > len(lines)) and _are_a_chat(headings, file)):
        return None
    if cut_off := lines.index(headings[0].string):
        file.skipped["lines before the first message"] += cut_off
    return Contents("WhatsApp chat", text_batches(_texts(file), file.skipped))


def _are_a_chat(headings: list[re.Match[str]], file: TextFile) -> bool:
    """A diary has dated lines too, but few of them go on with a name."""
    names = [heading["name"].rstrip(": \xa0") for heading in headings if heading["name"]]
    # A new group has mostly system lines, which tell what its members did.
    events = [heading.string[heading.end() :] for heading in headings if not heading["name"]]
    if any(_LOGGED.match(heading.string) for heading in headings) and not _is_marked(file):
        return False
    return (
        len(names) > len(events)
        or any(event.startswith(f"{name} ") for name in set(names) for event in events)
        or any("end-to-end" in event or "WhatsApp" in event for event in events[:1])
        or "WhatsApp" in file.name
    )


def _is_marked(file: TextFile) -> bool:
    return _MARK in file.head or "WhatsApp" in file.name or file.is_named("_chat.txt")


def _texts(file: TextFile) -> Iterator[str]:
    for heading, entry in file.entries(_HEADING):
        text = _ATTACHMENT.sub("", entry).strip() if ")" in entry else entry.strip()
        if not heading["name"]:
            file.skipped["system messages"] += 1
        elif not text or text.startswith(_MARK) or _PLACEHOLDER.fullmatch(text):
            file.skipped["placeholders"] += 1
        else:
            if text.endswith((">", "omitted")):
                text = _CLOSING_NOTE.sub("", text)
            yield _MENTION.sub(SOMEONE, text) if "@" in text else text

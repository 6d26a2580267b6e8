"""DiscordChatExporter's JSON, CSV and text, and the messages of Discord's own data package."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from bot.cleaning.markup import SOMEONE
from bot.readers.batches import (
    Batch,
    Contents,
    Message,
    Record,
    Records,
    message_batches,
    plain_name,
    text_batches,
    text_in,
)
from bot.readers.text_file import TextFile

CSV_HEADER = ["AuthorID", "Author", "Date", "Content", "Attachments", "Reactions"]
# A row of an export, which identifies a piece that was pasted without the header.
CSV_ROW = re.compile(r'\s*+"?\d{17,19}"?,"?[^,\n]{1,40},"?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}[+-]')

_BY_PEOPLE = ("default", "reply", "0", "19")
_MOST_MENTIONS = 100
# CSV and text exports show a system message only by its stock wording.
_SYSTEM_TEXT = re.compile(
    r"(?:Pinned a message|Joined the server|Started a thread|Left the group"
    r"|Changed the channel (?:icon|name)|Started a call that lasted [\d,.]+ minutes"
    r"|Added a recipient|Removed a recipient|Added .{1,40} to the group"
    r"|Removed .{1,40} from the group)\.|Changed the channel name: .*"
)
_DISCRIMINATOR = re.compile(r"#\d{4}$")
_TEXT_OPENING = re.compile(r"^={20,} *+\n++Guild: ", re.MULTILINE)
# Without the header: a date and a user name, above a message.
_TEXT_EXCERPT = re.compile(
    r"\s*+\[[\d./-]{6,10} \d\d?(?:[:.]| h )\d\d(?:\s[AP]M)?\] [a-z\d_.]{2,32}\n[^\[]"
)
_TEXT_HEADING = re.compile(
    r"\[(?=[^\]]{0,20}\d{2})[^\]]{6,30}?\d(?:[:.]|\s?[h時시]\s?)\d\d[^\]]{0,12}\] "
    r"(?P<author>.{1,80}?)(?: \(pinned\))? *+$"
)
_TEXT_EXTRAS = re.compile(
    r"^(?:\{(?:Forwarded Message|Attachments|Embed|Stickers|Reactions)\}|={62}) *+$", re.MULTILINE
)


def json_batches(file: TextFile, records: Records) -> Iterator[Batch]:
    def messages() -> Iterator[Message]:
        for record in records():
            author = record.get("author")
            author = author if isinstance(author, dict) else {}
            if author.get("isBot") or author.get("bot") or record.get("webhookid"):
                file.skipped["bot messages"] += 1
            elif plain_name(str(record.get("type", 0))[:40]) not in _BY_PEOPLE:
                file.skipped["system messages"] += 1
            else:
                yield _content(record), discord_id(record.get("id")), discord_id(author.get("id"))

    return message_batches(messages(), file.skipped)


def csv_batches(file: TextFile, records: Records) -> Iterator[Batch]:
    def messages() -> Iterator[Message]:
        bots_are_marked = _marks_bots(text_in(record, "author") for record in records())
        for record in records():
            text = text_in(record, "content")
            if _is_by_a_person(text_in(record, "author"), text, bots_are_marked, file.skipped):
                yield text, None, discord_id(record.get("authorid"))

    return message_batches(messages(), file.skipped)


def package_batches(file: TextFile, records: Records) -> Iterator[Batch]:
    messages = (
        (text_in(record, "contents"), discord_id(record.get("id")), None) for record in records()
    )
    return message_batches(messages, file.skipped)


def read_text(file: TextFile) -> Contents | None:
    if not (_TEXT_OPENING.search(file.head, 0, 1000) or _TEXT_EXCERPT.match(file.head)):
        return None

    def texts() -> Iterator[str]:
        bots_are_marked = _marks_bots(head["author"] for head, _ in file.entries(_TEXT_HEADING))
        for heading, entry in file.entries(_TEXT_HEADING):
            text = _TEXT_EXTRAS.split(entry, maxsplit=1)[0].strip()
            if _is_by_a_person(heading["author"], text, bots_are_marked, file.skipped):
                yield text

    return Contents(
        "DiscordChatExporter text", text_batches(texts(), file.skipped), from_discord=True
    )


def _marks_bots(authors: Iterable[str]) -> bool:
    """Since 2023 only bots have a name like Helper#1234. In an older export everyone has."""
    return not all(map(_DISCRIMINATOR.search, filter(None, authors)))


def _is_by_a_person(author: str, text: str, bots_are_marked: bool, skipped: Counter[str]) -> bool:
    if bots_are_marked and _DISCRIMINATOR.search(author):
        skipped["bot messages"] += 1
    elif _SYSTEM_TEXT.fullmatch(text):
        skipped["system messages"] += 1
    else:
        return True
    return False


def _content(record: Record) -> str:
    """Only the list of mentions shows where a name with spaces in it ends."""
    text, mentions = text_in(record, "content"), record.get("mentions")
    if "@" in text and isinstance(mentions, list):
        users = [user for user in mentions[:_MOST_MENTIONS] if isinstance(user, dict)]
        names = {text_in(user, "nickname") for user in users}
        for name in sorted(names, key=lambda name: (-len(name), name)):
            if name and not name.isalnum():
                text = text.replace(f"@{name}", SOMEONE)
    return text


def discord_id(value: Any) -> int | None:
    digits = str(value).strip().removesuffix(".0")
    number = int(digits) if digits.isdecimal() and len(digits) < 20 else 0
    return number if 0 < number < 2**63 else None

"""The exports that are made of records, known by their fields in JSON and CSV alike."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from bot.cleaning.markup import SOMEONE, without_entities
from bot.readers.batches import Batch, Contents, Record, Records, plain_name, text_batches
from bot.readers.chats import discord
from bot.readers.text_file import TextFile

_LEFT_OUT = {
    "link": "links",
    "email": "e-mail addresses",
    "phone": "phone numbers",
    "bank_card": "card numbers",
    "pre": "code blocks",
    "spoiler": "spoilers",
}
_BOT_NAME = re.compile(r"(?:Bot|[ _]bot)$")


class Export(NamedTuple):
    format: str
    fields: set[str]
    text_field: str
    batches: Callable[[TextFile, Records], Iterator[Batch]]

    def is_wanted(self, file: TextFile) -> bool:
        """Asking for another column makes it an ordinary table."""
        return file.column is None or plain_name(file.column).endswith(self.text_field)

    def read(self, file: TextFile, records: Records) -> Contents:
        is_discord = self.format.startswith("Discord")
        return Contents(self.format, self.batches(file, records), is_discord, has_ids=is_discord)


def _telegram(file: TextFile, records: Records) -> Iterator[Batch]:
    def texts() -> Iterator[str]:
        for record in records():
            if record.get("type") != "message":
                file.skipped["system messages"] += 1
            elif "forwardedfrom" in record:
                file.skipped["forwarded messages"] += 1
            elif _is_by_a_bot(record):
                file.skipped["bot messages"] += 1
            else:
                text = record.get("text")
                pieces = text if isinstance(text, list) else [text]
                yield "".join([_words(piece, file.skipped) for piece in pieces])

    return text_batches(texts(), file.skipped)


def _is_by_a_bot(record: Record) -> bool:
    """The export has no flag for it, except that a chat with a bot has that bot's id."""
    chat = record.get("_chat", {})
    return (
        "viabot" in record
        or "inlinebotbuttons" in record
        or (chat.get("type") == "bot_chat" and record.get("fromid") == f"user{chat.get('id')}")
        or bool(_BOT_NAME.search(str(record.get("from"))))
    )


def _words(piece: Any, skipped: Counter[str]) -> str:
    if isinstance(piece, dict):
        kind, piece = str(piece.get("type")), piece.get("text")
        if kind in ("mention", "mention_name"):
            return SOMEONE
        if kind in _LEFT_OUT:
            skipped[_LEFT_OUT[kind]] += 1
            return " "
    return piece if isinstance(piece, str) else ""


def _unwrapped(record: Record) -> Record:
    """Most archives put each tweet in an object of its own."""
    if isinstance(tweet := record.get("tweet"), dict):
        return {plain_name(key): value for key, value in tweet.items()}
    return record


def _twitter(file: TextFile, records: Records) -> Iterator[Batch]:
    def texts() -> Iterator[str]:
        for tweet in map(_unwrapped, records()):
            text = tweet.get("fulltext") or tweet.get("text")
            text = text if isinstance(text, str) else ""
            original_id = str(tweet.get("retweetedstatusid")).strip()
            if text.startswith("RT @") or original_id[:1].isdigit():
                file.skipped["retweets"] += 1
            else:
                yield without_entities(text)

    return text_batches(texts(), file.skipped)


_EXPORTS = [
    Export(
        "DiscordChatExporter JSON",
        {"id", "author", "content", "ispinned"},
        "content",
        discord.json_batches,
    ),
    Export(
        "Discord messages in JSON",
        {"id", "type", "author", "content", "channelid"},
        "content",
        discord.json_batches,
    ),
    Export(
        "DiscordChatExporter CSV",
        {"authorid", "content", "attachments"},
        "content",
        discord.csv_batches,
    ),
    Export(
        "Discord data package",
        {"id", "timestamp", "contents", "attachments"},
        "contents",
        discord.package_batches,
    ),
    Export("Telegram export", {"id", "type", "date", "text", "from"}, "text", _telegram),
    Export("Telegram export", {"id", "type", "date", "actor", "action"}, "text", _telegram),
    Export("Twitter archive", {"tweetid", "text"}, "text", _twitter),
    Export("Twitter archive", {"idstr", "fulltext"}, "text", _twitter),
    Export("Twitter archive", {"idstr", "createdat", "text"}, "text", _twitter),
]


def export_with(record: Record) -> Export | None:
    """The export that has records like this one, whose keys are spelled by `plain_name`."""
    fields = _unwrapped(record).keys()
    return next((export for export in _EXPORTS if fields >= export.fields), None)

"""The exports that are made of records, known by their fields in JSON and CSV alike."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from bot.cleaning.markup import SOMEONE
from bot.markov.text.characters import composed
from bot.readers.batches import (
    Batch,
    Contents,
    Record,
    Records,
    plain_name,
    post_batches,
    text_batches,
    text_in,
)
from bot.readers.chats import discord
from bot.readers.chats.logs import is_bot_name
from bot.readers.text_file import TextFile

_LEFT_OUT = {
    "link": "links",
    "email": "e-mail addresses",
    "phone": "phone numbers",
    "bank_card": "card numbers",
    "pre": "code blocks",
    "spoiler": "spoilers",
}
_SLACK_BY_PEOPLE = (None, "thread_broadcast", "reply_broadcast", "file_share", "me_message")
# Meta's exports mark these only by their wording.
_META_NOTICE = re.compile(
    r"(?:.{1,60} )?(?:[Rr]eacted \S{1,12} to your message|[Ll]iked a message"
    r"|sent (?:an attachment|a (?:link|photo|video|sticker|GIF|voice message|live location))\."
    r"|unsent a message|missed (?:your|a) (?:video )?(?:call|chat)(?: from .{1,60})?\."
    r"|(?:left|created) the group\.|(?:added|removed) .{1,200} (?:to|from) the group\."
    r"|named the group .{1,200}\.|changed the (?:group photo|(?:chat )?theme[^.]{0,40})\."
    r"|set (?:the|your|his|her|their)(?: own)? (?:nickname|emoji|quick reaction) .{1,120}\."
    r"|(?:started|joined) (?:a|an|the) (?:video |audio )?(?:call|chat)\."
    r"|are now connected on Messenger)[. ]*"
)
_REDDIT_SPOILER = re.compile(r"(?:>|&gt;)!((?:(?!>!|&gt;!).)+?)!(?:<|&lt;)")
_REDDIT_NAME = re.compile(r"(?<![\w/])/?u/[\w-]{3,20}")


class Export(NamedTuple):
    format: str
    fields: set[str]
    text_field: str
    batches: Callable[[TextFile, Records], Iterator[Batch]]
    has_discord_ids: bool = False

    def is_wanted(self, file: TextFile) -> bool:
        """Asking for another column makes it an ordinary table."""
        return file.column is None or plain_name(file.column).endswith(self.text_field)

    def read(self, file: TextFile, records: Records) -> Contents:
        has_ids = self.has_discord_ids
        return Contents(
            self.format, self.batches(file, records), from_discord=has_ids, has_ids=has_ids
        )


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
        or is_bot_name(str(record.get("from")))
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
            if str(tweet.get("retweetedstatusid")).strip()[:1].isdigit():
                file.skipped["retweets"] += 1
            else:
                yield text_in(tweet, "fulltext") or text_in(tweet, "text")

    return post_batches(texts(), file.skipped)


def _slack(file: TextFile, records: Records) -> Iterator[Batch]:
    def texts() -> Iterator[str]:
        for record in records():
            subtype = record.get("subtype") or None
            if record.get("botid") or subtype == "bot_message" or record.get("user") == "USLACKBOT":
                file.skipped["bot messages"] += 1
            elif subtype not in _SLACK_BY_PEOPLE:
                file.skipped["system messages"] += 1
            else:
                yield text_in(record, "text")

    return post_batches(texts(), file.skipped)


def _meta(file: TextFile, records: Records) -> Iterator[Batch]:
    def texts() -> Iterator[str]:
        for record in records():
            text = text_in(record, "content") or text_in(record, "text")
            with suppress(UnicodeError):  # Meta writes each byte of UTF-8 as a character
                text = composed(text).encode("latin-1").decode()
            is_event = record.get("type") in ("Call", "Subscribe", "Unsubscribe", "placeholder")
            if is_event or "callduration" in record:
                file.skipped["system messages"] += 1
            else:
                yield text

    return meta_batches(texts(), file.skipped)


def meta_batches(texts: Iterable[str], skipped: Counter[str]) -> Iterator[Batch]:
    """Messenger and Instagram word their notices alike in JSON and in HTML."""

    def said() -> Iterator[str]:
        for text in texts:
            if _META_NOTICE.fullmatch(text):
                skipped["system messages"] += 1
            else:
                yield text.removesuffix(" (edited)")

    return text_batches(said(), skipped)


def _mastodon(file: TextFile, records: Records) -> Iterator[Batch]:
    def texts() -> Iterator[str]:
        for record in records():
            post, audience = record.get("object"), str(record.get("to", "Public"))
            if record.get("type") != "Create" or not isinstance(post, dict):
                file.skipped["boosts"] += 1
            elif "Public" not in audience and "/followers" not in audience:
                file.skipped["direct messages"] += 1
            else:
                yield text_in(post, "content")

    return post_batches(texts(), file.skipped)


def _reddit(file: TextFile, records: Records) -> Iterator[Batch]:
    def texts() -> Iterator[str]:
        for record in records():
            author = text_in(record, "author")
            if author == "AutoModerator" or is_bot_name(author):
                file.skipped["bot messages"] += 1
                continue
            for text in filter(
                None, (text_in(record, key) for key in ("title", "selftext", "body"))
            ):
                text = _REDDIT_SPOILER.sub(r"||\1||", text)  # as cleaning knows them
                yield _REDDIT_NAME.sub(SOMEONE, text) if "u/" in text else text

    return post_batches(texts(), file.skipped)


_EXPORTS = [
    Export(
        "DiscordChatExporter JSON",
        {"id", "author", "content", "ispinned"},
        "content",
        discord.json_batches,
        has_discord_ids=True,
    ),
    Export(
        "Discord messages in JSON",
        {"id", "type", "author", "content", "channelid"},
        "content",
        discord.json_batches,
        has_discord_ids=True,
    ),
    Export(
        "DiscordChatExporter CSV",
        {"authorid", "content", "attachments"},
        "content",
        discord.csv_batches,
        has_discord_ids=True,
    ),
    Export(
        "Discord data package",
        {"id", "timestamp", "contents", "attachments"},
        "contents",
        discord.package_batches,
        has_discord_ids=True,
    ),
    Export("Telegram export", {"id", "type", "date", "text", "from"}, "text", _telegram),
    Export("Telegram export", {"id", "type", "date", "actor", "action"}, "text", _telegram),
    Export("Twitter archive", {"tweetid", "text"}, "text", _twitter),
    Export("Twitter archive", {"idstr", "fulltext"}, "text", _twitter),
    Export("Twitter archive", {"idstr", "createdat", "text"}, "text", _twitter),
    Export("Slack export", {"type", "ts", "text"}, "text", _slack),
    Export("Messenger or Instagram export", {"sendername", "timestampms"}, "content", _meta),
    Export("Messenger export", {"sendername", "isunsent", "text"}, "text", _meta),
    Export("Mastodon archive", {"type", "actor", "object", "published"}, "content", _mastodon),
    Export("Reddit posts", {"subreddit", "body"}, "body", _reddit),
    Export("Reddit posts", {"subreddit", "selftext"}, "selftext", _reddit),
]


def export_with(record: Record) -> Export | None:
    """The export that has records like this one, whose keys are spelled by `plain_name`."""
    fields = _unwrapped(record).keys()
    return next((export for export in _EXPORTS if fields >= export.fields), None)

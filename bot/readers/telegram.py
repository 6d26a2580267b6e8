"""Telegram Desktop's result.json, of one chat or of a whole account."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from bot.cleaning.markup import SOMEONE
from bot.readers.batches import Batch, Record, Records, text_batches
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


def batches(file: TextFile, records: Records) -> Iterator[Batch]:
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

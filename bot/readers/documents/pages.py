"""Web pages, and the chats that DiscordChatExporter, Telegram and Meta save as web pages."""

from typing import NamedTuple

from bot.readers.batches import Contents, message_batches, text_batches
from bot.readers.chats.discord import discord_id
from bot.readers.chats.exports import meta_batches
from bot.readers.documents import parsers
from bot.readers.documents.parser_process import ParserProcess
from bot.readers.text_file import TextFile


class _Chat(NamedTuple):
    format: str
    sign: str  # found near the top of the page
    selectors: dict[str, str]


_DISCORD = _Chat(
    "DiscordChatExporter HTML",
    "chatlog__",
    {
        "group": ".chatlog__message-group",
        "text": ".chatlog__content",
        "bot": ".chatlog__author-tag, .chatlog__bot-tag, .chatlog__bot-label",
        "mention": ".chatlog__markdown-mention, .mention",
        "extras": ".chatlog__edited-timestamp, .chatlog__markdown-timestamp, .pre--multiline,"
        ".chatlog__markdown-pre--multiline, .chatlog__markdown-spoiler, .spoiler-text",
    },
)
_TELEGRAM = _Chat(
    "Telegram export",
    'class="page_body chat_page"',
    {
        "group": ".message.default",
        "text": ".text",
        "bot": ".bot_buttons_table",
        "mention": "a[onclick*=ShowMentionName]",
        "extras": ".forwarded, .spoiler, pre",
    },
)
_META = _Chat(
    "Messenger or Instagram export",
    "_a6-p",
    # It marks neither bots nor mentions, so their selectors match nothing.
    {"group": "._a6-g", "text": "._a6-p", "bot": "bot", "mention": "mention", "extras": "ul, a"},
)
_CHATS = [_DISCORD, _TELEGRAM, _META]


def is_from_discord(file: TextFile) -> bool:
    return _DISCORD.sign in file.head


def read_chat(file: TextFile, process: ParserProcess) -> Contents | None:
    if not (chat := next((chat for chat in _CHATS if chat.sign in file.head), None)):
        return None
    found = process.run(file.name, parsers.chat_messages, "".join(file.blocks()), chat.selectors)
    file.skipped.update(["bot messages"] * found.count(None))
    messages = filter(None, found)
    if chat is not _DISCORD:
        batched = meta_batches if chat is _META else text_batches
        return Contents(chat.format, batched((text for text, *_ in messages), file.skipped))
    with_ids = ((text, discord_id(id), discord_id(author)) for text, id, author in messages)
    batches = message_batches(with_ids, file.skipped)
    return Contents(chat.format, batches, from_discord=True, has_ids=True)


def text_of(file: TextFile, process: ParserProcess) -> str:
    return process.run(file.name, parsers.page_text, "".join(file.blocks()))

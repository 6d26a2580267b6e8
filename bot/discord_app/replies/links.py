"""Makes the commands that a reply names clickable."""

import re
from weakref import WeakKeyDictionary

import discord

from bot.discord_app.replies.escaping import MESSAGE_LENGTH

# People's own backticks are escaped or stand in a code block, so their text never matches.
_NAMED = re.compile(r"```.*```|(?<!\\)`/([a-z]+)( [a-z]+\b)?([^`\\\n]*)`", re.DOTALL)
_ids: WeakKeyDictionary[discord.Client, dict[str, int]] = WeakKeyDictionary()


def remember(client: discord.Client, ids: dict[str, int]) -> None:
    _ids[client] = ids


def clickable(client: discord.Client, text: str) -> str:
    """Each `/command` in backticks becomes a link, if the message has room for them."""
    ids = _ids.get(client, {})

    def link(named: re.Match[str]) -> str:
        first, second, rest = named.groups("")
        name, rest = (first + second, rest) if first + second in ids else (first, second + rest)
        if name not in ids:
            return named[0]
        return f"</{name}:{ids[name]}>" + (f" `{rest.strip()}`" if rest else "")

    linked = _NAMED.sub(link, text)
    return linked if len(linked) <= MESSAGE_LENGTH else text


def in_backticks(text: str) -> str:
    """Marks the commands that a plain sentence names, for `clickable`."""
    groups = "(?:learn|sources|channel|privacy) [a-z]+"
    return re.sub(rf"(?<!\S)/(?:{groups}|[a-z]+)(?=[ .,;]|$)", r"`\g<0>`", text)

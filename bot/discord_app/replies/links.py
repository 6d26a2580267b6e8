"""Makes the commands that a reply names clickable."""

import re

from bot.discord_app.replies.escaping import MESSAGE_LENGTH

# People's own backticks are escaped or stand in a code block, so their text never matches.
_NAMED = re.compile(r"```.*```|(?<!\\)`/([a-z]+)( [a-z]+\b)?([^`\\\n]*)`", re.DOTALL)
command_ids: dict[str, int] = {}  # by full name, once Discord has been given the commands


def clickable(text: str) -> str:
    """Each `/command` in backticks becomes a link, if the message has room for them."""

    def link(named: re.Match[str]) -> str:
        first, second, rest = named.groups("")
        for name, after in (first + second, rest), (first, second + rest):
            if name in command_ids:
                return f"</{name}:{command_ids[name]}>" + (f" `{after.strip()}`" if after else "")
        return named[0]

    linked = _NAMED.sub(link, text)
    return linked if len(linked) <= MESSAGE_LENGTH else text


def in_backticks(text: str) -> str:
    """Marks the commands that a plain sentence names, for `clickable`."""
    groups = "(?:learn|sources|channel|privacy) [a-z]+"
    return re.sub(rf"(?<!\S)/(?:{groups}|[a-z]+)(?=[ .,;]|$)", r"`\g<0>`", text)

"""Tells a command to another bot from something that a person says."""

import re

PREFIXES = "!$.?%&+=,-;"  # A command starts with one of these, or with a letter and `!`.
# After `!` or `m!`, anything that starts like a name. The other prefixes also open ordinary words
# (.NET, $HOME, -Yes) and faces (;p), so after them only a whole name in lower case counts.
_COMMAND = re.compile(
    r"(?:!!?|[a-zA-Z]!)\d?[^\W\d_]"
    r"|(?:[$.]|(?:[?%&+=,-]|;;?)(?=\w\w))(?P<name>[^\W\d_]\w*+)(?!\S)"
)


def is_bot_command(message: str) -> bool:
    """Whether a message is meant for a bot. Its first word alone decides.

    >>> is_bot_command("!play harbour songs"), is_bot_command("...and then")
    (True, False)
    """
    match = _COMMAND.match(message)
    return match is not None and (match["name"] or "a").islower()

"""A generated text as a message: escaped, in a code block, or as a file if it is too long."""

from bot.discord_app.replies.conversation import Reply
from bot.discord_app.replies.escaping import MESSAGE_LENGTH, escape, shorten, unescape
from bot.markov.writing.formats import EXTENSIONS, Format, formatted
from bot.markov.writing.request import Unit

PREVIEW_LENGTH = 500
FENCE = "```"


def shown(text: str, unit: Unit, format: Format, above: str = "", below: str = "") -> Reply:
    """`above` and `below` are whole lines of our own."""
    ready = formatted(text, unit, format)
    if len(ready) <= MESSAGE_LENGTH and (format == "text" or FENCE not in ready):
        body = (
            escape(ready) if format == "text" else f"{FENCE}{EXTENSIONS[format]}\n{ready}\n{FENCE}"
        )
        if len(whole := _lines(above, body, below)) <= MESSAGE_LENGTH:
            return Reply(whole)
    preview = _lines(above, escape(shorten(text, PREVIEW_LENGTH)), below)
    return Reply(preview, files=[(f"lorem.{EXTENSIONS[format]}", f"{ready}\n".encode())])


def text_of(content: str) -> str:
    """The plain text that a message shows. Only our own lines begin with Markdown."""
    lines = (line for line in content.split("\n") if not line.startswith(("**", "-# ")))
    return unescape("\n".join(lines))


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))

"""Buttons about a text. The request is in the button's id, so they outlive a restart."""

import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import discord

from bot.discord_app.replies.escaping import shorten
from bot.errors import LoremError
from bot.markov.index.model import Model
from bot.markov.text.words import fold
from bot.markov.writing.formats import FORMATS, Format
from bot.markov.writing.request import Request
from bot.markov.writing.suggesting import complete

ID_LENGTH = 100
LABEL_LENGTH = 80
GUESSES = 25  # at each word of a start that was cut


class Asked(NamedTuple):
    """Everything that was asked for, but the seed."""

    request: Request
    corpus: str | None = None
    member_id: int | None = None
    format: Format = "text"
    minute: int = 0  # of the command, since 1970. Each text hands it on to the next


def button(kind: str, label: str, asked: Asked, position: int = 0) -> discord.ui.Button[Any]:
    """`position` keeps the ids of one message's buttons apart."""
    corpus, format = _checksum(asked.corpus or ""), FORMATS.index(asked.format)
    head = f"{kind}:{position}.{asked.minute:x}:{corpus}:{asked.member_id or ''}:{format}"
    custom_id = f"{head}::{asked.request.pack()}"
    if len(custom_id) > ID_LENGTH:
        whole = _start_checksum(asked.request.start)
        custom_id = f"{head}:{whole}:{asked.request.pack()}"[:ID_LENGTH]
    return discord.ui.Button(label=shorten(label, LABEL_LENGTH), custom_id=custom_id)


def read(data: str, corpora: Iterable[str]) -> tuple[Asked, str]:
    """What was asked, and the checksum of its whole start if that was cut to fit."""
    try:
        first, mark, member, format, whole_start, packed = data.split(":", 5)
        minute = int(first.partition(".")[2] or "0", 16)  # earlier versions wrote none
        asked = Asked(Request.unpack(packed), None, int(member or 0) or None, FORMATS[int(format)])
    except ValueError, IndexError, LoremError:
        raise LoremError("That button no longer works. Try /lorem.") from None
    corpus = next((name for name in corpora if _checksum(name) == mark), None)
    if mark and not corpus:
        raise LoremError("The ready-made text behind this button is gone. Try /lorem.")
    return asked._replace(corpus=corpus, minute=minute), whole_start


def restored_start(model: Model, cut_start: str, whole_start: str) -> str:
    """Find the rest of a start in the model, by trying completions until the checksum fits."""
    guesses = complete(model, cut_start, GUESSES)
    while guesses:
        for guess in guesses:
            if _start_checksum(guess) == whole_start:
                return guess
        longer = (complete(model, f"{guess} ", GUESSES) for guess in guesses[:GUESSES])
        guesses = [guess for some in longer for guess in some]
    return cut_start  # the model no longer has the whole start


def _start_checksum(start: str) -> str:
    return _checksum("".join(map(fold, start.split())))


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):x}" if text else ""

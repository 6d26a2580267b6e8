"""Buttons that ask for text. The request is in the button's id, so they outlive a restart."""

import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import discord

from bot.discord_app.replies.escaping import shorten
from bot.errors import LoremError
from bot.markov.index.model import Model
from bot.markov.text.words import fold
from bot.markov.writing.request import Request
from bot.markov.writing.starts import complete

ID_LENGTH = 100
LABEL_LENGTH = 80
GUESSES = 25  # at each word of a start that was cut


class Pressed(NamedTuple):
    request: Request
    corpus: str | None
    whole_start: str  # its checksum, if the request has only as much of the start as fitted


def button(
    label: str, request: Request, corpus: str | None, place: int = 0
) -> discord.ui.Button[Any]:
    """`place` keeps the ids of one message's buttons apart."""
    numbers = (request.words, request.paragraphs, request.order, int(request.anywhere), place)
    head = ":".join(["lorem", *(str(number or "") for number in numbers), _checksum(corpus or "")])
    custom_id = f"{head}::{request.start}"
    if len(custom_id) > ID_LENGTH:
        custom_id = f"{head}:{_start_checksum(request.start)}:{request.start}"[:ID_LENGTH]
    return discord.ui.Button(label=shorten(label, LABEL_LENGTH), custom_id=custom_id)


def read(data: str, corpora: Iterable[str]) -> Pressed:
    *numbers, anywhere, _, mark, whole_start, start = data.split(":", 7)
    words, paragraphs, order = (int(number) if number else None for number in numbers)
    corpus = next((name for name in corpora if _checksum(name) == mark), None)
    if mark and not corpus:
        raise LoremError("The corpus behind this button is gone. Try /lorem.")
    return Pressed(Request(start, words, paragraphs, order, bool(anywhere)), corpus, whole_start)


def restored_start(pressed: Pressed, models: Iterable[Model]) -> str:
    """A start stands in its model, so what was cut off can be found there again."""
    for model in models:
        guesses = complete(model, pressed.request.start, GUESSES)
        while guesses:
            for guess in guesses:
                if _start_checksum(guess) == pressed.whole_start:
                    return guess
            longer = (complete(model, f"{guess} ", GUESSES) for guess in guesses[:GUESSES])
            guesses = [guess for some in longer for guess in some]
    raise LoremError("This voice no longer knows the start behind this button. Try /lorem.")


def _start_checksum(start: str) -> str:
    return _checksum("".join(map(fold, start.split())))


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):x}" if text else ""

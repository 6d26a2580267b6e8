"""Sending: an interaction's answer, in time and to the right audience, or a plain message."""

import asyncio
import io
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate

import aiohttp
import discord
from discord import Interaction

from bot.discord_app.permissions import can_post
from bot.discord_app.replies.escaping import MESSAGE_LENGTH, fit, shorten
from bot.discord_app.replies.links import clickable, in_backticks
from bot.errors import LoremError

log = logging.getLogger(__name__)


DEFER_SECONDS = 1.5  # of the 3 that Discord allows
QUICK_UPLOAD = 50_000  # bytes
ALREADY_ACKNOWLEDGED = 40060  # Discord's error code
NETWORK_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)


@dataclass
class Reply:
    """`text` is Markdown: whatever people wrote goes through `escape` first."""

    text: str
    private: bool | None = None  # None: as the command usually answers
    files: Sequence[tuple[str, bytes]] = ()
    buttons: Sequence[discord.ui.Item[Any]] = ()


class Conversation:
    """One message that answers an interaction. Each reply takes the place of the one before."""

    def __init__(self, interaction: Interaction, private: bool) -> None:
        self.interaction = interaction
        self.private = private
        self._acknowledged = False
        self._shown_privately = private
        self._follow_up: discord.WebhookMessage | None = None  # if that replaced the first message
        self._turn = asyncio.Lock()
        self._cut_off = False

    @asynccontextmanager
    async def _sending(self) -> AsyncIterator[None]:
        """One request at a time. After a cancelled one, which may have arrived, none is sent."""
        async with self._turn:
            if self._cut_off:
                raise ConnectionAbortedError
            try:
                yield
            except asyncio.CancelledError:
                self._cut_off = True
                raise

    async def _acknowledge(self, response: Awaitable[object], private: bool) -> bool:
        """Send the first response. False if Discord has one already, and its answer was lost."""
        if not (is_first := await _is_first(response)):
            private = (await self.interaction.original_response()).flags.ephemeral
        self._acknowledged, self._shown_privately = True, private
        return is_first

    async def defer(self, after: float = 0) -> None:
        await asyncio.sleep(after)
        async with self._sending():
            if not self._acknowledged:
                response = self.interaction.response.defer(ephemeral=self.private, thinking=True)
                with suppress(*NETWORK_ERRORS):
                    await self._acknowledge(response, self.private)

    async def answer_in_place(self) -> None:
        """Have the replies to a press replace the private message whose control was pressed."""
        async with self._sending():
            await self._acknowledge(self.interaction.response.defer(), private=True)

    async def move_to(self, press: Interaction, text: str) -> None:
        """Answer through a button's press from now on, which gives another 15 minutes."""
        async with self._sending():
            await _is_first(press.response.edit_message(content=text, view=None))
            self.interaction, self._shown_privately, self._follow_up = press, True, None

    async def say(self, reply: Reply | str) -> None:
        reply = Reply(reply) if isinstance(reply, str) else reply
        private = self.private if reply.private is None else reply.private
        if sum(len(data) for _, data in reply.files) > QUICK_UPLOAD:
            await self.defer()  # the upload would count against the 3 seconds
        interaction = self.interaction
        text = clickable(shorten(reply.text, MESSAGE_LENGTH))
        async with self._sending():
            if not self._acknowledged:
                response = interaction.response.send_message(text, **_options(reply, private))
                if await self._acknowledge(response, private):
                    return
            shown = self._follow_up
            edit = shown.edit if shown else interaction.edit_original_response
            if private == self._shown_privately:
                await edit(content=text, attachments=_files(reply), view=_view(reply))
            else:
                # A message cannot change between public and private, so a new one replaces it. The
                # old one is edited first, or Discord would turn the follow-up into that message.
                await edit(content="…", view=None)
                options = _options(reply, private)
                self._follow_up = await interaction.followup.send(text, wait=True, **options)
                await (shown.delete() if shown else interaction.delete_original_response())
            self._shown_privately = private


def conversation(interaction: Interaction) -> Conversation:
    found: Conversation = interaction.extras["conversation"]
    return found


def answers[Owner, **Options](
    *, private: bool
) -> Callable[
    [Callable[Concatenate[Owner, Interaction, Options], Awaitable[Reply | str | None]]],
    Callable[Concatenate[Owner, Interaction, Options], Coroutine[Any, Any, None]],
]:
    """Turn a method that returns its reply, or raises a LoremError, into a command or button."""

    def decorate(handler: Any) -> Any:
        @wraps(handler)
        async def callback(
            self: Any, interaction: Interaction, *given: Any, **options: Any
        ) -> None:
            talk = interaction.extras["conversation"] = Conversation(interaction, private)
            timer = asyncio.create_task(talk.defer(after=DEFER_SECONDS))
            try:
                if reply := await handler(self, interaction, *given, **options):
                    await talk.say(reply)
            except (Exception, asyncio.CancelledError) as error:
                with suppress(*NETWORK_ERRORS):
                    await talk.say(Reply(error_text(error), private=True))
            finally:
                timer.cancel()

        return callback

    return decorate


async def post(
    client: discord.Client, place: int | discord.abc.Messageable, text: str, **options: Any
) -> discord.Message | None:
    """A message that answers no command. Where the bot may not post, it stays quiet."""
    found = client.get_channel(place) if isinstance(place, int) else place
    if can_post(found) and isinstance(found, discord.abc.Messageable):
        text = clickable(shorten(text, MESSAGE_LENGTH))
        with suppress(*NETWORK_ERRORS):
            return await found.send(text, suppress_embeds=True, **options)
    return None


async def rewrite(client: discord.Client, place_id: int, message_id: int, text: str) -> bool:
    """Edit a message from `post`. False if that failed, and is worth trying again."""
    message = client.get_partial_messageable(place_id).get_partial_message(message_id)
    try:
        await message.edit(content=clickable(text))
    except NETWORK_ERRORS as error:
        return isinstance(error, discord.HTTPException) and error.status < 429
    return True


def error_text(error: BaseException) -> str:
    if isinstance(error, LoremError):
        return in_backticks(fit(str(error)))
    if isinstance(error, asyncio.CancelledError):
        return "I was shut down before I could finish. Try again in a moment."
    if isinstance(error, discord.HTTPException):
        log.warning("Discord answered %s (code %s)", error.status, error.code)
        if error.status == 403:
            return "Discord would not let me do that. Ask a manager to check my permissions here."
        if 400 <= error.status < 429:
            return "Discord refused my reply. Try again, perhaps with other words."
    if isinstance(error, NETWORK_ERRORS):
        return "I could not get through to Discord. Try again in a moment."
    log.error("A command failed", exc_info=error)
    return "Something went wrong on my side, and it is in my log. Try again in a moment."


async def _is_first(response: Awaitable[object]) -> bool:
    """Send a response. False if Discord refuses it because it has taken an earlier attempt."""
    try:
        await response
    except discord.HTTPException as error:
        if error.code != ALREADY_ACKNOWLEDGED:
            raise
        return False
    return True


def _options(reply: Reply, private: bool) -> dict[str, Any]:
    """For a new message, where discord.py takes no None in place of a view."""
    parts = {"files": _files(reply), "view": _view(reply)}
    given = {name: part for name, part in parts.items() if part}
    return {"ephemeral": private, "suppress_embeds": True, **given}


def _files(reply: Reply) -> list[discord.File]:
    """Each can be sent only once."""
    return [discord.File(io.BytesIO(data), name) for name, data in reply.files]


def _view(reply: Reply) -> discord.ui.View | None:
    if not reply.buttons:
        return None
    view = discord.ui.View(timeout=None)
    for button in reply.buttons:
        view.add_item(button)
    view.stop()  # so that discord.py keeps nothing: a press is routed by its id alone
    return view

"""`/train`."""

import asyncio
import io
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import aiohttp
import discord
from discord import Interaction, app_commands
from discord.app_commands import Range
from discord.ext.commands import Cog

from bot import limits
from bot.discord_app.commands import options
from bot.discord_app.commands.sources import described
from bot.discord_app.context import Context
from bot.discord_app.replies.conversation import (
    NETWORK_ERRORS,
    answers,
    conversation,
    error_text,
    post,
)
from bot.discord_app.replies.escaping import escape, quote
from bot.discord_app.tasks import Tasks
from bot.errors import LoremError
from bot.markov.writing.request import Request
from bot.services import moderation
from bot.services.core import Core
from bot.services.responder import Responder, Whose
from bot.services.scheduling.shielding import shielded
from bot.services.training import Training, Upload
from bot.services.voices import Audience

PROGRESS_SECONDS = 2
DOWNLOAD_TIMEOUT = aiohttp.ClientTimeout(total=300, sock_read=30)


@dataclass
class Train(Cog):
    core: Core
    context: Context
    training: Training
    responder: Responder
    tasks: Tasks

    @app_commands.command(description="Teach this channel the text of a file")
    @app_commands.describe(
        file="A book, a document, a table, subtitles, a chat log, or a zip of them",
        replace="Erase everything this channel has learned so far",
        encoding="Only if the report names the wrong one, such as: windows-1252",
        column="Which column of a table holds the text",
    )
    @options.for_managers
    @answers(private=True)
    async def train(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        replace: bool = False,
        encoding: Range[str, 1, 40] | None = None,
        column: Range[str, 1, 200] | None = None,
    ) -> None:
        client, talk = interaction.client, conversation(interaction)
        limits.check_file_size(self.core.settings, file.size)
        channel = await self.context.channel(interaction)
        doomed = await moderation.shown_sources(self.core, channel) if replace else []
        question = f"Erase {described(doomed)}, and learn this file instead?" if doomed else ""
        verb = "Replace" if doomed else "Train"
        address = await self.context.to_change(interaction, question, verb)

        name = file.title or file.filename  # Discord strips other scripts from `filename`
        ending = file.filename[file.filename.rfind(".") :] if "." in file.filename else ""
        name = name.removesuffix(ending) + ending
        upload = Upload(name, file.size, partial(_download, file), encoding, column)
        shown = await moderation.shown_name(self.core, channel, name)
        shares: list[float] = []
        ticker = self.tasks.spawn(_show_progress(interaction, shown, shares))
        try:
            [report] = await self.training.train(
                address,
                [upload],
                replace=replace,
                confirmed=[each.id for each in doomed],
                progress=shares.append,
            )
            outcome = escape(report.describe()) + await self._what_next(interaction)
            summary = "The file has been learned. `/stats` shows it."
        except LoremError as error:
            outcome = error_text(error)
            summary = "The file could not be learned. Try `/train` again."
        finally:
            ticker.cancel()
        try:
            await talk.say(outcome.replace(escape(name), escape(shown)))
        except NETWORK_ERRORS:  # as when a long queue outlasted the token's 15 minutes
            await post(client, interaction.channel_id or 0, f"{interaction.user.mention} {summary}")

    async def _what_next(self, interaction: Interaction) -> str:
        async def own_text() -> Audience:
            audience = await self.context.audience(interaction)
            own = audience.channel._replace(
                voice_corpus=None, voice_channel_id=None, voice_server=False
            )
            return audience._replace(channel=own)

        text = ""
        with suppress(LoremError):  # the file is learned, with or without a sample
            sample = await self.responder.write(own_text, Whose(), Request(), None)
            text = f"\n> {quote(sample.text, 500)}"
            channel = await self.context.channel(interaction)
            if channel.voice_corpus or channel.voice_channel_id:
                return (
                    f"{text}\nI sound like something else in this channel for now. "
                    "Run `/channel voice` with no options to hear this file."
                )
        return f"{text}\nTry `/speak`. If this looks wrong, `/sources remove` undoes it."


async def _download(file: discord.Attachment) -> bytes:
    """Stops at the stated size, whereas `Attachment.read` takes whatever comes."""
    again = "Nothing was changed. Attach it again."
    data = io.BytesIO()  # it grows in place, and hands its bytes over without a copy
    try:
        async with (
            aiohttp.ClientSession(timeout=DOWNLOAD_TIMEOUT) as session,
            session.get(file.url, raise_for_status=True) as response,
        ):
            async for part in response.content.iter_any():
                if data.tell() + len(part) > file.size:
                    raise LoremError(f"The file is larger than Discord said it was. {again}")
                data.write(part)
    except aiohttp.ClientResponseError as error:
        cause = "has expired" if error.status in (403, 404) else "could not be fetched from Discord"
        raise LoremError(f"The attachment {cause}. {again}") from None
    except aiohttp.ClientError, TimeoutError:
        pass  # it matters only if bytes are missing, which is checked next
    if data.tell() < file.size:
        raise LoremError(f"The download was cut short. {again}")
    return data.getvalue()


async def _show_progress(interaction: Interaction, name: str, shares: list[float]) -> None:
    shown = ""
    with suppress(*NETWORK_ERRORS):
        while True:
            await asyncio.sleep(PROGRESS_SECONDS)
            stage = "waiting to start" if not shares else f"{shares[-1]:.0%} read"
            if stage != shown:
                shown = stage
                # Shielded, so that the report waits for this edit and is not overtaken by it.
                await shielded(conversation(interaction).say(f"{quote(name)}: {stage}…"))

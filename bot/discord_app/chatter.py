"""Answering people's messages unasked, where a manager has turned that on."""

import asyncio
import math
import random
import time
from contextlib import suppress
from typing import Any

import discord
import numpy as np

from bot.cleaning.clean import clean_message
from bot.discord_app.context import Context
from bot.discord_app.permissions import can_post
from bot.discord_app.replies.conversation import post
from bot.discord_app.replies.escaping import fit
from bot.discord_app.tasks import Tasks
from bot.discord_app.translation import address_of
from bot.errors import LoremError
from bot.markov.writing.reply import reply_to
from bot.records import Channel
from bot.services import membership, moderation, privacy
from bot.services.core import Core
from bot.services.voices import Voice, Voices

WELCOME = (
    "Hello! I make up new text. Try `/lorem the 30`, or mention me and I will answer. "
    "I learn nothing from this server unless an admin runs `/setup`. `/help` has the rest."
)


class Chatter:
    def __init__(
        self, client: discord.Client, core: Core, tasks: Tasks, context: Context, voices: Voices
    ) -> None:
        self._client, self._core, self._context, self._voices = client, core, context, voices
        self._tasks = tasks
        self._spoke_at: dict[int, float] = {}
        # Where chatter is or was on, so that other channels' messages cost no query.
        self._channel_ids: set[int] = set()
        self._loaded = False

    def attend(self, channel_id: int) -> None:
        self._channel_ids.add(channel_id)

    def attends(self, channel_id: int) -> bool:
        """Whether a message there is worth considering."""
        return not self._loaded or channel_id in self._channel_ids

    def notice(self, message: discord.Message) -> None:
        """Called for every person's message, so it only starts a task where one is needed."""
        if message.guild and self.attends(address_of(message.channel).channel_id):
            self._tasks.spawn(self.consider(message, message.guild))

    async def welcome(self, guild: discord.Guild) -> None:
        """One message, where the server takes such news, or else in its first open channel."""
        everyones = (
            c for c in guild.text_channels if c.permissions_for(guild.default_role).send_messages
        )
        if place := next(filter(can_post, [guild.system_channel, *everyones]), None):
            await post(self._client, place.id, WELCOME, silent=True)

    async def consider(self, message: discord.Message, guild: discord.Guild) -> None:
        if not self._loaded:
            self._channel_ids.update(await moderation.chatty_channels(self._core))
            self._loaded = True
        channel_id = address_of(message.channel).channel_id
        channel = (
            await membership.find(self._core, channel_id) if self.attends(channel_id) else None
        )
        if channel is None or not (_is_cue(message, guild, channel) and can_post(message.channel)):
            return
        if (await privacy.choices(self._core, message.author.id)).opted_out:
            return
        now = time.monotonic()
        if now - self._spoke_at.get(channel.id, -math.inf) < channel.chatter_cooldown:
            return
        self._spoke_at[channel.id] = now
        with suppress(LoremError):  # nobody asked, so nobody is told of a voice that is silent
            voices = await self._voices.all_of(await self._context.audience_in(message.channel))
            if text := await asyncio.to_thread(_reply, voices, message.content):
                await post(self._client, message.channel.id, fit(text), **_as_reply(message, guild))


def _is_cue(message: discord.Message, guild: discord.Guild, channel: Channel) -> bool:
    mentioned = guild.me in message.mentions or guild.self_role in message.role_mentions
    return (mentioned and channel.chatter_mentions) or random.random() < channel.chatter_chance


def _reply(voices: list[Voice], content: str) -> str | None:
    """A channel that has learned little may have nothing but an echo to offer."""
    heard, rng = clean_message(content), np.random.default_rng()
    return next(filter(None, (reply_to(voice.model, heard, rng) for voice in voices)), None)


def _as_reply(message: discord.Message, guild: discord.Guild) -> dict[str, Any]:
    if not message.channel.permissions_for(guild.me).read_message_history:
        return {}
    return {"reference": message.to_reference(fail_if_not_exists=False)}

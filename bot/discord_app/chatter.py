"""Messages that answer no command: replies to people, chiming in, and the welcome."""

import math
import random
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import discord

from bot.discord_app.context import Context
from bot.discord_app.permissions import can_post
from bot.discord_app.replies.conversation import post
from bot.discord_app.replies.escaping import fit
from bot.discord_app.tasks import Tasks
from bot.discord_app.throttle import Throttle
from bot.discord_app.translation import address_of, is_for_the_bot
from bot.errors import LoremError
from bot.records import Channel
from bot.services import membership, moderation, privacy
from bot.services.core import Core
from bot.services.responder import Responder
from bot.services.scheduling.lanes import Asker, asker

WELCOME = (
    "Hello! I make up new text. Try `/lorem the 30`, or mention me and I will answer. "
    "I learn nothing from your messages unless an admin runs `/setup`. `/help` has the rest."
)


@dataclass
class Chatter:
    core: Core
    tasks: Tasks
    context: Context
    responder: Responder
    throttle: Throttle
    _chimed_at: dict[int, float] = field(default_factory=dict)
    # The channels where chiming in is or was on, so that messages elsewhere cost no query.
    _chiming: set[int] = field(default_factory=set)
    _loaded: bool = False  # whether `_chiming` has been filled from the database

    def allow_chiming(self, channel_ids: Iterable[int]) -> None:
        """To be called when channels are given a chance of chiming in."""
        self._chiming.update(channel_ids)

    def consider(self, message: discord.Message) -> None:
        """Called for every person's message, so it starts a task only where one may be needed."""
        may_chime = not self._loaded or address_of(message.channel).channel_id in self._chiming
        if may_chime or is_for_the_bot(message):
            self.tasks.spawn(self._answer(message))

    async def welcome(self, guild: discord.Guild) -> None:
        """Greet a server in its system channel, or else in the first where everyone may write."""
        everyone = guild.default_role
        open_ones = (c for c in guild.text_channels if c.permissions_for(everyone).send_messages)
        if place := next(filter(can_post, [guild.system_channel, *open_ones]), None):
            await post(self.context.client, place.id, WELCOME, silent=True)

    async def _answer(self, message: discord.Message) -> None:
        if not self._loaded:
            self._chiming.update(await moderation.chiming_channels(self.core))
            self._loaded = True
        author, guild = message.author, message.guild
        asker.set(Asker(guild.id if guild else author.id, author.id))
        # A plain message cannot be answered privately, so on any refusal the bot says nothing.
        with suppress(LoremError):
            if await self._should_answer(message):
                where = partial(self.context.audience_of_message, message)
                if text := await self.responder.reply(where, message.content):
                    await post(self.context.client, message.channel, fit(text), **_quoting(message))

    async def _should_answer(self, message: discord.Message) -> bool:
        address, addressed = address_of(message.channel), is_for_the_bot(message)
        if not ((addressed or address.channel_id in self._chiming) and can_post(message.channel)):
            return False
        channel = await membership.seen(self.core, address)
        owes_reply = addressed and channel.chatter_mentions
        if not (owes_reply or random.random() < channel.chatter_chance):
            return False
        if (await privacy.choices(self.core, message.author.id)).opted_out:
            return False
        if owes_reply:
            self.throttle.admit(message.author.id)
        return owes_reply or self._cooled_down(channel)

    def _cooled_down(self, channel: Channel) -> bool:
        now = time.monotonic()
        if now - self._chimed_at.get(channel.id, -math.inf) < channel.chatter_cooldown:
            return False
        self._chimed_at[channel.id] = now
        return True


def _quoting(message: discord.Message) -> dict[str, Any]:
    """Discord refuses a reply to a message from a bot that may not read the history."""
    guild = message.guild
    if guild and not message.channel.permissions_for(guild.me).read_message_history:
        return {}
    return {"reference": message.to_reference(fail_if_not_exists=False)}

"""Where a command was given, and so which model it may hear or change."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

import discord
from discord import Interaction

from bot.discord_app.permissions import Readers
from bot.discord_app.replies.confirming import Questions
from bot.discord_app.sync.reconcile import Reconciler
from bot.discord_app.translation import address_of, available_guild
from bot.records import Address, Channel
from bot.services import membership
from bot.services.core import Core
from bot.services.voices import Audience


def is_guest(interaction: Interaction) -> bool:
    """Whether only a member's own install brings the bot here, so it stores and hears nothing.

    That member may be another than the one who presses a button, so `is_user_integration` misleads.
    """
    return not (interaction.is_guild_integration() or interaction.context.dm_channel)


@dataclass
class Context:
    client: discord.Client
    core: Core
    reconciler: Reconciler
    questions: Questions
    _readers: dict[int, Readers] = field(default_factory=dict)

    def readers(self, server_id: int | None) -> Readers:
        if not (guild := available_guild(self.client, server_id)):
            return Readers(None)
        return self._readers.get(guild.id) or self._readers.setdefault(guild.id, Readers(guild))

    def access_changed(self, server_id: int) -> None:
        self._readers.pop(server_id, None)

    def where(self, interaction: Interaction) -> Callable[[], Awaitable[Audience]]:
        return partial(self.audience, interaction)

    async def audience(self, interaction: Interaction) -> Audience:
        if is_guest(interaction):
            return Audience(Channel(0), lambda _: False)
        reads = interaction.guild_id is None or interaction.permissions.read_message_history
        return await self._audience(interaction.channel, reads, interaction.created_at.timestamp())

    async def audience_of_message(self, message: discord.Message) -> Audience:
        author = message.author
        reads = isinstance(author, discord.Member) and (
            message.channel.permissions_for(author).read_message_history
        )
        return await self._audience(message.channel, reads, 0)

    async def _audience(
        self, place: discord.abc.Snowflake | None, reads_history: bool, asked_at: float
    ) -> Audience:
        """A place as it is now, with every edit, delete and change of access so far applied."""
        address = address_of(place)
        if address.server_id:
            await self.reconciler.settled(address.server_id)
        channel = await membership.seen(self.core, address, asked_at)
        home_id = address.parent_id or address.channel_id

        def may_hear(source_id: int) -> bool:
            return self.readers(address.server_id).may_hear(home_id, source_id)

        return Audience(channel, may_hear, reads_history)

    async def channel(self, interaction: Interaction) -> Channel:
        return (await self.audience(interaction)).channel

    async def managed(
        self, interaction: Interaction, question: str = "", verb: str = "Go ahead"
    ) -> Address:
        """The model that a manager's command changes, once they have said yes to any question."""
        address = address_of(interaction.channel)
        if address.channel_id != interaction.channel_id:
            shared = (
                f"This thread shares its text with <#{address.channel_id}>, so this applies there."
            )
            question = f"{shared} {question or 'Go ahead?'}"
        if question:
            await self.questions.confirm(interaction, question, verb)
            # Messages still on their way to the database would escape an erasure.
            await self.reconciler.settled(address.server_id or 0)
        return address

"""Where a command was given, and so which text it may use or change."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import discord
from discord import Interaction

from bot.discord_app.permissions import Visibility
from bot.discord_app.replies.confirming import Questions
from bot.discord_app.sync.reconcile import Reconciler
from bot.discord_app.translation import address_of, available_guild
from bot.records import Address, Channel
from bot.services import membership
from bot.services.core import Core
from bot.services.voices import Audience

_CHANGE_A_CHANNEL = {"guild_channel_create", "guild_channel_update", "guild_channel_delete"}
_CHANGE_A_SERVER = {
    *("guild_join", "guild_remove", "guild_available", "guild_unavailable"),
    *("guild_role_create", "guild_role_update", "guild_role_delete"),
    "guild_update",  # it may have a new owner
    "member_update",  # the bot's own roles
}


def is_guest(interaction: Interaction) -> bool:
    """Whether the bot is here only through a member's own install, and so has no text from here.

    `is_user_integration` would not do: whoever presses a button may not be that member.
    """
    return not (interaction.is_guild_integration() or interaction.context.dm_channel)


@dataclass
class Context:
    client: discord.Client
    core: Core
    reconciler: Reconciler
    questions: Questions
    _visibility: dict[int, Visibility] = field(default_factory=dict)

    def visibility(self, server_id: int | None) -> Visibility:
        if not (guild := available_guild(self.client, server_id)):
            return Visibility(None)
        if guild.id not in self._visibility:
            self._visibility[guild.id] = Visibility(guild)
        return self._visibility[guild.id]

    def see_event(self, event: str, changed: Any = None, *_: object) -> None:
        """Forget as much of who reads what as the event can have changed."""
        if event in _CHANGE_A_CHANNEL:
            self.visibility(changed.guild.id).channel_changed(changed.id)
        elif event in _CHANGE_A_SERVER:  # `changed` is the server, or one of its roles or members
            self._visibility.pop(getattr(changed, "guild", changed).id, None)

    def where(self, interaction: Interaction) -> Callable[[], Awaitable[Audience]]:
        """Lets a job look up its audience when its turn comes, and not before it has queued."""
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
        """First waits until every edit, delete and change of access so far has taken effect."""
        address = address_of(place)
        if address.server_id:
            await self.reconciler.settled(address.server_id)
        channel = await membership.seen(self.core, address, asked_at)

        def may_hear(source_id: int) -> bool:
            return self.visibility(address.server_id).may_hear(address.home_id, source_id)

        return Audience(channel, may_hear, reads_history)

    async def channel(self, interaction: Interaction) -> Channel:
        return (await self.audience(interaction)).channel

    async def to_change(
        self, interaction: Interaction, question: str = "", verb: str = "Go ahead"
    ) -> Address:
        """The channel that a manager's command changes, once they have confirmed `question`.

        In a public thread that is the parent channel, and they are always asked.
        """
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

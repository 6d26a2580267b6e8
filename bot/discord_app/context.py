"""From Discord's channels and messages to ours."""

from functools import partial
from typing import TYPE_CHECKING

import discord

from bot.discord_app.permissions import may_hear
from bot.discord_app.replies.conversation import Interaction
from bot.errors import LoremError
from bot.records import Address
from bot.services import membership
from bot.services.learning.ingest import Incoming
from bot.services.voices import Audience

if TYPE_CHECKING:
    from bot.discord_app.client import LoremClient

_PEOPLES_OWN = (discord.MessageType.default, discord.MessageType.reply)


def address_of(place: discord.abc.Snowflake | None) -> Address:
    """A public thread uses its parent's model, a private one its own."""
    if place is None:
        raise LoremError("I can't work in this kind of channel. Try a text channel.")
    if isinstance(place, discord.Thread):
        if place.is_private():
            return Address(place.id, place.guild.id, place.parent_id)
        return Address(place.parent_id, place.guild.id)
    guild = getattr(place, "guild", None)
    return Address(place.id, guild.id if guild else None)


async def listener(
    client: "LoremClient", place: discord.abc.Snowflake | None, asked_at: float = 0
) -> Audience:
    """A place as it is now, with every edit, delete and change of access so far applied."""
    address = address_of(place)
    if address.server_id:
        await client.watch.settled(address.server_id)
    channel = await membership.seen(client.core, address, asked_at)
    guild = client.get_guild(address.server_id or 0)
    return Audience(channel, partial(may_hear, guild, address.parent_id or address.channel_id))


async def audience_of(interaction: Interaction) -> Audience:
    return await listener(
        interaction.client, interaction.channel, interaction.created_at.timestamp()
    )


def is_a_persons(message: discord.Message) -> bool:
    """A forward passes too, but its text is not in `content`."""
    return message.type in _PEOPLES_OWN and not message.author.bot and not message.webhook_id


def heard(message: discord.Message, channel_id: int, *, readable: bool) -> Incoming:
    """Unless the bot may read messages, the text is dropped, so that an edit only erases."""
    return Incoming(
        channel_id,
        message.channel.id,
        message.id,
        message.author.id,
        message.content if readable else "",
        message.edited_at.timestamp() if message.edited_at else 0,
    )

"""From Discord's channels and messages to ours."""

import discord

from bot.discord_app.internals import is_spoiler
from bot.errors import LoremError
from bot.records import Address
from bot.services.learning.ingest import Incoming

_PEOPLES_OWN = (discord.MessageType.default, discord.MessageType.reply)


def available_guild(client: discord.Client, server_id: int | None) -> discord.Guild | None:
    """None if the bot is not in the server, or Discord has an outage there."""
    guild = client.get_guild(server_id or 0)
    return None if guild is None or guild.unavailable else guild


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


def is_kept_from_parent(place: object) -> bool:
    """A public thread feeds its parent's model, whose readers have not chosen to see a spoiler."""
    return isinstance(place, discord.Thread) and not place.is_private() and is_spoiler(place)


def is_a_persons(message: discord.Message) -> bool:
    """A forward passes too, but its text is not in `content`."""
    return message.type in _PEOPLES_OWN and not message.author.bot and not message.webhook_id


def is_for_the_bot(message: discord.Message) -> bool:
    """A direct message, a mention of the bot or its role, or a reply to it."""
    if not (guild := message.guild):
        return True
    if not guild.me:
        return False
    replied_to = message.reference and message.reference.resolved
    return (
        guild.me in message.mentions
        or bool(message.role_mentions and guild.self_role in message.role_mentions)
        or (isinstance(replied_to, discord.Message) and replied_to.author == guild.me)
    )


def incoming(message: discord.Message, *, may_learn: bool, channel_id: int = 0) -> Incoming:
    """Text that may not be learned, or that addresses the bot, is left empty, and so never kept.

    A message fetched from history does not know its thread's parent, so `channel_id` names that.
    """
    place = message.channel
    keeps_text = may_learn and not is_kept_from_parent(place) and not is_for_the_bot(message)
    return Incoming(
        channel_id or address_of(place).channel_id,
        place.id,
        message.id,
        message.author.id,
        message.content if keeps_text else "",
        message.edited_at.timestamp() if message.edited_at else 0,
    )

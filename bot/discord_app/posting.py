"""Messages that answer no command. Where the bot may not post, it stays quiet."""

from contextlib import suppress
from typing import Any

import discord

from bot.discord_app.permissions import can_view
from bot.discord_app.replies.conversation import NETWORK_ERRORS
from bot.discord_app.replies.escaping import MESSAGE_LENGTH, shorten


def can_post(place: object) -> bool:
    """Checked beforehand, since Discord bans an address that is refused too often."""
    if isinstance(place, discord.Thread):
        return (
            can_view(place.parent)
            and not place.locked
            and place.permissions_for(place.guild.me).send_messages_in_threads
        )
    return (
        isinstance(place, discord.TextChannel | discord.VoiceChannel | discord.StageChannel)
        and can_view(place)
        and place.permissions_for(place.guild.me).send_messages
    )


async def post(
    client: discord.Client, place_id: int, text: str, **options: Any
) -> discord.Message | None:
    place = client.get_channel(place_id)
    if can_post(place) and isinstance(place, discord.abc.Messageable):
        with suppress(*NETWORK_ERRORS):
            return await place.send(shorten(text, MESSAGE_LENGTH), suppress_embeds=True, **options)
    return None

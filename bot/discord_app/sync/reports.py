"""Messages of the bot's own that show how a long job is going."""

import discord

from bot.discord_app.replies.conversation import NETWORK_ERRORS
from bot.discord_app.replies.links import clickable


async def rewrite(client: discord.Client, place_id: int, message_id: int, text: str) -> bool:
    """False if it is worth trying again, which it is not if someone has deleted the message."""
    message = client.get_partial_messageable(place_id).get_partial_message(message_id)
    try:
        await message.edit(content=clickable(client, text))
    except NETWORK_ERRORS as error:
        return isinstance(error, discord.HTTPException) and error.status < 429
    return True

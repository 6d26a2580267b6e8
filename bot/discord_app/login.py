"""What Discord says of a token, asked before connecting so that the bot requests what it may."""

import asyncio
from typing import NamedTuple

import aiohttp
import discord
import yarl

from bot.errors import LoremError
from bot.services.operations.doctor import Finding
from bot.settings import Settings

WHERE = "the Developer Portal (your application, Bot, Reset Token)"
PATIENCE_SECONDS = 60


class Account(NamedTuple):
    name: str
    message_content: bool
    shards: int
    buckets: int  # how many shards may connect at once


async def look_up(settings: Settings) -> Account:
    if not settings.token:
        raise LoremError(f"DISCORD_TOKEN is not set. Copy it from {WHERE} into .env.")
    _aim(settings)
    refused = LoremError(f"Discord refused DISCORD_TOKEN. Copy a new one from {WHERE}.")
    if not (settings.token.isascii() and settings.token.isprintable()):
        raise refused
    try:
        async with (
            asyncio.timeout(PATIENCE_SECONDS),
            discord.Client(intents=discord.Intents(guilds=True)) as client,
        ):
            await client.login(settings.token)
            shards, _, starts = await client.http.get_bot_gateway()
            flags = client.application_flags
            content = flags.gateway_message_content or flags.gateway_message_content_limited
            return Account(str(client.user), content, shards, starts["max_concurrency"])
    except discord.LoginFailure:
        raise refused from None
    except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
        raise LoremError(
            f"Can't reach Discord at {discord.http.Route.BASE} ({type(error).__name__}). "
            f"Check {'LOREM_API_URL' if settings.api_url else 'the network'} and try again."
        ) from None


async def findings(settings: Settings) -> list[Finding]:
    """The doctor's checks that need Discord. They use up no connection to the gateway."""
    try:
        account = await look_up(settings)
    except LoremError as error:
        return [
            Finding("wrong", "Token", str(error)),
            Finding("note", "Intent", "Not checked, since that needs a working token."),
        ]
    token = Finding("ok", "Token", f"Discord knows it as {account.name}.")
    if account.message_content:
        return [token, Finding("ok", "Intent", "Message Content is on.")]
    off = (
        "Message Content is off, so /learn is too. Turn it on in the Developer Portal "
        "(your application, Bot, Privileged Gateway Intents), and restart the bot."
    )
    return [token, Finding("note", "Intent", off)]


def _aim(settings: Settings) -> None:
    """discord.py keeps its addresses, and its warnings about voice, on classes."""
    if settings.api_url:
        discord.http.Route.BASE = settings.api_url.rstrip("/")
    if settings.gateway_url:
        discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(settings.gateway_url)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False

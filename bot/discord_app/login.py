"""What is settled with Discord before connecting: what the token allows, and the commands."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import aiohttp
import discord
from discord import app_commands

from bot.discord_app import internals
from bot.discord_app.permissions import invite_link
from bot.errors import LoremError
from bot.services.operations.doctor import Finding
from bot.settings import Settings

TOKEN_PAGE = "the Developer Portal (your application, Bot, Reset Token)"
PATIENCE_SECONDS = 60
ENTRY_POINT_MISSING = 50240  # Discord's error code

type Commands = list[app_commands.AppCommand]


class Account(NamedTuple):
    name: str
    invite_link: str
    message_content: bool
    user_install: bool
    privacy_policy: str | None
    buckets: int  # how many shards may connect at once
    wait_seconds: int  # until the day's connections are counted anew, if few are left


def require_token(settings: Settings) -> None:
    if not settings.token:
        raise LoremError(
            "DISCORD_TOKEN is not set. Run lorem setup, or under Compose: "
            "docker compose run --rm setup"
        )


async def look_up(settings: Settings) -> Account:
    require_token(settings)
    api_url = internals.aim_at(settings.api_url)
    internals.silence_voice_warnings()
    refused = LoremError(f"Discord refused DISCORD_TOKEN. Copy a new one from {TOKEN_PAGE}.")
    if not (settings.token.isascii() and settings.token.isprintable()):
        raise refused
    try:
        async with (
            asyncio.timeout(PATIENCE_SECONDS),
            discord.AutoShardedClient(intents=discord.Intents(guilds=True)) as client,
        ):
            await client.login(settings.token)
            application = client.application or await client.application_info()
            flags, starts = application.flags, await client.fetch_session_start_limits()
            return Account(
                str(client.user),
                invite_link(application.id),
                flags.gateway_message_content or flags.gateway_message_content_limited,
                application.user_integration_config is not None,
                application.privacy_policy_url,
                starts.max_concurrency,
                starts.reset_after // 1000 if starts.remaining < starts.total // 10 else 0,
            )
    except discord.LoginFailure:
        raise refused from None
    except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
        raise LoremError(
            f"Can't reach Discord at {api_url} ({type(error).__name__}). "
            f"Check {'LOREM_API_URL' if settings.api_url else 'the network'} and try again."
        ) from None


async def sync_commands(tree: app_commands.CommandTree, settings: Settings) -> Commands:
    """Give Discord the list of commands. A refusal is kept on disk for the doctor to find."""
    try:
        commands = await _sync(tree)
    except (discord.HTTPException, app_commands.CommandSyncFailure) as error:
        if error.status >= 429:
            raise
        said = f"{' '.join(error.text.split()).rstrip('.')} (code {error.code})"
        with suppress(OSError):
            _refusal_file(settings).write_text(said, "utf-8")
        raise LoremError(f"Discord refused the bot's commands: {said}.") from None
    _refusal_file(settings).unlink(missing_ok=True)
    return commands


async def _sync(tree: app_commands.CommandTree) -> Commands:
    try:
        return await tree.sync()
    except discord.HTTPException as error:
        if error.code != ENTRY_POINT_MISSING:
            raise
    await internals.sync_with_entry_point(tree)
    return await tree.fetch_commands()


def _refusal_file(settings: Settings) -> Path:
    return settings.folder / "refused-commands.txt"


async def findings(settings: Settings) -> list[Finding]:
    """The doctor's checks that need Discord. They use up no connection to the gateway."""
    try:
        account = await look_up(settings)
    except LoremError as error:
        return [
            Finding("wrong", "Token", str(error)),
            Finding("note", "Intent", "Not checked, since that needs a working token."),
        ]
    found = [Finding("ok", "Token", f"Discord knows it as {account.name}.")]
    if account.message_content:
        found.append(Finding("ok", "Intent", "Message Content is on."))
    else:
        off = (
            "Message Content is off, so /learn and /setup are too. Turn it on in the Developer "
            "Portal (your application, Bot, Privileged Gateway Intents), and restart the bot."
        )
        found.append(Finding("note", "Intent", off))
    with suppress(OSError):
        said = _refusal_file(settings).read_text("utf-8")
        found.append(
            Finding("wrong", "Commands", f"Discord refused them at the last start: {said}.")
        )
    if not account.privacy_policy:
        missing = (
            "There is none, and Discord's terms require one. Publish one (docs/privacy.md has the "
            "facts), and link it in the Developer Portal (your application, General Information)."
        )
        found.append(Finding("note", "Privacy policy", missing))
    return found

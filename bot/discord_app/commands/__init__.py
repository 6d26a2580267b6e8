"""The slash commands. Each reads its options, calls a service, and words the result."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands

from bot.discord_app.commands import (
    about,
    analysis,
    channel,
    learn,
    lorem,
    privacy,
    sources,
    train,
)
from bot.discord_app.replies import confirming
from bot.discord_app.replies.conversation import NETWORK_ERRORS, Interaction, explain

COMMANDS: list[
    app_commands.Command[Any, ..., Any] | app_commands.Group | app_commands.ContextMenu
] = [
    lorem.lorem,
    analysis.next_command,
    analysis.matrix,
    analysis.rate_command,
    analysis.rate_message,
    lorem.mimic,
    about.stats,
    about.help_command,
    privacy.group,
    train.train,
    sources.group,
    learn.group,
    channel.group,
]
ALSO_IN_DMS = {"lorem", "next", "matrix", "rate", "Rate", "help", "privacy"}

# By what a button's id has before its first colon.
BUTTONS: dict[str, Callable[[Interaction, str], Awaitable[None]]] = {
    "lorem": lorem.pressed,
    "confirm": confirming.pressed,
}


def command_tree(client: discord.Client) -> app_commands.CommandTree[Any]:
    tree: app_commands.CommandTree[Any] = app_commands.CommandTree(
        client, allowed_installs=app_commands.AppInstallationType(guild=True)
    )
    for command in COMMANDS:
        in_dms = command.name in ALSO_IN_DMS
        command.allowed_contexts = app_commands.AppCommandContext(guild=True, dm_channel=in_dms)
        tree.add_command(command)
    tree.error(_on_error)
    return tree


async def _on_error(interaction: Interaction, error: app_commands.AppCommandError) -> None:
    """What goes wrong before a command runs. `answers` sees to the rest."""
    if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        text = "That command has changed. Reload Discord and try again."
    else:
        text = explain(error)
    with suppress(*NETWORK_ERRORS, discord.InteractionResponded):
        await interaction.response.send_message(text, ephemeral=True)

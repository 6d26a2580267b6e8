"""Hands each command, button and menu to its function, within the member's rate limit."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

import discord
from discord import Interaction, app_commands
from discord.ext.commands import Cog

from bot.discord_app.replies import links
from bot.discord_app.replies.conversation import NETWORK_ERRORS, error_text
from bot.discord_app.tasks import Tasks
from bot.discord_app.throttle import Throttle
from bot.errors import LoremError
from bot.services.scheduling.lanes import Asker, asker

# Handles a button or menu, given what follows the first colon of its id.
type Button = Callable[[Interaction, str], Awaitable[None]]

ANYWHERE = {"lorem", "speak", "next", "matrix", "rate", "Rate", "help"}
ALSO_IN_DMS = ANYWHERE | {"privacy"}


class Tree(app_commands.CommandTree):
    def __init__(
        self, client: discord.Client, tasks: Tasks, throttle: Throttle, user_install: bool
    ) -> None:
        """Discord refuses commands for a user install unless the portal's setting allows it."""
        super().__init__(client)
        self._tasks, self._throttle, self._user_install = tasks, throttle, user_install
        self.buttons: dict[str, Button] = {}  # by what an id has before its first colon

    def add(self, cog: Cog, *menus: app_commands.ContextMenu) -> None:
        commands = [cog.app_command] if cog.app_command else cog.get_app_commands()
        for command in (*commands, *menus):
            anywhere = self._user_install and command.name in ANYWHERE
            command.allowed_installs = app_commands.AppInstallationType(guild=True, user=anywhere)
            command.allowed_contexts = app_commands.AppCommandContext(
                guild=True, dm_channel=command.name in ALSO_IN_DMS, private_channel=anywhere
            )
            self.add_command(command)

    def link_commands(self, commands: Iterable[app_commands.AppCommand]) -> None:
        """Discord's answer has the ids that make a command clickable."""
        ids = {command.name: command.id for command in commands}
        for command in self.walk_commands():
            root = command.root_parent or command
            if isinstance(command, app_commands.Command) and root.name in ids:
                links.command_ids[command.qualified_name] = ids[root.name]

    async def press(self, interaction: Interaction) -> None:
        kind, _, data = (interaction.custom_id or "").partition(":")
        if kind not in self.buttons:
            await _refuse(interaction, "That button no longer works. Run its command again.")
        elif await self.interaction_check(interaction):
            await self.buttons[kind](interaction, data)

    async def interaction_check(self, interaction: Interaction) -> bool:
        asker.set(Asker(interaction.guild_id or interaction.user.id, interaction.user.id))
        self._tasks.track(asyncio.current_task())
        try:
            if interaction.type is not discord.InteractionType.autocomplete:
                self._throttle.admit(interaction.user.id)
        except LoremError as error:
            await _refuse(interaction, error_text(error))
            return False
        return True

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        """What goes wrong before a command runs. `answers` handles errors inside one."""
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            await _refuse(interaction, "That command has changed. Reload Discord and try again.")
        else:
            await _refuse(interaction, error_text(error))


async def _refuse(interaction: Interaction, text: str) -> None:
    with suppress(*NETWORK_ERRORS, discord.InteractionResponded):
        await interaction.response.send_message(text, ephemeral=True, suppress_embeds=True)

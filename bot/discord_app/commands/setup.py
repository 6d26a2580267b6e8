"""`/setup`. Its controls carry the choices in their ids, so a panel outlives a restart."""

from dataclasses import dataclass
from typing import cast

import discord
from discord import Interaction, app_commands
from discord.ext.commands import Cog

from bot.discord_app import internals
from bot.discord_app.commands import setup_panel
from bot.discord_app.commands.learn import server_needs
from bot.discord_app.commands.setup_panel import Press
from bot.discord_app.context import Context
from bot.discord_app.permissions import can_post, can_view, is_shut_out
from bot.discord_app.replies.conversation import Reply, answers, conversation
from bot.discord_app.sync.setup_runs import SetupRuns, is_usable
from bot.errors import LoremError
from bot.services.core import Core
from bot.services.learning import setup, setup_progress
from bot.services.learning.setup import Candidate, Choices, Plan


@dataclass
class Setup(Cog):
    core: Core
    context: Context
    runs: SetupRuns

    @app_commands.command(name="setup", description="Have me learn from the whole server, or stop")
    @app_commands.default_permissions(manage_guild=True)
    @answers(private=True)
    async def open(self, interaction: Interaction) -> Reply:
        return await self._panel(interaction, await self._managed_server(interaction))

    @answers(private=True)
    async def pressed(self, interaction: Interaction, data: str) -> Reply:
        await conversation(interaction).answer_in_place()
        guild, press = await self._managed_server(interaction), Press.read(data)
        choices, news = press.choices, ""
        picked = cast(dict[str, list[str]], interaction.data).get("values", [])
        match press.action:
            case "history":
                choices = choices._replace(history=picked == ["on"])
            case "chiming":
                choices = choices._replace(chiming=picked == ["on"])
            case "add" | "leave":
                channel_ids = _picked_channels(interaction, guild, picked)
                await setup.choose(self.core, guild.id, channel_ids, press.action == "add")
            case "start" if not server_needs(interaction, self.context):
                if started := await self._start(interaction, guild, press):
                    return Reply(started)
                news = "**Something changed since I showed you this.** Please look again."
            case "stop" | "erase":
                return setup_panel.question(press.action, await self._plan(guild, choices))
            case "stop!":
                await setup.stop(self.core, guild.id)
                return Reply(setup_panel.STOPPED)
            case "erase!":
                await conversation(interaction).say("Erasing…")
                await setup.erase(self.core, guild.id)
                return Reply(setup_panel.ERASED)
        return await self._panel(interaction, guild, choices, news)

    async def _managed_server(self, interaction: Interaction) -> discord.Guild:
        """Checked at every press, since a panel can outlast the permission of whoever opened it."""
        if not (interaction.guild and interaction.permissions.manage_guild):
            raise LoremError("That takes the Manage Server permission. Ask an admin to run /setup.")
        await self.context.channel(interaction)  # waits for the events so far
        return interaction.guild

    async def _plan(self, guild: discord.Guild, choices: Choices | None) -> Plan:
        return await setup.plan(self.core, guild.id, _candidates(guild), choices)

    async def _panel(
        self,
        interaction: Interaction,
        guild: discord.Guild,
        choices: Choices | None = None,
        news: str = "",
    ) -> Reply:
        plan = await self._plan(guild, choices)
        if needs := server_needs(interaction, self.context):
            return setup_panel.lacking(guild, plan, needs)
        progress = await setup_progress.of(self.core, guild.id)
        status = self.runs.describe(progress) if progress else ""
        return setup_panel.panel(guild, plan, news, status)

    async def _start(
        self, interaction: Interaction, guild: discord.Guild, press: Press
    ) -> str | None:
        place = guild.get_channel_or_thread(interaction.channel_id or 0)
        here = interaction.channel_id if can_post(place) and not is_shut_out(place) else None
        candidates, (_, choices, checksum) = _candidates(guild), press
        plan = await setup.start(
            self.core, guild.id, candidates, choices, checksum, interaction.id, here
        )
        if plan is None:
            return None
        if plan.choices.chiming:
            self.runs.allow_chiming(plan.set_up)
        self.runs.resume(guild.id)
        progress = await setup_progress.of(self.core, guild.id)
        if not (progress and plan.to_start):
            return f"**Done.** {setup_panel.COME_BACK}"
        place_id = progress.setup.report_place_id
        return f"**Started.** Follow my progress in <#{place_id}>. {setup_panel.COME_BACK}"


def _candidates(guild: discord.Guild) -> list[Candidate]:
    return [Candidate(each.id, _is_public(each), is_usable(each)) for each in guild.text_channels]


def _is_public(channel: discord.TextChannel) -> bool:
    everyone = channel.permissions_for(channel.guild.default_role)
    is_set_apart = channel.nsfw or internals.is_spoiler(channel) or internals.is_hidden(channel)
    return everyone.view_channel and everyone.read_message_history and not is_set_apart


def _picked_channels(
    interaction: Interaction, guild: discord.Guild, picked: list[str]
) -> list[int]:
    """A category stands for those of its channels that the one who picked it can see."""
    member = interaction.user
    return [
        each.id
        for each in guild.text_channels
        if str(each.id) in picked
        or (
            str(each.category_id) in picked
            and isinstance(member, discord.Member)
            and can_view(each)
            and each.permissions_for(member).view_channel
        )
    ]

"""`/learn`."""

from dataclasses import dataclass
from functools import partial

import discord
from discord import Interaction, app_commands
from discord.app_commands import Range
from discord.ext.commands import GroupCog

from bot.discord_app.commands import options
from bot.discord_app.context import Context
from bot.discord_app.permissions import (
    NAMES,
    can_post,
    can_view,
    invite_link,
    names_lacking,
    right_to_post,
    rights_to_read,
)
from bot.discord_app.replies.conversation import Reply, answers, conversation
from bot.discord_app.sync.history_reads import HistoryReads
from bot.discord_app.sync.notices import Notices, Start, notice
from bot.discord_app.tasks import Tasks
from bot.discord_app.translation import address_of
from bot.errors import LoremError
from bot.records import Address, Channel
from bot.services.core import Core
from bot.services.learning import switches
from bot.services.operations import upkeep
from bot.wording import count

ONE_POST_IS_TOLD = (
    "In a forum my notice appears in this post only, though I learn from every post. "
    "Please tell the others yourself, such as in the forum's guidelines."
)


@options.for_managers
@dataclass
class Learn(GroupCog, name="learn", description="Learn from what people say in this channel"):
    core: Core
    context: Context
    tasks: Tasks
    notices: Notices
    history_reads: HistoryReads

    @app_commands.command(description="Learn from new messages, after a public notice")
    @app_commands.describe(days="Keep only the messages of this many last days")
    @answers(private=True)
    async def on(
        self, interaction: Interaction, days: Range[int, 1, 36500] | None = None
    ) -> Reply | None:
        if lacking := await self._lacking(interaction, posts=False):
            return lacking
        channel = await self.context.channel(interaction)
        address = await self._agreed(interaction, _question_of_days(channel, days))
        news = f"I now learn from new messages in {_where(address)}, {_kept(days)}."
        start = partial(switches.turn_on, self.core, address, days=days)
        await self._give_notice(interaction, address, news, start)
        # Apart from the command, since the report of a failure would take the notice's place.
        self.tasks.spawn(upkeep.expire(self.core, address.channel_id, days))
        return None

    @app_commands.command(description="Stop learning from new messages")
    @answers(private=True)
    async def off(self, interaction: Interaction) -> str:
        channel = await self.context.channel(interaction)
        await switches.turn_off(self.core, await self.context.to_change(interaction))
        if not (channel.learning or channel.has_messages):
            return "I am not learning here. `/learn on` starts that."
        return (
            "I have stopped learning here. What I learned remains, until its message is edited, "
            "deleted or past the time limit. To erase it, run `/sources remove` and pick Messages."
        )

    @app_commands.command(
        description="Learn from past messages, here and in public threads, after a public notice"
    )
    @app_commands.describe(limit="Read at most this many, from the newest back")
    @answers(private=True)
    async def history(
        self, interaction: Interaction, limit: Range[int, 1] | None = None
    ) -> Reply | None:
        if lacking := await self._lacking(interaction, posts=True):
            return lacking
        await self._refuse_second_read(interaction)
        address = await self._agreed(interaction)
        await self._refuse_second_read(interaction)  # one may have begun while a question was open
        channel = await self.context.channel(interaction)
        news = f"I am learning from past messages in {_where(address)}, {_kept(channel.days)}."
        here = interaction.channel_id or address.channel_id
        start = partial(
            switches.start_history, self.core, address, most=limit, report_place_id=here
        )
        await self._give_notice(interaction, address, news, start)
        self.history_reads.resume(address.server_id or 0)
        return None

    @app_commands.command(description="Stop reading past messages")
    @answers(private=True)
    async def cancel(self, interaction: Interaction) -> str:
        address = await self.context.to_change(interaction)
        await self.context.reconciler.settled(interaction.guild_id or 0)
        if not await switches.cancel_history(self.core, address.channel_id):
            return "I am not reading this channel's history, so there is nothing to cancel."
        return "Cancelled. What I have read so far stays; `/sources remove` erases it."

    async def _agreed(self, interaction: Interaction, question: str = "") -> Address:
        if _is_in_forum(interaction):
            question = f"{ONE_POST_IS_TOLD} {question or 'Go ahead?'}"
        return await self.context.to_change(interaction, question)

    async def _give_notice(
        self, interaction: Interaction, address: Address, news: str, start: Start
    ) -> None:
        """From a public thread, the notice also goes to the parent, unless that is a forum."""
        talk = conversation(interaction)
        text = f"{notice(address, news)} `/privacy show` tells what I hold."
        answered_id = talk.interaction.id  # after a question, that of the button

        async def say() -> int:
            await talk.say(Reply(text, private=False))
            return answered_id

        if address.channel_id == interaction.channel_id or _is_in_forum(interaction):
            await self.notices.give(address, answered_id, say, start)
        elif can_post(interaction.client.get_channel(address.channel_id)):
            await self.notices.post(address, text, interaction.id, start)
            await say()
        else:
            raise LoremError(
                "I can't post the notice in the parent channel. Run this command there."
            )

    async def _refuse_second_read(self, interaction: Interaction) -> None:
        channel = await self.context.channel(interaction)
        if await switches.history_job(self.core, channel.id):
            raise LoremError(
                "I am already reading this channel's history. `/learn cancel` stops it."
            )

    async def _lacking(self, interaction: Interaction, *, posts: bool) -> Reply | None:
        """A list of all that the bot needs before it can learn here, or None if it has it all."""
        needs, guild = server_needs(interaction, self.context), interaction.guild
        if guild and self.context.reconciler.is_present(guild.id):
            needs += await _access_lacking(interaction, guild, posts=posts)
        if not needs:
            return None
        return Reply("\n- ".join(["Before I can learn from messages here, I need:", *needs]))


def server_needs(interaction: Interaction, context: Context) -> list[str]:
    """What keeps the bot from learning in any channel of this server, each with its cure."""
    client, guild = interaction.client, interaction.guild
    needs = []
    if not client.intents.message_content:
        needs.append(
            "**The message content intent.** Whoever runs the bot turns it on in the "
            "Developer Portal (Bot, Privileged Gateway Intents) and restarts me."
        )
    if not context.core.settings.database_key:
        needs.append(
            "**An encryption key.** Whoever runs the bot sets `LOREM_DATABASE_KEY` to the "
            "output of `openssl rand -hex 32` and restarts me."
        )
    if guild is None or not context.reconciler.is_present(guild.id):
        needs.append(
            "**To be a member of this server.** "
            f"An admin can add me: <{invite_link(client.application_id)}>"
        )
    return needs


def _is_in_forum(interaction: Interaction) -> bool:
    channel = interaction.client.get_channel(address_of(interaction.channel).channel_id)
    return isinstance(channel, discord.ForumChannel)


def _question_of_days(channel: Channel, days: int | None) -> str:
    """What to ask if a new time limit erases messages, or keeps them longer than was promised."""
    if channel.days and (days is None or days > channel.days):
        longer = f"for {count(days, 'day')}" if days else "with no time limit"
        return (
            f"Members were told that I keep their messages for {count(channel.days, 'day')}. "
            f"Keep them {longer} instead? To keep the limit, cancel and give "
            f"`days: {channel.days}`."
        )
    if days and days != channel.days and channel.has_messages:
        return f"Erase the learned messages that are more than {count(days, 'day')} old?"
    return ""


def _where(address: Address) -> str:
    return f"<#{address.channel_id}>" + ("" if address.parent_id else " and its public threads")


def _kept(days: int | None) -> str:
    return "and will keep them " + (f"for {count(days, 'day')}" if days else "with no time limit")


async def _access_lacking(
    interaction: Interaction, guild: discord.Guild, *, posts: bool
) -> list[str]:
    place = interaction.channel
    parent = guild.get_channel(address_of(place).parent_id or 0)
    if can_view(parent) and not await _is_inside(interaction):
        return ["**To be in this private thread.** Mention me here to add me."]
    names = names_lacking(interaction.app_permissions, rights_to_read(place))
    if posts and not can_post(place):
        names.append(NAMES[right_to_post(place)])
    missing = ", ".join(names)
    return [f"**{missing}.** Allow me that in this channel's permissions."] if missing else []


async def _is_inside(interaction: Interaction) -> bool:
    try:
        await interaction.client.fetch_channel(interaction.channel_id or 0)
    except discord.Forbidden, discord.NotFound:
        return False
    return True

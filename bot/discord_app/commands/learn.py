"""`/learn`."""

import asyncio
from collections.abc import Awaitable, Callable

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.discord_app.commands import options
from bot.discord_app.context import address_of, audience_of
from bot.discord_app.permissions import can_view
from bot.discord_app.posting import can_post, post
from bot.discord_app.replies.confirming import managed
from bot.discord_app.replies.conversation import Interaction, Reply, answers, conversation
from bot.errors import LoremError
from bot.records import Address
from bot.services.learning import switches
from bot.services.operations import upkeep
from bot.store import history_jobs
from bot.wording import count

group = options.managers_group("learn", "Learn from what people say in this channel")

YOUR_CHOICE = (
    "What I write may repeat a few words of them. Editing or deleting a message makes me forget "
    "it. To opt out and be erased, run `/privacy forget`; `/privacy show` tells what I hold."
)


@group.command(description="Learn from new messages. Everyone here is told")
@app_commands.describe(days="Keep only the messages of this many last days")
@answers(private=True)
async def on(interaction: Interaction, days: Range[int, 1, 36500] | None = None) -> Reply | None:
    if lacking := await _lacking(interaction, posts=False):
        return lacking
    channel = (await audience_of(interaction)).channel
    question = ""
    if days and channel.has_messages and days < (channel.days or days + 1):
        question = f"Erase the learned messages that are more than {count(days, 'day')} old?"
    address = await managed(interaction, question)
    core = interaction.client.core
    await upkeep.expire(core, address.channel_id, days)
    news = f"I now learn from new messages in {_where(address)}, {_kept(days)}."
    await _open(interaction, address, news, lambda now: switches.turn_on(core, address, now, days))
    return None


@group.command(description="Stop learning from new messages")
@answers(private=True)
async def off(interaction: Interaction) -> str:
    channel = (await audience_of(interaction)).channel
    await switches.turn_off(interaction.client.core, await managed(interaction))
    if not (channel.learning or channel.has_messages):
        return "I am not learning here. `/learn on` starts that."
    return (
        "I have stopped learning here. What I learned remains, and edits, deletes and `days` "
        "still apply to it. To erase it, run `/sources remove` and pick Messages."
    )


@group.command(description="Learn from past messages, here and in public threads. Everyone is told")
@app_commands.describe(limit="Read at most this many, from the newest back")
@answers(private=True)
async def history(interaction: Interaction, limit: Range[int, 1] | None = None) -> Reply | None:
    client = interaction.client
    if lacking := await _lacking(interaction, posts=True):
        return lacking
    channel = (await audience_of(interaction)).channel
    if await history_jobs.find(client.core.database.reader, channel.id):
        raise LoremError(switches.ALREADY_READING)
    address = await managed(interaction)
    news = f"I am learning from past messages in {_where(address)}, {_kept(channel.days)}."
    here = interaction.channel_id or address.channel_id
    await _open(
        interaction,
        address,
        news,
        lambda now: switches.begin_reading(client.core, address, now, limit, here),
    )
    client.history_reads.run(address.channel_id)
    return None


@group.command(description="Stop reading past messages")
@answers(private=True)
async def cancel(interaction: Interaction) -> str:
    address = await managed(interaction)
    await interaction.client.inbox.settled(interaction.guild_id or 0)
    if not await switches.end_reading(interaction.client.core, address.channel_id):
        return "I am not reading this channel's history, so there is nothing to cancel."
    return "Cancelled. What I have read so far stays; `/sources remove` erases it."


def _where(address: Address) -> str:
    return f"<#{address.channel_id}>" + ("" if address.parent_id else " and its public threads")


def _kept(days: int | None) -> str:
    return "and will keep them " + (f"for {count(days, 'day')}" if days else "with no time limit")


async def _open(
    interaction: Interaction, address: Address, news: str, begin: Callable[[int], Awaitable[None]]
) -> None:
    """Nothing is learned unless people were told, and what they were told holds."""

    async def tell_and_begin() -> None:
        async with interaction.client.inbox.opening[interaction.guild_id or 0]:
            await _announce(interaction, address, news)
            # After a question, the moment of the answer: what was said meanwhile is not new.
            await begin(conversation(interaction).interaction.id)
            if interaction.guild:  # access may have changed before the channel had a row
                await interaction.client.watch.review(interaction.guild, address.channel_id)

    both = asyncio.ensure_future(tell_and_begin())
    try:
        await asyncio.shield(both)
    except asyncio.CancelledError:  # a shutdown waits for it
        await both


async def _announce(interaction: Interaction, address: Address, news: str) -> None:
    notice = f"{news} {YOUR_CHOICE}"
    parent = interaction.client.get_channel(address.channel_id)
    elsewhere = address.channel_id != interaction.channel_id
    if (
        elsewhere
        and not isinstance(parent, discord.ForumChannel)
        and not await post(interaction.client, address.channel_id, notice)
    ):
        raise LoremError("I can't post the notice in the parent channel. Run this command there.")
    await conversation(interaction).say(Reply(notice, private=False))


async def _lacking(interaction: Interaction, *, posts: bool) -> Reply | None:
    """Everything that stands in the way, at once."""
    client, guild = interaction.client, interaction.guild
    needs = []
    if not client.intents.message_content:
        needs.append(
            "**The message content intent.** Whoever runs the bot turns it on in the Developer "
            "Portal (Bot, Privileged Gateway Intents) and restarts me."
        )
    if not client.core.settings.database_key:
        needs.append(
            "**An encryption key.** Whoever runs the bot sets `LOREM_DATABASE_KEY` to the output "
            "of `openssl rand -hex 32` and restarts me."
        )
    if guild is None or not client.watch.is_present(guild.id):
        needs.append(
            f"**To be a member of this server.** An admin can add me: <{client.invite_link}>"
        )
    else:
        needs += await _access_lacking(interaction, guild, posts=posts)
    if not needs:
        return None
    return Reply("\n- ".join(["Before I can learn from messages here, I need:", *needs]))


async def _access_lacking(
    interaction: Interaction, guild: discord.Guild, *, posts: bool
) -> list[str]:
    place, allowed = interaction.channel, interaction.app_permissions
    parent = guild.get_channel(address_of(place).parent_id or 0)
    if can_view(parent) and not await _is_inside(interaction):
        return ["**To be in this private thread.** Mention me here to add me."]
    has_voice = isinstance(place, discord.VoiceChannel | discord.StageChannel)
    sending = "Send Messages" + " in Threads" * isinstance(place, discord.Thread)
    rights = {
        "View Channel": allowed.view_channel,
        "Read Message History": allowed.read_message_history,
        "Connect": allowed.connect or not has_voice,
        sending: not posts or can_post(place),
    }
    missing = ", ".join(name for name, held in rights.items() if not held)
    return [f"**{missing}.** Allow me that in this channel's permissions."] if missing else []


async def _is_inside(interaction: Interaction) -> bool:
    try:
        await interaction.client.fetch_channel(interaction.channel_id or 0)
    except (discord.Forbidden, discord.NotFound):
        return False
    return True

"""`/sources`."""

import discord
from discord import app_commands

from bot.discord_app.commands import options
from bot.discord_app.context import audience_of
from bot.discord_app.replies.confirming import managed
from bot.discord_app.replies.conversation import Interaction, Reply, answers
from bot.discord_app.replies.escaping import MESSAGE_LENGTH, quote, shorten
from bot.errors import LoremError
from bot.records import Source
from bot.services import forgetting, moderation
from bot.store import sources
from bot.wording import count

group = options.managers_group("sources", "See or undo what this channel has learned")

NOTHING = "This channel has learned nothing yet. Start with `/train` or `/learn on`."


async def listed(interaction: Interaction) -> list[Source]:
    """This channel's sources, fit to be shown."""
    core, channel = interaction.client.core, (await audience_of(interaction)).channel
    live = await sources.live(core.database.reader, channel.id)
    return [
        source._replace(name=await moderation.shown_name(core, channel, source.name))
        for source in live
        if source.kind != "index"
    ]


def label(source: Source) -> str:
    return shorten(source.name, 60) if source.kind == "file" else "Messages"


def described(found: list[Source]) -> str:
    names = ", ".join(quote(label(source)) for source in found[:5])
    more = f" and {len(found) - 5} more" if len(found) > 5 else ""
    return f"{names}{more} ({count(sum(source.words for source in found), 'word')})"


@group.command(name="list", description="See what this channel's model is made of")
@answers(private=True)
async def list_command(interaction: Interaction) -> Reply:
    if not (found := await listed(interaction)):
        return Reply(NOTHING)
    head = f"<#{(await audience_of(interaction)).channel.id}> has {count(len(found), 'source')}"
    lines = [f"#{each.id} {label(each)}: {count(each.words, 'word')}" for each in found]
    text = "\n".join([f"{head}:", *(f"- {quote(line)}" for line in lines)])
    text += "\nUndo one with `/sources remove`."
    if len(text) <= MESSAGE_LENGTH:
        return Reply(text)
    return Reply(f"{head}.", files=[("sources.txt", "\n".join(lines).encode())])


async def _source_choices(interaction: Interaction, typed: str) -> options.Choices:
    offered: options.Choices = []

    async def fill() -> None:
        for each in reversed(await listed(interaction)):
            name = f"#{each.id} {label(each)} ({count(each.words, 'word')})"
            if typed.lower() in name.lower():
                offered.append(app_commands.Choice(name=name, value=f"#{each.id}"))

    await options.in_time(fill())
    return offered[: options.MOST_CHOICES]


@group.command(description="Erase one source, or one member's messages")
@app_commands.describe(
    source="A file, or the channel's messages",
    member="Whose messages to erase. For someone who has left, paste their id",
)
@app_commands.autocomplete(source=_source_choices)
@answers(private=True)
async def remove(
    interaction: Interaction, source: str | None = None, member: discord.User | None = None
) -> str:
    core = interaction.client.core
    if member and not source:
        question = f"Erase everything that this channel has learned from {member.mention}?"
        address = await managed(interaction, question, "Remove")
        erased = await forgetting.erase_member(core, member.id, address.channel_id)
        if not erased:
            return f"This channel had learned nothing from {member.mention}."
        return f"Erased {count(erased, 'message')} by {member.mention} from this channel's model."
    if member or not source:
        raise LoremError("Give either a source or a member. /sources list shows the sources.")
    chosen = _meant(await listed(interaction), source)
    address = await managed(interaction, f"Erase {described([chosen])}?", "Remove")
    await forgetting.remove_sources(core, address.channel_id, [chosen.id])
    return f"Erased {described([chosen])}.{await _still_learning(interaction, [chosen])}"


@group.command(description="Erase everything that this channel has learned")
@answers(private=True)
async def clear(interaction: Interaction) -> str:
    if not (found := await listed(interaction)):
        return NOTHING
    address = await managed(
        interaction, f"Erase everything this channel has learned: {described(found)}?", "Clear"
    )
    ids = [source.id for source in found]
    await forgetting.remove_sources(interaction.client.core, address.channel_id, ids)
    return f"Erased {described(found)}.{await _still_learning(interaction, found)}"


def _meant(found: list[Source], typed: str) -> Source:
    """By its number, which is what autocomplete sends, or by its name."""
    typed = typed.strip().lower()
    numbered = [each for each in found if str(each.id) == typed.partition(" ")[0].lstrip("#")]
    named = [each for each in found if typed in (each.name.lower(), label(each).lower())]
    if len(matches := named or numbered) != 1:
        cause = "Several sources have that name" if matches else "This channel has no such source"
        raise LoremError(f"{cause}. Pick one from the list that appears as you type.")
    return matches[0]


async def _still_learning(interaction: Interaction, erased: list[Source]) -> str:
    learning = (await audience_of(interaction)).channel.learning
    if learning and any(source.kind == "messages" for source in erased):
        return " I still learn from new messages here; `/learn off` stops that."
    return ""

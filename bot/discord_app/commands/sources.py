"""`/sources`."""

from dataclasses import dataclass

import discord
from discord import Interaction, app_commands
from discord.ext.commands import GroupCog

from bot.discord_app.commands import options
from bot.discord_app.context import Context
from bot.discord_app.replies.conversation import Reply, answers
from bot.discord_app.replies.escaping import MESSAGE_LENGTH, quote, shorten
from bot.errors import LoremError
from bot.records import Channel, Source
from bot.services import forgetting, moderation
from bot.services.core import Core
from bot.wording import count


def nothing_yet(channel: Channel) -> str:
    if channel.learning:
        return "nothing yet. That will change as people write here"
    return "nothing yet. A manager can change that with `/setup`, `/learn on` or `/train`"


def label(source: Source) -> str:
    return shorten(source.name, 60) if source.kind == "file" else "Messages"


def described(found: list[Source]) -> str:
    names = ", ".join(quote(label(source)) for source in found[:5])
    more = f" and {len(found) - 5} more" if len(found) > 5 else ""
    return f"{names}{more} ({count(sum(source.words for source in found), 'word')})"


@options.for_managers
@dataclass
class Sources(GroupCog, name="sources", description="See or undo what this channel has learned"):
    core: Core
    context: Context

    def __post_init__(self) -> None:
        self.remove.autocomplete("source")(self._source_choices)

    @app_commands.command(
        name="list", description="See which files and messages I have learned here"
    )
    @answers(private=True)
    async def list_command(self, interaction: Interaction) -> Reply:
        channel = await self.context.channel(interaction)
        if not (found := await self._listed(interaction)):
            return Reply(f"This channel has learned {nothing_yet(channel)}.")
        head = f"<#{channel.id}> has {count(len(found), 'source')}"
        lines = [f"#{each.id} {label(each)}: {count(each.words, 'word')}" for each in found]
        text = "\n".join([f"{head}:", *(f"- {quote(line)}" for line in lines)])
        text += "\nUndo one with `/sources remove`."
        if len(text) <= MESSAGE_LENGTH:
            return Reply(text)
        return Reply(f"{head}.", files=[("sources.txt", "\n".join(lines).encode())])

    async def _source_choices(self, interaction: Interaction, typed: str) -> options.Offers:
        offered: options.Offers = []

        async def fill() -> None:
            for each in reversed(await self._listed(interaction)):
                name = f"#{each.id} {label(each)} ({count(each.words, 'word')})"
                if typed.lower() in name.lower():
                    offered.append(app_commands.Choice(name=name, value=f"#{each.id}"))

        await options.in_time(fill())
        return offered[: options.MOST_CHOICES]

    @app_commands.command(description="Erase one source, or one member's messages")
    @app_commands.describe(
        source="A file, or the channel's messages",
        member="Whose messages to erase. For someone who has left, paste their id",
    )
    @answers(private=True)
    async def remove(
        self,
        interaction: Interaction,
        source: str | None = None,
        member: discord.User | None = None,
    ) -> str:
        if member and not source:
            question = f"Erase everything that this channel has learned from {member.mention}?"
            address = await self.context.to_change(interaction, question, "Remove")
            erased = await forgetting.erase_member(self.core, member.id, address.channel_id)
            if not erased:
                return f"This channel had learned nothing from {member.mention}."
            return (
                f"Erased {count(erased, 'message')} by {member.mention} from what I learned here."
            )
        if member or not source:
            raise LoremError("Give either a source or a member. /sources list shows the sources.")
        chosen = _meant(await self._listed(interaction), source)
        return await self._erase(interaction, [chosen], f"Erase {described([chosen])}?", "Remove")

    @app_commands.command(description="Erase everything that this channel has learned")
    @answers(private=True)
    async def clear(self, interaction: Interaction) -> str:
        if not (found := await self._listed(interaction)):
            return "This channel has learned nothing yet, so there is nothing to erase."
        question = f"Erase everything this channel has learned: {described(found)}?"
        return await self._erase(interaction, found, question, "Clear")

    async def _erase(
        self, interaction: Interaction, doomed: list[Source], question: str, verb: str
    ) -> str:
        address = await self.context.to_change(interaction, question, verb)
        await forgetting.remove_sources(self.core, address.channel_id, [each.id for each in doomed])
        done = f"Erased {described(doomed)}."
        learning = (await self.context.channel(interaction)).learning
        if learning and any(source.kind == "messages" for source in doomed):
            return f"{done} I still learn from new messages here; `/learn off` stops that."
        return done

    async def _listed(self, interaction: Interaction) -> list[Source]:
        return await moderation.shown_sources(self.core, await self.context.channel(interaction))


def _meant(found: list[Source], typed: str) -> Source:
    """By its number, which is what autocomplete sends, or by its name."""
    typed = typed.strip().lower()
    numbered = [each for each in found if str(each.id) == typed.partition(" ")[0].lstrip("#")]
    named = [each for each in found if typed in (each.name.lower(), label(each).lower())]
    if len(matches := named or numbered) != 1:
        cause = "Several sources have that name" if matches else "This channel has no such source"
        raise LoremError(f"{cause}. Pick one from the list that appears as you type.")
    return matches[0]

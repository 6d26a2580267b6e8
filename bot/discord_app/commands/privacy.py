"""`/privacy`."""

import io
from dataclasses import dataclass

import discord
from discord import Interaction, app_commands
from discord.ext.commands import GroupCog

from bot.discord_app.context import Context
from bot.discord_app.replies.conversation import Reply, answers, conversation
from bot.discord_app.replies.escaping import quote
from bot.services import forgetting, privacy
from bot.services.core import Core
from bot.services.scheduling.lanes import Lane, Most
from bot.wording import count

LISTED_CHANNELS = 15
LARGEST_UPLOAD = 20 * 2**20  # a request may carry 25 MiB in all, whatever a member's own limit


@dataclass
class Privacy(GroupCog, name="privacy", description="See and decide what is stored about you"):
    core: Core
    context: Context

    def __post_init__(self) -> None:
        self._exports = Lane(running=Most(1, 2, 2), admitted=Most(2, 10, 20))

    @app_commands.command(description="See what is stored about you, and who runs this bot")
    @answers(private=True)
    async def show(self, interaction: Interaction) -> str:
        user_id = interaction.user.id
        await self.context.reconciler.settled(interaction.guild_id or 0)
        member = await privacy.choices(self.core, user_id)
        held = await privacy.holdings(self.core, user_id)
        lines = ["I hold none of your messages."]
        if held:
            total = count(sum(each.messages for each in held), "message")
            lines = [f"I hold {total} of yours, each with its id and yours:"]
            lines += [
                f"- <#{each.channel_id}>: {each.messages:,}" for each in held[:LISTED_CHANNELS]
            ]
            if len(held) > LISTED_CHANNELS:
                lines.append(f"- and {count(len(held) - LISTED_CHANNELS, 'other channel')}")
        lines.append(
            "You have opted out, so I learn nothing from you. `/privacy resume` changes that."
            if member.opted_out
            else "I learn only where a manager has turned that on. `/privacy export` gives you a "
            "copy, and `/privacy forget` erases it all and opts you out."
        )
        lines.append(f"Others {'can' if member.allows_mimic else 'cannot'} `/mimic` you.")
        lines.append(f"This bot is run by {self._operator(interaction)}.")
        return "\n".join([*lines, *policy_line(interaction)])

    @app_commands.command(description="Get a file of everything that is stored about you")
    @answers(private=True)
    async def export(self, interaction: Interaction) -> None:
        await self.context.reconciler.settled(interaction.guild_id or 0)
        largest = min(interaction.filesize_limit, LARGEST_UPLOAD)
        with self._exports.admit():
            async with self._exports.turn():
                first, *others = await privacy.export(self.core, interaction.user.id, largest)
            await conversation(interaction).say(
                Reply("Here is everything I hold about you.", files=[first])
            )
            for name, data in others:
                await interaction.followup.send(
                    file=discord.File(io.BytesIO(data), name), ephemeral=True
                )

    @app_commands.command(
        description="Erase your messages in every server, and stop learning from you"
    )
    @answers(private=True)
    async def forget(self, interaction: Interaction) -> str:
        question = (
            "Erase everything I have learned from you, in every server? This can't be undone."
        )
        await self.context.questions.confirm(interaction, question, "Forget me")
        erased = await forgetting.forget(self.core, interaction.user.id)
        return (
            f"Done: {count(erased, 'message')} erased from my disk, and I won't learn from you "
            "again unless you run `/privacy resume`."
        )

    @app_commands.command(description="Let the bot learn from your new messages again")
    @answers(private=True)
    async def resume(self, interaction: Interaction) -> str:
        if not await forgetting.resume(self.core, interaction.user.id, interaction.id):
            return "You had not opted out, so nothing has changed."
        return (
            "Welcome back. I will learn from what you write from now on; the past stays forgotten."
        )

    @app_commands.command(description="Allow or refuse others to /mimic you")
    @app_commands.describe(allow="Whether others may have me write in your style, in every server")
    @answers(private=True)
    async def mimic(self, interaction: Interaction, allow: bool) -> str:
        await privacy.allow_mimic(self.core, interaction.user.id, allow)
        if allow:
            return "Others can now `/mimic` you. The text is always labelled as generated."
        return "Nobody else can `/mimic` you."

    def _operator(self, interaction: Interaction) -> str:
        application, contact = interaction.client.application, self.core.settings.contact
        name = (application.team or application.owner).name if application else "its operator"
        return f"**{quote(name)}**" + (f". For questions or problems: {contact}" if contact else "")


def policy_line(interaction: Interaction) -> list[str]:
    """The policy that the operator linked in the Developer Portal, if any."""
    application = interaction.client.application
    url = application and application.privacy_policy_url
    return [f"Privacy policy: <{url}>"] if url else []

"""Asking before something is destroyed, or done to another channel than this one."""

import asyncio

import discord
from discord import Interaction

from bot.discord_app.replies.conversation import Conversation, Reply, conversation
from bot.errors import LoremError

PATIENCE_SECONDS = 600
CANCELLED = "Cancelled. Nothing was changed."


class Questions:
    def __init__(self) -> None:
        self._open: dict[str, asyncio.Future[tuple[Interaction, bool]]] = {}

    async def confirm(self, interaction: Interaction, question: str, verb: str) -> None:
        """Returns on a yes. The question is private, so only the one who was asked can answer."""
        talk = conversation(interaction)
        answer = self._open[str(interaction.id)] = asyncio.get_running_loop().create_future()
        buttons: list[discord.ui.Button[discord.ui.View]] = [
            discord.ui.Button(
                label=verb,
                custom_id=f"confirm:{interaction.id}:yes",
                style=discord.ButtonStyle.danger,
            ),
            discord.ui.Button(label="Cancel", custom_id=f"confirm:{interaction.id}:no"),
        ]
        try:
            await talk.say(Reply(question, private=True, buttons=buttons))
            press, yes = await asyncio.wait_for(answer, PATIENCE_SECONDS)
        except TimeoutError:
            raise LoremError(
                "No answer came, so nothing was changed. Run the command again."
            ) from None
        finally:
            del self._open[str(interaction.id)]
        await talk.move_to(press, "On it…" if yes else CANCELLED)
        if not yes:
            raise LoremError(CANCELLED)

    async def pressed(self, interaction: Interaction, data: str) -> None:
        question, _, choice = data.partition(":")
        answer = self._open.get(question)
        if answer and not answer.done():
            answer.set_result((interaction, choice == "yes"))
        else:
            closed = "That question is no longer open. Run the command again."
            await Conversation(interaction, private=True).say(closed)

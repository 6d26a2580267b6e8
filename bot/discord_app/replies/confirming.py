"""Asking before something is destroyed, or done to a channel other than this one."""

import asyncio

from discord import ButtonStyle, Interaction
from discord.ui import Button, View

from bot.discord_app.replies.conversation import Conversation, Reply, conversation
from bot.errors import LoremError

PATIENCE_SECONDS = 600
CANCELLED = "Cancelled. Nothing was changed."


class Questions:
    def __init__(self) -> None:
        self._open: dict[str, asyncio.Future[tuple[Interaction, bool]]] = {}

    async def confirm(self, interaction: Interaction, question: str, verb: str) -> None:
        """Returns on a yes. The question is private, so only the one who was asked can answer."""
        talk, key = conversation(interaction), str(interaction.id)
        answer = self._open[key] = asyncio.get_running_loop().create_future()
        buttons: list[Button[View]] = [
            Button(label=verb, custom_id=f"confirm:{key}:yes", style=ButtonStyle.danger),
            Button(label="Cancel", custom_id=f"confirm:{key}:no"),
        ]
        try:
            await talk.say(Reply(question, private=True, buttons=buttons))
            press, yes = await asyncio.wait_for(answer, PATIENCE_SECONDS)
        except TimeoutError:
            raise LoremError(
                "No answer came, so nothing was changed. Run the command again."
            ) from None
        finally:
            del self._open[key]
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

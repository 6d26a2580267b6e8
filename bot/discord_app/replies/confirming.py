"""Asking before something is destroyed, or done to another channel than this one."""

import asyncio

import discord

from bot.discord_app.context import address_of
from bot.discord_app.replies.conversation import Conversation, Interaction, Reply, conversation
from bot.errors import LoremError
from bot.records import Address

PATIENCE_SECONDS = 600
CANCELLED = "Cancelled. Nothing was changed."


async def confirm(interaction: Interaction, question: str, verb: str) -> None:
    """Returns on a yes. The question is private, so only the one who was asked can answer."""
    talk, questions = conversation(interaction), interaction.client.questions
    answer = questions[interaction.id] = asyncio.get_running_loop().create_future()
    buttons: list[discord.ui.Button[discord.ui.View]] = [
        discord.ui.Button(
            label=verb, custom_id=f"confirm:{interaction.id}:yes", style=discord.ButtonStyle.danger
        ),
        discord.ui.Button(label="Cancel", custom_id=f"confirm:{interaction.id}:no"),
    ]
    try:
        await talk.say(Reply(question, private=True, buttons=buttons))
        press, yes = await asyncio.wait_for(answer, PATIENCE_SECONDS)
    except TimeoutError:
        raise LoremError("No answer came, so nothing was changed. Run the command again.") from None
    finally:
        del questions[interaction.id]
    await talk.move_to(press, "On it…" if yes else CANCELLED)
    if not yes:
        raise LoremError(CANCELLED)


async def pressed(interaction: Interaction, data: str) -> None:
    question, _, choice = data.partition(":")
    answer = interaction.client.questions.get(int(question))
    if answer and not answer.done():
        answer.set_result((interaction, choice == "yes"))
    else:
        closed = "That question is no longer open. Run the command again."
        await Conversation(interaction, private=True).say(closed)


async def managed(interaction: Interaction, question: str = "", verb: str = "Go ahead") -> Address:
    """The model that a manager's command changes. In a public thread that is the parent's."""
    address = address_of(interaction.channel)
    if address.channel_id != interaction.channel_id:
        shared = f"This thread shares the model of <#{address.channel_id}>, so this applies there."
        question = f"{shared} {question or 'Go ahead?'}"
    if question:
        await confirm(interaction, question, verb)
        # Messages still on their way to the database would escape an erasure.
        await interaction.client.watch.settled(address.server_id or 0)
    return address

"""`/lorem` and `/mimic`."""

import asyncio
from dataclasses import replace
from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.discord_app.commands import options
from bot.discord_app.context import audience_of
from bot.discord_app.replies import again
from bot.discord_app.replies.conversation import Interaction, Reply, answers, conversation, in_turn
from bot.discord_app.replies.escaping import MESSAGE_LENGTH, escape, shorten
from bot.discord_app.replies.status import voice_name
from bot.errors import LoremError, UnknownStartError
from bot.markov.index.model import Model
from bot.markov.writing.request import MAX_LENGTH, MAX_PARAGRAPHS, Request
from bot.markov.writing.starts import close_matches
from bot.services import speaking
from bot.services.voices import Audience, Voice

PREVIEW_LENGTH = 500
CLOSE_MATCHES = 4  # with the random start, one row of buttons


@app_commands.command(description="Write some text, such as: /lorem the 30")
@app_commands.describe(
    start="The first words, then how many words in all: the 30",
    words="How many words in all. With this, a number in start is text",
    paragraphs="How many paragraphs",
    order="How many words of context: auto reads best, 1 is the plain chain",
    anywhere="Put the start anywhere in the text",
    corpus="Speak from this corpus instead",
    seed="The same seed gives the same text",
)
@app_commands.autocomplete(start=options.starts, corpus=options.corpora)
@answers(private=False)
async def lorem(
    interaction: Interaction,
    start: Range[str, 1, 1000],
    words: Range[int, 1, MAX_LENGTH] | None = None,
    paragraphs: Range[int, 1, MAX_PARAGRAPHS] | None = None,
    order: Literal["auto", "1", "2", "3", "4"] = "auto",
    anywhere: bool = False,
    corpus: str | None = None,
    seed: Range[int, 0] | None = None,
) -> Reply:
    request = speaking.request_for(start, words, paragraphs, order, anywhere)
    return await _speak(interaction, request, corpus, seed)


@answers(private=False)
async def pressed(interaction: Interaction, data: str) -> Reply:
    conversation(interaction).private = not _may_post(interaction)
    voices = interaction.client.voices
    asked = again.read(data, voices.corpora)
    request = asked.request
    if asked.whole_start:
        models = [
            each.model for each in await voices.all_of(await audience_of(interaction), asked.corpus)
        ]
        request = replace(
            request, start=await asyncio.to_thread(again.restored_start, asked, models)
        )
    return await _speak(interaction, request, asked.corpus)


@app_commands.command(description="Write like a member who has allowed it, or like yourself")
@app_commands.describe(member="Whose messages to use", start="The first words, and how many in all")
@answers(private=False)
async def mimic(
    interaction: Interaction, member: discord.User, start: Range[str, 1, 1000] = ""
) -> Reply:
    listener = await audience_of(interaction)
    model = await interaction.client.voices.of_member(listener, member.id, interaction.user.id)
    try:
        text = await _write(interaction, model, speaking.request_for(start))
    except UnknownStartError:
        raise LoremError(
            "Those messages don't have that start. Try other words, or leave it out."
        ) from None
    return _shown(text, f"**Generated** in the style of {member.mention}, not a quote:\n")


def _may_post(interaction: Interaction) -> bool:
    """Anyone who sees a button can press it, even where they could not use the command."""
    held = interaction.permissions
    in_thread = isinstance(interaction.channel, discord.Thread)
    may_send = held.send_messages_in_threads if in_thread else held.send_messages
    return interaction.guild_id is None or (may_send and held.use_application_commands)


async def _speak(
    interaction: Interaction, request: Request, corpus: str | None, seed: int | None = None
) -> Reply:
    listener = await audience_of(interaction)
    voices = interaction.client.voices
    voice = await voices.of(listener, corpus, request.start)
    corpus = voice.corpus.name if corpus and voice.corpus else None
    try:
        reply = _shown(await _write(interaction, voice.model, request, seed))
    except UnknownStartError:
        return await _unknown(interaction, listener, request, corpus)
    return replace(reply, buttons=[again.button("Again", request, corpus)])


async def _write(
    interaction: Interaction, model: Model, request: Request, seed: int | None = None
) -> str:
    return await in_turn(interaction, lambda: next(speaking.say(model, request, seed)))


def _shown(text: str, label: str = "") -> Reply:
    if len(text) <= MESSAGE_LENGTH and len(whole := label + escape(text)) <= MESSAGE_LENGTH:
        return Reply(whole)
    preview = escape(shorten(text, PREVIEW_LENGTH))
    return Reply(label + preview, files=[("lorem.txt", f"{text}\n".encode())])


async def _unknown(
    interaction: Interaction, listener: Audience, request: Request, corpus: str | None
) -> Reply:
    voices = interaction.client.voices
    speakers = await voices.all_of(listener, corpus)
    matches = await asyncio.to_thread(_close_matches, speakers, request.start)
    offers = [*((match, match, corpus) for match in matches), ("Random start", "", corpus)]
    text = f"I don't know that start in the current voice, {voice_name(speakers[0])}."
    if other := await voices.bundled_with(request.start, listener.channel):
        text += f" The corpus **{other}** has it."
        offers.insert(0, (f"Use the corpus {other}", request.start, other))
    buttons = [
        again.button(label, replace(request, start=start), name, place)
        for place, (label, start, name) in enumerate(offers)
    ]
    return Reply(f"{text} Try other words, or a button:", private=True, buttons=buttons)


def _close_matches(voices: list[Voice], start: str) -> list[str]:
    found = (
        match for voice in voices for match in close_matches(voice.model, start, CLOSE_MATCHES)
    )
    return list(dict.fromkeys(found))[:CLOSE_MATCHES]

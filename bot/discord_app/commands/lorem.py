"""`/lorem` and `/mimic`."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import discord
from discord import Interaction, app_commands
from discord.app_commands import Range
from discord.ext.commands import Cog

from bot.discord_app.commands.options import Suggestions
from bot.discord_app.context import Context
from bot.discord_app.replies import again
from bot.discord_app.replies.conversation import Reply, answers, conversation
from bot.discord_app.replies.escaping import MESSAGE_LENGTH, escape, shorten
from bot.discord_app.replies.status import voice_name
from bot.errors import LoremError, UnknownStartError
from bot.markov.index.model import Model
from bot.markov.writing.request import MAX_LENGTH, MAX_PARAGRAPHS, Request
from bot.markov.writing.starts import close_matches
from bot.services import speaking
from bot.services.core import Core
from bot.services.voices import Audience, Voice, Voices

PREVIEW_LENGTH = 500
CLOSE_MATCHES = 4  # with the random start, one row of buttons


@dataclass
class Lorem(Cog):
    core: Core
    context: Context
    voices: Voices
    suggestions: Suggestions

    def __post_init__(self) -> None:
        self.lorem.autocomplete("start")(self.suggestions.starts)
        self.lorem.autocomplete("corpus")(self.suggestions.corpora)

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
    @answers(private=False)
    async def lorem(
        self,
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
        return await self._speak(interaction, request, corpus, seed)

    @answers(private=False)
    async def pressed(self, interaction: Interaction, data: str) -> Reply:
        conversation(interaction).private = not _may_post(interaction)
        voices = self.voices
        asked = again.read(data, voices.corpora)
        request = asked.request
        if asked.whole_start:
            models = [
                each.model
                for each in await voices.all_of(
                    await self.context.audience(interaction), asked.corpus
                )
            ]
            request = replace(
                request, start=await asyncio.to_thread(again.restored_start, asked, models)
            )
        return await self._speak(interaction, request, asked.corpus)

    @app_commands.command(description="Write like a member who has allowed it, or like yourself")
    @app_commands.describe(
        member="Whose messages to use", start="The first words, and how many in all"
    )
    @answers(private=False)
    async def mimic(
        self, interaction: Interaction, member: discord.User, start: Range[str, 1, 1000] = ""
    ) -> Reply:
        audience = await self.context.audience(interaction)
        model = await self.voices.of_member(audience, member.id, interaction.user.id)
        try:
            text = await self._write(interaction, model, speaking.request_for(start))
        except UnknownStartError:
            raise LoremError(
                "Those messages don't have that start. Try other words, or leave it out."
            ) from None
        return _shown(text, f"**Generated** in the style of {member.mention}, not a quote:\n")

    async def _speak(
        self,
        interaction: Interaction,
        request: Request,
        corpus: str | None,
        seed: int | None = None,
    ) -> Reply:
        audience = await self.context.audience(interaction)
        voices = self.voices
        voice = await voices.of(audience, corpus, request.start)
        corpus = voice.corpus.name if corpus and voice.corpus else None
        try:
            reply = _shown(await self._write(interaction, voice.model, request, seed))
        except UnknownStartError:
            return await self._unknown(interaction, audience, request, corpus)
        return replace(reply, buttons=[again.button("Again", request, corpus)])

    async def _write(
        self, interaction: Interaction, model: Model, request: Request, seed: int | None = None
    ) -> str:
        return await self.core.scheduler.run(
            partial(asyncio.sleep, 0),
            lambda _: next(speaking.say(model, request, seed)),
        )

    async def _unknown(
        self, interaction: Interaction, audience: Audience, request: Request, corpus: str | None
    ) -> Reply:
        voices = self.voices
        speakers = await voices.all_of(audience, corpus)
        matches = await asyncio.to_thread(_close_matches, speakers, request.start)
        offers = [*((match, match, corpus) for match in matches), ("Random start", "", corpus)]
        text = f"I don't know that start in the current voice, {voice_name(speakers[0])}."
        if other := await voices.bundled_with(request.start, audience.channel):
            text += f" The corpus **{other}** has it."
            offers.insert(0, (f"Use the corpus {other}", request.start, other))
        buttons = [
            again.button(label, replace(request, start=start), name, place)
            for place, (label, start, name) in enumerate(offers)
        ]
        return Reply(f"{text} Try other words, or a button:", private=True, buttons=buttons)


def _may_post(interaction: Interaction) -> bool:
    """Anyone who sees a button can press it, even where they could not use the command."""
    held = interaction.permissions
    in_thread = isinstance(interaction.channel, discord.Thread)
    may_send = held.send_messages_in_threads if in_thread else held.send_messages
    return interaction.guild_id is None or (may_send and held.use_application_commands)


def _shown(text: str, label: str = "") -> Reply:
    if len(text) <= MESSAGE_LENGTH and len(whole := label + escape(text)) <= MESSAGE_LENGTH:
        return Reply(whole)
    preview = escape(shorten(text, PREVIEW_LENGTH))
    return Reply(label + preview, files=[("lorem.txt", f"{text}\n".encode())])


def _close_matches(voices: list[Voice], start: str) -> list[str]:
    found = (
        match for voice in voices for match in close_matches(voice.model, start, CLOSE_MATCHES)
    )
    return list(dict.fromkeys(found))[:CLOSE_MATCHES]

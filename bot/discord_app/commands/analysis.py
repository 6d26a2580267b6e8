"""`/next`, `/matrix` and `/rate`: the numbers behind the words."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Literal

import discord
from discord import Interaction, app_commands
from discord.app_commands import Range
from discord.ext.commands import Cog

from bot.cleaning.clean import clean_message, clean_text
from bot.cleaning.normalising import normalise
from bot.discord_app.commands.options import Suggestions
from bot.discord_app.context import Context
from bot.discord_app.replies.conversation import Reply, answers, conversation
from bot.discord_app.replies.escaping import quote
from bot.discord_app.replies.status import voice_name
from bot.errors import UnknownStartError
from bot.markov.analysis.matrix import (
    END_COLUMN,
    HOW_WORDS_ARE_SPLIT,
    Matrix,
    model_matrix,
    next_words,
    text_matrix,
)
from bot.markov.analysis.rating import Rating, rate
from bot.markov.writing.suggesting import close_matches
from bot.records import Channel
from bot.services import analysis, moderation
from bot.services.core import Core
from bot.services.responder import Material, Responder, Whose
from bot.services.scheduling.scheduler import Size
from bot.services.voices import Voice
from bot.wording import count

LIKELIEST = 10
BAR = 10  # blocks for the likeliest word
CLOSE_MATCHES = 3
CORPUS = "Use one of my ready-made texts instead"


@dataclass
class Analysis(Cog):
    core: Core
    context: Context
    responder: Responder
    suggestions: Suggestions

    def __post_init__(self) -> None:
        self.next_command.autocomplete("word")(self.suggestions.phrases)
        self.matrix.autocomplete("around")(self.suggestions.single_words)
        for command in self.next_command, self.matrix, self.rate_command:
            command.autocomplete("corpus")(self.suggestions.corpora)
        self.rate_menu = app_commands.ContextMenu(name="Rate", callback=self.rate_message)

    @app_commands.command(name="next", description="See which words tend to come next")
    @app_commands.describe(word="One to four words, such as: said the", corpus=CORPUS)
    @answers(private=False)
    async def next_command(
        self, interaction: Interaction, word: Range[str, 1, 200], corpus: str | None = None
    ) -> Reply:
        word, whose = normalise(word), Whose(self.suggestions.corpus_meant(corpus))
        where = self.context.where(interaction)
        return await self.responder.run(where, whose, partial(_followers, word), start=word)

    @app_commands.command(description="Draw which words follow which, here or in your own text")
    @app_commands.describe(
        text="Your own text. Only you see the result",
        tokens="terms: lower case, punctuation apart (the default). words: as written",
        around="Show the words around this one",
        corpus=CORPUS,
    )
    @answers(private=False)
    async def matrix(
        self,
        interaction: Interaction,
        text: str | None = None,
        tokens: Literal["terms", "words"] = "terms",
        around: Range[str, 1, 200] | None = None,
        corpus: str | None = None,
    ) -> Reply:
        conversation(interaction).private = text is not None
        around, whose = around and normalise(around), Whose(self.suggestions.corpus_meant(corpus))
        here, pictures = await self.context.channel(interaction), self.core.workers.pictures

        def of_text(blocked: frozenset[str]) -> Matrix:
            return text_matrix(clean_text(text or ""), tokens, around=around, blocked=blocked)

        def of_voice(material: Material) -> tuple[Matrix, str, str]:
            voice = material.voice
            found = model_matrix(voice.model, tokens, around=around)
            return found, voice_name(voice), _title(interaction, voice)

        with pictures.lane.admit():
            if text is None:
                where = self.context.where(interaction)
                found, subject, title = await self.responder.run(
                    where, whose, of_voice, start=around or "", size=Size.MEDIUM
                )
            else:
                blocked = partial(self.core.models.blocked, here)
                found = await self.core.scheduler.run(blocked, of_text, Size.MEDIUM)
                subject = title = "your text"
            title = await moderation.shown_name(self.core, here, title)
            picture, table, drawn = await pictures.call(analysis.illustrate, found, title)
        centre = f", around **{quote(found.around, 60)}**" if found.around else ""
        more = f", and the CSV {len(found.tokens)}" if drawn != found.extent else ""
        return Reply(
            f"Which word follows which in {subject}{centre}. Pick a row's word: each cell is the "
            f"chance that its column's word comes next. The picture shows {drawn}{more}.\n"
            f"-# {HOW_WORDS_ARE_SPLIT[tokens]}",
            files=[("matrix.png", picture), ("matrix.csv", table)],
        )

    @app_commands.command(name="rate", description="See how much a text sounds like me here")
    @app_commands.describe(text="The text to compare", corpus=CORPUS)
    @answers(private=True)
    async def rate_command(
        self, interaction: Interaction, text: str, corpus: str | None = None
    ) -> str:
        whose = Whose(self.suggestions.corpus_meant(corpus))
        return await self._rate(interaction, whose, partial(clean_text, text))

    @answers(private=True)
    async def rate_message(self, interaction: Interaction, message: discord.Message) -> str:
        return await self._rate(interaction, Whose(), partial(clean_message, message.content))

    async def _rate(self, interaction: Interaction, whose: Whose, cleaned: partial[str]) -> str:
        def work(material: Material) -> tuple[Rating, str, Channel | None]:
            voice = material.voice
            return rate(voice.model, cleaned()), voice_name(voice), voice.channel

        rating, name, channel = await self.responder.run(
            self.context.where(interaction), whose, work, size=Size.MEDIUM
        )
        lines = [
            f"**{rating.score:.2f}** out of 1 against {name}. {rating.verdict}",
            *(f"- {figure.label}: {figure.shown}" for figure in rating.figures),
        ]
        if rating.copy_key is not None and channel:
            lines[-1] += f", from {await self._origin(interaction, channel, rating.copy_key)}"
        return "\n".join(lines)

    async def _origin(self, interaction: Interaction, channel: Channel, key: int) -> str:
        origin = await analysis.origin(self.core, channel, key)
        if origin.file:
            return quote(await moderation.shown_name(self.core, channel, origin.file), 80)
        if origin.message_id and interaction.permissions.manage_channels:
            path = f"{channel.server_id}/{origin.place_id}/{origin.message_id}"
            return f"<https://discord.com/channels/{path}>"
        return "a message"


def _followers(typed: str, material: Material) -> Reply:
    model, name = material.voice.model, voice_name(material.voice)
    try:
        row = next_words(model, typed, LIKELIEST)
    except UnknownStartError:
        matches = close_matches(model, typed, CLOSE_MATCHES)
        others = " or ".join(f"**{quote(match, 60)}**" for match in matches)
        cure = f"Did you mean {others}?" if others else "Try other words."
        return Reply(f"I have not read that in {name}. {cure}", private=True)
    shown = f"**{quote(row.word, 120)}**"
    if not row.total:
        return Reply(f"Only words that I don't say follow {shown} in {name}. Try others.")
    lines = [f"After {shown} ({count(row.total, 'time')} in {name}):"]
    for follower, times in row.followers:
        bar = "█" * math.ceil(BAR * times / row.followers[0][1])
        word = quote(follower or END_COLUMN, 60)
        lines.append(f"`{bar:<{BAR}} {times / row.total:>6.1%}` {word} ({times:,})")
    if rest := row.total - sum(times for _, times in row.followers):
        lines.append(f"Other words make up the remaining {rest / row.total:.1%}.")
    return Reply("\n".join([*lines, f"-# {HOW_WORDS_ARE_SPLIT['words']}"]))


def _title(interaction: Interaction, voice: Voice) -> str:
    """The same as `voice_name`, for a picture, which can hold no link."""
    if voice.corpus:
        return voice.corpus.name
    guild = interaction.guild
    if voice.server:
        return guild.name if guild else "this server"
    place = guild and voice.channel and guild.get_channel_or_thread(voice.channel.id)
    return f"#{place.name}" if place else "this channel"

"""`/next`, `/matrix` and `/rate`: the model's numbers."""

import asyncio
import math
from dataclasses import dataclass
from functools import partial
from typing import Literal

import discord
from discord import Interaction, app_commands
from discord.app_commands import Range
from discord.ext.commands import Cog

from bot.cleaning.clean import clean_message, clean_text, normalise
from bot.discord_app.commands.options import Suggestions
from bot.discord_app.context import Context
from bot.discord_app.replies.conversation import Reply, answers, conversation
from bot.discord_app.replies.escaping import quote
from bot.discord_app.replies.status import voice_name
from bot.errors import UnknownStartError
from bot.markov.analysis.matrix import END_COLUMN, Matrix, model_matrix, next_words, text_matrix
from bot.markov.analysis.rating import Rating, rate
from bot.markov.writing.starts import close_matches
from bot.services import analysis, moderation
from bot.services.core import Core
from bot.services.voices import Voice, Voices
from bot.wording import count

LIKELIEST = 10
BAR = 10  # blocks for the likeliest word
CLOSE_MATCHES = 3


@dataclass
class Analysis(Cog):
    core: Core
    context: Context
    voices: Voices
    suggestions: Suggestions

    def __post_init__(self) -> None:
        self.next_command.autocomplete("word")(self.suggestions.single_words)
        self.matrix.autocomplete("around")(self.suggestions.single_words)
        self.rate_menu = app_commands.ContextMenu(name="Rate", callback=self.rate_message)

    @app_commands.command(name="next", description="See which words tend to follow a word")
    @app_commands.describe(word="The word to look up")
    @answers(private=False)
    async def next_command(self, interaction: Interaction, word: Range[str, 1, 200]) -> Reply | str:
        word, audience = normalise(word), await self.context.audience(interaction)
        voice = await self.voices.of(audience, start=word)
        try:
            row = await asyncio.to_thread(next_words, voice.model, word, LIKELIEST)
        except UnknownStartError:
            return await _unknown(await self.voices.of(audience), word)
        shown = f"**{quote(row.word, 60)}**"
        if not row.total:
            return f"Only blocked words follow {shown} in {voice_name(voice)}. Try another word."
        lines = [f"After {shown} ({count(row.total, 'time')} in {voice_name(voice)}):"]
        for follower, times in row.followers:
            bar = "█" * math.ceil(BAR * times / row.followers[0][1])
            name = quote(follower or END_COLUMN, 60)
            lines.append(f"`{bar:<{BAR}} {times / row.total:>6.1%}` {name} ({times:,})")
        if rest := row.total - sum(times for _, times in row.followers):
            lines.append(f"Other words make up the remaining {rest / row.total:.1%}.")
        return "\n".join(lines)

    @app_commands.command(
        description="Draw the transition matrix of this channel, or of your own text"
    )
    @app_commands.describe(
        text="Your own text. Only you see the result",
        tokens="terms: lower case, punctuation apart (the default). words: as written",
        around="Show the words around this one",
    )
    @answers(private=False)
    async def matrix(
        self,
        interaction: Interaction,
        text: str | None = None,
        tokens: Literal["terms", "words"] = "terms",
        around: Range[str, 1, 200] | None = None,
    ) -> Reply:
        conversation(interaction).private = text is not None
        audience = await self.context.audience(interaction)
        around = around and normalise(around)
        found: Matrix
        if text is None:
            voice = await self.voices.of(audience, start=around or "")
            found = await self.core.scheduler.run(
                partial(asyncio.sleep, 0),
                lambda _: model_matrix(voice.model, tokens, around=around),
            )
        else:
            blocked = await self.core.models.blocked(audience.channel)
            found = await self.core.scheduler.run(
                partial(asyncio.sleep, 0),
                lambda _: text_matrix(clean_text(text), tokens, around=around, blocked=blocked),
            )
        picture, table, drawn = await self.core.workers.pictures.call(analysis.illustrate, found)
        subject = voice_name(voice) if text is None else "your text"
        centre = f", around **{quote(found.around, 60)}**" if found.around else ""
        more = f", and the CSV {len(found.tokens)}" if drawn != found.extent else ""
        return Reply(
            f"The transition matrix of {subject}{centre}, as `{tokens}`. Rows are “from”: "
            f"a cell is the chance that its column comes next. The picture shows {drawn}{more}.",
            files=[("matrix.png", picture), ("matrix.csv", table)],
        )

    @app_commands.command(
        name="rate", description="See how much a text resembles this channel's voice"
    )
    @app_commands.describe(text="The text to compare")
    @answers(private=True)
    async def rate_command(self, interaction: Interaction, text: str) -> str:
        return await self._rate(interaction, clean_text(text))

    @answers(private=True)
    async def rate_message(self, interaction: Interaction, message: discord.Message) -> str:
        return await self._rate(interaction, clean_message(message.content))

    async def _rate(self, interaction: Interaction, text: str) -> str:
        voice = await self.voices.of(await self.context.audience(interaction))
        rating = await self.core.scheduler.run(
            partial(asyncio.sleep, 0), lambda _: rate(voice.model, text)
        )
        return (
            f"**{rating.cosine_rows:.2f}** out of 1 against {voice_name(voice)}. "
            f"{analysis.verdict(rating)}\n"
            f"- `cosine_rows` {rating.cosine_rows:.3f}: over the words that the text uses\n"
            f"- `cosine` {rating.cosine:.3f}: over all words, so near 0 for any short text\n"
            f"- `known_pairs` {rating.known_pairs:.0%}: its pairs of words that the voice has too\n"
            f"- `longest_copy` {count(rating.longest_copy, 'word')}"
            f"{await self._copied_from(interaction, voice, rating)}"
        )

    async def _copied_from(self, interaction: Interaction, voice: Voice, rating: Rating) -> str:
        if rating.copy_key is None:
            return ""
        if voice.channel is None:
            return f", from {voice_name(voice)}"
        core = self.core
        origin = await analysis.origin(core, voice.channel, rating.copy_key)
        if origin.file:
            return (
                f", from {quote(await moderation.shown_name(core, voice.channel, origin.file), 80)}"
            )
        if origin.message_id and interaction.permissions.manage_channels:
            path = f"{voice.channel.server_id}/{origin.place_id}/{origin.message_id}"
            return f", from <https://discord.com/channels/{path}>"
        return ", from a message"


async def _unknown(voice: Voice, word: str) -> Reply:
    matches = await asyncio.to_thread(close_matches, voice.model, word, CLOSE_MATCHES)
    others = " or ".join(f"**{quote(match, 60)}**" for match in matches)
    cure = f"Did you mean {others}?" if others else "Try another."
    return Reply(f"I don't know that word in {voice_name(voice)}. {cure}", private=True)

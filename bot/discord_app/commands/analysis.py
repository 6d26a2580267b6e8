"""`/next`, `/matrix` and `/rate`: the model's numbers."""

import asyncio
import math
from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.cleaning.clean import clean_message, clean_text, normalise
from bot.discord_app.commands import options
from bot.discord_app.context import audience_of
from bot.discord_app.replies.conversation import Interaction, Reply, answers, conversation, in_turn
from bot.discord_app.replies.escaping import quote
from bot.discord_app.replies.status import voice_name
from bot.errors import UnknownStartError
from bot.markov.analysis.matrix import END_COLUMN, Matrix, model_matrix, next_words, text_matrix
from bot.markov.analysis.rating import Rating, rate
from bot.markov.writing.starts import close_matches
from bot.services import analysis, moderation
from bot.services.voices import Voice
from bot.wording import count

LIKELIEST = 10
BAR = 10  # blocks for the likeliest word
CLOSE_MATCHES = 3


@app_commands.command(name="next", description="See which words tend to follow a word")
@app_commands.describe(word="The word to look up")
@app_commands.autocomplete(word=options.single_words)
@answers(private=False)
async def next_command(interaction: Interaction, word: Range[str, 1, 200]) -> Reply | str:
    word, listener = normalise(word), await audience_of(interaction)
    voice = await interaction.client.voices.of(listener, start=word)
    try:
        row = await asyncio.to_thread(next_words, voice.model, word, LIKELIEST)
    except UnknownStartError:
        return await _unknown(await interaction.client.voices.of(listener), word)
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


async def _unknown(voice: Voice, word: str) -> Reply:
    matches = await asyncio.to_thread(close_matches, voice.model, word, CLOSE_MATCHES)
    others = " or ".join(f"**{quote(match, 60)}**" for match in matches)
    cure = f"Did you mean {others}?" if others else "Try another."
    return Reply(f"I don't know that word in {voice_name(voice)}. {cure}", private=True)


@app_commands.command(description="Draw the transition matrix of this channel, or of your own text")
@app_commands.describe(
    text="Your own text. Only you see the result",
    tokens="terms: lower case, punctuation apart (the default). words: as written",
    around="Show the words around this one",
)
@app_commands.autocomplete(around=options.single_words)
@answers(private=False)
async def matrix(
    interaction: Interaction,
    text: str | None = None,
    tokens: Literal["terms", "words"] = "terms",
    around: Range[str, 1, 200] | None = None,
) -> Reply:
    conversation(interaction).private = text is not None
    client, listener = interaction.client, await audience_of(interaction)
    around = around and normalise(around)
    found: Matrix
    if text is None:
        voice = await client.voices.of(listener, start=around or "")
        found = await in_turn(interaction, lambda: model_matrix(voice.model, tokens, around=around))
    else:
        blocked = await client.core.models.blocked(listener.channel)
        found = await in_turn(
            interaction,
            lambda: text_matrix(clean_text(text), tokens, around=around, blocked=blocked),
        )
    picture, table, drawn = await client.core.workers.light.call(analysis.illustrate, found)
    subject = voice_name(voice) if text is None else "your text"
    centre = f", around **{quote(found.around, 60)}**" if found.around else ""
    more = f", and the CSV {len(found.tokens)}" if drawn != found.extent else ""
    return Reply(
        f"The transition matrix of {subject}{centre}, as `{tokens}`. Rows are “from”: a cell is "
        f"the chance that its column comes next. The picture shows {drawn}{more}.",
        files=[("matrix.png", picture), ("matrix.csv", table)],
    )


@app_commands.command(name="rate", description="See how much a text resembles this channel's voice")
@app_commands.describe(text="The text to compare")
@answers(private=True)
async def rate_command(interaction: Interaction, text: str) -> str:
    return await _rate(interaction, clean_text(text))


@app_commands.context_menu(name="Rate")
@answers(private=True)
async def rate_message(interaction: Interaction, message: discord.Message) -> str:
    return await _rate(interaction, clean_message(message.content))


async def _rate(interaction: Interaction, text: str) -> str:
    voice = await interaction.client.voices.of(await audience_of(interaction))
    rating = await in_turn(interaction, lambda: rate(voice.model, text))
    return (
        f"**{rating.cosine_rows:.2f}** out of 1 against {voice_name(voice)}. "
        f"{analysis.verdict(rating)}\n"
        f"- `cosine_rows` {rating.cosine_rows:.3f}: over the words that the text uses\n"
        f"- `cosine` {rating.cosine:.3f}: over all words, so near 0 for any short text\n"
        f"- `known_pairs` {rating.known_pairs:.0%}: its pairs of words that the voice has too\n"
        f"- `longest_copy` {count(rating.longest_copy, 'word')}"
        f"{await _copied_from(interaction, voice, rating)}"
    )


async def _copied_from(interaction: Interaction, voice: Voice, rating: Rating) -> str:
    if rating.copy_key is None:
        return ""
    if voice.channel is None:
        return f", from {voice_name(voice)}"
    core = interaction.client.core
    origin = await analysis.origin(core, voice.channel, rating.copy_key)
    if origin.file:
        return f", from {quote(await moderation.shown_name(core, voice.channel, origin.file), 80)}"
    if origin.message_id and interaction.permissions.manage_channels:
        path = f"{voice.channel.server_id}/{origin.place_id}/{origin.message_id}"
        return f", from <https://discord.com/channels/{path}>"
    return ", from a message"

"""What several commands' options have in common."""

import asyncio
from collections.abc import Awaitable, Iterable
from contextlib import suppress

import discord
from discord import app_commands

from bot.discord_app.context import audience_of
from bot.discord_app.replies.conversation import Interaction
from bot.discord_app.replies.escaping import shorten
from bot.errors import LoremError
from bot.services import moderation, speaking

Choices = list[app_commands.Choice[str]]

MOST_CHOICES = 25
CHOICE_LENGTH = 100
PATIENCE_SECONDS = 1.5  # autocomplete can't be deferred; the model goes on loading meanwhile


def managers_group(name: str, description: str) -> app_commands.Group:
    """Discord decides who may use it, so that admins can grant it to others."""
    return app_commands.Group(
        name=name,
        description=description,
        default_permissions=discord.Permissions(manage_channels=True),
    )


def choices(values: Iterable[str]) -> Choices:
    fitting = [value for value in dict.fromkeys(values) if 0 < len(value) <= CHOICE_LENGTH]
    return [app_commands.Choice(name=value, value=value) for value in fitting[:MOST_CHOICES]]


async def in_time(filling: Awaitable[None]) -> None:
    with suppress(LoremError, TimeoutError):
        async with asyncio.timeout(PATIENCE_SECONDS):
            await filling


async def starts(interaction: Interaction, typed: str) -> Choices:
    words = interaction.namespace.words
    return await _suggested(interaction, typed, words if isinstance(words, int) else None)


async def single_words(interaction: Interaction, typed: str) -> Choices:
    return [each for each in await _suggested(interaction, typed, 1) if " " not in each.value]


async def _suggested(interaction: Interaction, typed: str, words: int | None) -> Choices:
    """What was typed, then what the voice here can make of it."""
    client = interaction.client
    offered: list[str] = []

    async def fill() -> None:
        listener = await audience_of(interaction)
        if not await moderation.is_blocked(client.core, listener.channel, typed):
            offered.append(typed.strip())
        for voice in await client.voices.all_of(listener, interaction.namespace.corpus):
            offered.extend(speaking.suggest(voice.model, typed, words, MOST_CHOICES))

    await in_time(fill())
    return choices(offered)


async def corpora(interaction: Interaction, typed: str) -> Choices:
    return [
        app_commands.Choice(name=shorten(label, CHOICE_LENGTH), value=corpus.name)
        for corpus in interaction.client.voices.corpora.values()
        if typed.lower() in (label := f"{corpus.name}: {corpus.title}").lower()
        and len(corpus.name) <= CHOICE_LENGTH
    ][:MOST_CHOICES]

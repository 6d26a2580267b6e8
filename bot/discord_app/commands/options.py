"""What several commands' options have in common."""

import asyncio
from collections.abc import Awaitable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from discord import Interaction, app_commands

from bot.discord_app.context import Context
from bot.discord_app.replies.escaping import shorten
from bot.errors import LoremError
from bot.services import moderation, speaking
from bot.services.core import Core
from bot.services.voices import Voices

Choices = list[app_commands.Choice[str]]

MOST_CHOICES = 25
CHOICE_LENGTH = 100
PATIENCE_SECONDS = 1.5  # autocomplete can't be deferred; the model goes on loading meanwhile


# Discord decides who may use these commands, so that admins can grant them to others.
for_managers = app_commands.default_permissions(manage_channels=True)


def choices(values: Iterable[str]) -> Choices:
    fitting = [value for value in dict.fromkeys(values) if 0 < len(value) <= CHOICE_LENGTH]
    return [app_commands.Choice(name=value, value=value) for value in fitting[:MOST_CHOICES]]


async def in_time(filling: Awaitable[None]) -> None:
    with suppress(LoremError, TimeoutError):
        async with asyncio.timeout(PATIENCE_SECONDS):
            await filling


@dataclass
class Suggestions:
    """What autocomplete offers."""

    core: Core
    context: Context
    voices: Voices

    async def starts(self, interaction: Interaction, typed: str) -> Choices:
        words = interaction.namespace.words
        return await self._suggested(interaction, typed, words if isinstance(words, int) else None)

    async def single_words(self, interaction: Interaction, typed: str) -> Choices:
        return [
            each for each in await self._suggested(interaction, typed, 1) if " " not in each.value
        ]

    async def _suggested(self, interaction: Interaction, typed: str, words: int | None) -> Choices:
        """What was typed, then what the voice here can make of it."""
        offered: list[str] = []

        async def fill() -> None:
            audience = await self.context.audience(interaction)
            if not await moderation.is_blocked(self.core, audience.channel, typed):
                offered.append(typed.strip())
            for voice in await self.voices.all_of(audience, interaction.namespace.corpus):
                offered.extend(speaking.suggest(voice.model, typed, words, MOST_CHOICES))

        await in_time(fill())
        return choices(offered)

    async def corpora(self, interaction: Interaction, typed: str) -> Choices:
        return [
            app_commands.Choice(name=shorten(label, CHOICE_LENGTH), value=corpus.name)
            for corpus in self.voices.corpora.values()
            if typed.lower() in (label := f"{corpus.name}: {corpus.title}").lower()
            and len(corpus.name) <= CHOICE_LENGTH
        ][:MOST_CHOICES]

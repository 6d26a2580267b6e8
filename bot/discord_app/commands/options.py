"""What several commands' options have in common."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass

from discord import Interaction, app_commands

from bot.discord_app.context import Context
from bot.discord_app.replies.escaping import shorten
from bot.errors import LoremError
from bot.markov.writing.request import MAX_ORDER
from bot.services import moderation
from bot.services.core import Core
from bot.services.models import corpora
from bot.services.responder import Responder

type Offers = list[app_commands.Choice[str]]

MOST_CHOICES = 25
CHOICE_LENGTH = 100
PATIENCE_SECONDS = 1.5  # autocomplete can't be deferred; the model goes on loading meanwhile


# Discord decides who may use these commands, so that admins can grant them to others.
for_managers = app_commands.default_permissions(manage_channels=True)


async def in_time(filling: Awaitable[None]) -> None:
    """Give up on suggestions that fail or are slow. Those gathered so far are still offered."""
    with suppress(LoremError, TimeoutError):
        async with asyncio.timeout(PATIENCE_SECONDS):
            await filling


@dataclass
class Suggestions:
    """What autocomplete offers."""

    core: Core
    context: Context
    responder: Responder

    async def starts(self, interaction: Interaction, typed: str) -> Offers:
        words = interaction.namespace.words
        return await self._suggested(interaction, typed, words if isinstance(words, int) else None)

    async def phrases(self, interaction: Interaction, typed: str) -> Offers:
        found = await self._suggested(interaction, typed, 1)
        return [each for each in found if len(each.value.split()) <= MAX_ORDER]

    async def single_words(self, interaction: Interaction, typed: str) -> Offers:
        found = await self._suggested(interaction, typed, 1)
        return [each for each in found if " " not in each.value]

    async def _suggested(self, interaction: Interaction, typed: str, words: int | None) -> Offers:
        """What was typed, followed by the ways in which this channel's voice can complete it."""
        offered: list[str] = []

        async def fill() -> None:
            channel = await self.context.channel(interaction)
            if not await moderation.is_blocked(self.core, channel, typed):
                offered.append(typed.strip())
            where = self.context.where(interaction)
            corpus = self.corpus_meant(interaction.namespace.corpus)
            offered.extend(await self.responder.suggest(where, corpus, typed, words, MOST_CHOICES))

        await in_time(fill())
        fitting = [value for value in dict.fromkeys(offered) if 0 < len(value) <= CHOICE_LENGTH]
        return [app_commands.Choice(name=value, value=value) for value in fitting[:MOST_CHOICES]]

    async def corpora(self, interaction: Interaction, typed: str) -> Offers:
        return [
            app_commands.Choice(name=label, value=name)
            for label, name in self._corpus_labels().items()
            if typed.lower() in label.lower() and len(name) <= CHOICE_LENGTH
        ][:MOST_CHOICES]

    def corpus_meant(self, typed: str | None) -> str | None:
        """Discord's client sometimes sends a choice's label in place of its value."""
        if not typed:
            return None
        name = self._corpus_labels().get(typed, typed)
        return corpora.named(self.responder.voices.corpora, name).name

    def _corpus_labels(self) -> dict[str, str]:
        return {
            shorten(f"{name}: {corpus.title}", CHOICE_LENGTH): name
            for name, corpus in self.responder.voices.corpora.items()
        }

"""Answers for people in Discord: waits for a turn, picks a voice, and has `speaking` write.

Nearly anything gets an answer, but only ever in words that a voice has read.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from bot.cleaning.clean import clean_message
from bot.cleaning.screening import screened
from bot.errors import UnknownStartError
from bot.markov.index.model import Model
from bot.markov.writing.generate import wants_support
from bot.markov.writing.reply import reply_to, telling_words
from bot.markov.writing.request import Request, Unit
from bot.markov.writing.starts import knows
from bot.markov.writing.suggesting import close_matches
from bot.services import speaking
from bot.services.core import Core
from bot.services.models import corpora
from bot.services.scheduling.scheduler import Size
from bot.services.voices import Audience, Voice, Voices

# Called only when a job's turn comes, so that it uses nothing erased or hidden while it queued.
type Where = Callable[[], Awaitable[Audience]]

BANTER = "banter"
# About how many words each unit is, by which the scheduler is told the size of a job.
_WORDS: dict[Unit, float] = {
    "words": 1,
    "sentences": 15,
    "characters": 0.2,
    "titles": 10,
    "items": 10,
    "paragraphs": 70,
}
_SHORT_WORDS, _MEDIUM_WORDS = 150, 1500


class Whose(NamedTuple):
    """A corpus, or one member's messages. With neither, the channel's voice."""

    corpus: str | None = None
    member_id: int | None = None
    asker_id: int = 0


class Material(NamedTuple):
    """All that a text is made from."""

    voice: Voice
    support: Model | None  # everyday chat, for a voice of too few messages
    blocked: frozenset[str]


class Answer(NamedTuple):
    text: str
    request: Request  # as it was carried out: its start has no unknown word
    corpus: str | None  # that wrote it
    stands_in: bool = False  # whether the corpus answered because the voice could not


@dataclass
class Responder:
    core: Core
    voices: Voices

    async def run[Result](
        self,
        where: Where,
        whose: Whose,
        work: Callable[[Material], Result],
        *,
        start: str = "",
        size: Size = Size.SHORT,
    ) -> Result:
        """Do `work` on a voice when its turn comes.

        A large voice may lack the newest messages, unless they bring it a word of `start`.
        """
        take = partial(self._material, where, whose, start)
        return await self.core.scheduler.run(take, work, size)

    async def write(self, where: Where, whose: Whose, request: Request, seed: int | None) -> Answer:
        """From the voice if it knows a word of the start, else from the first corpus that does."""
        words = (request.amount or 0) * _WORDS[request.unit]
        size = Size((words > _SHORT_WORDS) + (words > _MEDIUM_WORDS))
        run = partial(self.run, where, work=partial(_write, request, seed), size=size)
        if whose.member_id:
            return await run(whose, start=request.start)
        if not whose.corpus and corpora.asks_for_lorem(request.start):
            return await run(Whose("lorem"))
        with suppress(UnknownStartError):
            return await run(whose, start=request.start)
        for name in self._stand_ins():
            with suppress(UnknownStartError):
                return (await run(Whose(name)))._replace(stands_in=True)
        raise UnknownStartError("No voice knows a word of that start.")

    async def reply(self, where: Where, message: str) -> str | None:
        """In the channel's voice. Everyday chat answers where that has none, or nothing new."""
        channel = (await where()).channel

        def work(material: Material) -> str | None:
            if material.voice.corpus and not (channel.voice_corpus or whose.corpus):
                return None
            rng = np.random.default_rng()
            text = reply_to(material.voice.model, clean_message(message), rng, material.support)
            return text and screened(text, material.blocked)

        for whose in Whose(), Whose(BANTER):
            if text := await self.run(where, whose, work):
                return text
        return None

    async def suggest(
        self, where: Where, corpus: str | None, typed: str, words: int | None, limit: int
    ) -> list[str]:
        def work(material: Material) -> list[str]:
            found = speaking.suggest(material.voice.model, typed, words, limit)
            return [each for each in found if screened(each, material.blocked) == each]

        return await self.run(where, Whose(corpus), work)

    async def close_to(self, where: Where, whose: Whose, start: str, limit: int) -> list[str]:
        """Known words of which an unknown start may be a misspelling."""

        def work(material: Material) -> list[str]:
            return close_matches(material.voice.model, start, limit)

        return await self.run(where, whose, work) or await self.run(where, Whose(BANTER), work)

    def _stand_ins(self) -> list[str]:
        """The default corpus is among them, so learning never makes a start unknown."""
        bundled = (each.name for each in self.voices.corpora.values() if each.origin == "bundled")
        return list(dict.fromkeys([BANTER, self.voices.default.name, *bundled]))

    async def _material(self, where: Where, whose: Whose, start: str) -> Material:
        audience, voices, support = await where(), self.voices, None
        if whose.member_id:
            model = await voices.of_member(audience, whose.member_id, whose.asker_id)
            voice = Voice(model, channel=audience.channel)
        else:
            voice = await voices.of(audience, whose.corpus, start)
            if wants_support(voice.model) and whose.corpus != BANTER:
                support = (await voices.corpus(voices.corpora[BANTER], audience.channel)).model
        return Material(voice, support, await self.core.models.blocked(audience.channel))


def _write(request: Request, seed: int | None, material: Material) -> Answer:
    model, corpus = material.voice.model, material.voice.corpus
    if not knows(model, request.start):
        if not (known := telling_words(model, request.start, 1)):
            raise UnknownStartError("That voice knows no word of the start.")
        request = replace(request, start=known[0], anywhere=True)
    text = next(speaking.say(model, request, seed, support=material.support))
    return Answer(screened(text, material.blocked), request, corpus.name if corpus else None)

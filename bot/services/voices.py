"""Which model speaks in a channel."""

from collections.abc import Callable
from typing import NamedTuple

from bot.errors import LoremError
from bot.markov.index.model import Model
from bot.markov.writing.starts import knows
from bot.records import Channel
from bot.services.core import Core
from bot.services.models import corpora
from bot.services.models.corpora import Corpus
from bot.store import channels, members

# Below this many words, a channel without files leans on the default corpus.
BEGINNER_WORDS = 1000


class Audience(NamedTuple):
    """Where text is going, and whether it may come from another channel."""

    channel: Channel
    may_hear: Callable[[int], bool]
    reads_history: bool = True


class Voice(NamedTuple):
    model: Model
    corpus: Corpus | None = None
    channel: Channel | None = None

    @property
    def beginner(self) -> bool:
        if self.channel is None or self.channel.has_files:
            return False
        return self.model.words < BEGINNER_WORDS


class Voices:
    def __init__(self, core: Core) -> None:
        self._core = core
        self.corpora = corpora.available(core.settings)
        self.default = corpora.default(core.settings, self.corpora)

    async def of(self, listener: Audience, corpus: str | None = None, start: str = "") -> Voice:
        """The voice that answers `start`: the named corpus, else the channel's."""
        here = listener.channel
        if corpus:
            return await self.corpus(corpora.named(self.corpora, corpus), here)
        if here.voice_corpus:
            if here.voice_corpus not in self.corpora:
                raise LoremError(
                    f"This channel's voice is the corpus {here.voice_corpus}, which is gone. "
                    "A manager can choose another with /channel voice."
                )
            return await self.corpus(self.corpora[here.voice_corpus], here)
        speaker = await self._speaker(listener)
        if speaker.has_files or speaker.has_messages:
            model = await self._core.models.without_waiting(speaker, lambda old: knows(old, start))
            voice = Voice(model, channel=speaker)
            stumped = voice.beginner and start and not knows(voice.model, start)
            if voice.model.words and not stumped:
                return voice
        return await self.corpus(self.default, here)

    async def all_of(self, listener: Audience, corpus: str | None = None) -> list[Voice]:
        """The voice, and after it the default corpus if that is still helping out."""
        voice = await self.of(listener, corpus)
        if voice.beginner:
            return [voice, await self.corpus(self.default, listener.channel)]
        return [voice]

    async def corpus(self, corpus: Corpus, here: Channel) -> Voice:
        return Voice(await self._core.models.of_corpus(corpus, here), corpus=corpus)

    async def of_member(self, listener: Audience, member_id: int, asker_id: int) -> Model:
        """What one member was heard to say in the model that speaks here."""
        if member_id != asker_id:
            member = await members.get(self._core.database.reader, member_id)
            if not member.allows_mimic:
                raise LoremError(
                    "That member has not allowed this. They can with /privacy mimic, "
                    "and you can always mimic yourself."
                )
        speaker = await self._speaker(listener)
        if speaker.has_messages:
            model = await self._core.models.of_channel(speaker, member_id)
            if model.words:
                return model
        who = "you" if member_id == asker_id else "that member"
        cure = "A manager can start me with /learn on."
        if speaker.learning:
            cure = "Try again after some more chat."
        raise LoremError(f"I have learned no messages by {who} here. {cure}")

    async def bundled_with(self, start: str, here: Channel) -> str | None:
        """The name of a bundled corpus that knows a start."""
        for corpus in self.corpora.values():
            if corpus.origin == "bundled" and knows((await self.corpus(corpus, here)).model, start):
                return corpus.name
        return None

    async def _speaker(self, listener: Audience) -> Channel:
        here = listener.channel
        if here.voice_channel_id is None:
            return here
        speaker = await channels.find(self._core.database.reader, here.voice_channel_id)
        if speaker and speaker.server_id == here.server_id and listener.may_hear(speaker.id):
            return speaker
        raise LoremError(
            "This channel borrows the voice of another, and I can no longer tell that everyone "
            "here may read that one. A manager can choose another with /channel voice."
        )

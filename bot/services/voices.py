"""Which model speaks in a channel."""

from collections.abc import Callable
from typing import NamedTuple

from bot.errors import LoremError
from bot.markov.index.model import Model
from bot.records import Channel
from bot.services.core import Core
from bot.services.models import corpora
from bot.services.models.corpora import Corpus
from bot.store import channels, members, selections
from bot.store.selections import Selection, Version

_NO_LONGER_HEARD = (
    "This channel borrows the voice of another, and I can no longer tell that everyone "
    "here may read that one. A manager can choose another with /channel voice."
)


class Audience(NamedTuple):
    """Where text is going, and what it may be made of. Each request needs a fresh one."""

    channel: Channel
    may_hear: Callable[[int], bool]  # whether everyone here may read that other channel
    reads_history: bool = True  # whether the asker may read this channel's past messages


class Voice(NamedTuple):
    """A model and what it is: a corpus, or the text of a channel, alone or with its server's."""

    model: Model
    corpus: Corpus | None = None
    channel: Channel | None = None  # whose files are in it
    server: bool = False


class Voices:
    def __init__(self, core: Core) -> None:
        self._core = core
        self.corpora = corpora.available(core.settings)
        self.default = corpora.default(core.settings, self.corpora)

    async def of(self, audience: Audience, corpus: str | None = None, start: str = "") -> Voice:
        """The named corpus, else the channel's voice, else the default corpus if that has no words.

        A large model takes in new messages in batches, but at once if `start` needs them.
        """
        here = audience.channel
        if corpus:
            return await self.corpus(corpora.named(self.corpora, corpus), here)
        if here.voice_corpus:
            if here.voice_corpus not in self.corpora:
                raise LoremError(
                    f"This channel speaks from {here.voice_corpus}, a text that I no longer have. "
                    "A manager can choose another with /channel voice."
                )
            return await self.corpus(self.corpora[here.voice_corpus], here)
        speaker = await self._speaker(audience)
        if model := await self._model(audience, speaker, start=start):
            return Voice(model, channel=speaker, server=_is_server_voice(here))
        return await self.corpus(self.default, here)

    async def corpus(self, corpus: Corpus, here: Channel) -> Voice:
        return Voice(await self._core.models.of_corpus(corpus, here), corpus=corpus)

    async def of_member(self, audience: Audience, member_id: int, asker_id: int) -> Model:
        """One member's part of the learned messages that speak here. An export can be forged."""
        if member_id != asker_id:
            member = await members.get(self._core.database.reader, member_id)
            if not member.allows_mimic:
                raise LoremError(
                    "That member has not allowed this. They can with /privacy mimic, "
                    "and you can always mimic yourself."
                )
        speaker = await self._speaker(audience)
        if model := await self._model(audience, speaker, author_id=member_id):
            return model
        if _is_withheld(audience, speaker):
            raise LoremError(
                "You don't have Read Message History here, so I can't use this channel's "
                "messages for you."
            )
        who = "you" if member_id == asker_id else "that member"
        cure = "A manager can start me with /learn on."
        if speaker.learning:
            cure = "Try again after some more chat."
        raise LoremError(f"I have learned no messages by {who} here. {cure}")

    async def _speaker(self, audience: Audience) -> Channel:
        """The channel whose own text speaks here."""
        here = audience.channel
        if here.voice_channel_id is None or here.voice_channel_id == here.id:
            return here
        speaker = await channels.find(self._core.database.reader, here.voice_channel_id)
        if speaker and speaker.server_id == here.server_id and audience.may_hear(speaker.id):
            return speaker
        raise LoremError(_NO_LONGER_HEARD)

    async def _model(
        self, audience: Audience, speaker: Channel, author_id: int | None = None, start: str = ""
    ) -> Model | None:
        """None if there are no words."""
        here = audience.channel
        while True:
            others = []
            if _is_server_voice(here):
                learners = await selections.learners(self._core.database.reader, here.server_id)
                others = [v for v in learners if v.id != here.id and audience.may_hear(v.id)]
            if not (others or speaker.has_files or speaker.has_messages):
                return None
            selection = _selection(audience, speaker, [each.id for each in others], author_id)
            if not selection.learned_in and not selection.files_of:
                return None
            has_own = speaker.id == selection.files_of or speaker.id in selection.learned_in
            versions = sorted([*others, Version.of(speaker)] if has_own else others)
            model = await self._core.models.of_selection(selection, versions, speaker, start)
            # A channel may have turned private while the model was being loaded.
            if speaker.id != here.id and not audience.may_hear(speaker.id):
                raise LoremError(_NO_LONGER_HEARD)
            if all(audience.may_hear(each.id) for each in others):
                return model if model.words else None


def _is_server_voice(here: Channel) -> bool:
    return bool(here.voice_server and not here.voice_corpus and here.voice_channel_id is None)


def _is_withheld(audience: Audience, speaker: Channel) -> bool:
    return speaker.id == audience.channel.id and not audience.reads_history


def _selection(
    audience: Audience, speaker: Channel, others: list[int], author_id: int | None
) -> Selection:
    """It names the speaker only for what that adds, so that channels can share a model."""
    files_of = speaker.id if speaker.has_files and not author_id else 0
    if _is_withheld(audience, speaker):
        return Selection(tuple(sorted(others)), files_of, 0, author_id)
    if not others and not author_id:
        return Selection.of_channel(speaker.id)
    own = [speaker.id] if speaker.learning or speaker.has_messages or files_of else []
    return Selection(tuple(sorted(others + own)), files_of, files_of, author_id)

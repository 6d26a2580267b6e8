"""Current models of channels, servers, members and corpora.

The database is the only truth. Every request compares the versions of its channels with those of
the model in memory, so an erasure counts from its commit on, whichever process made it.
"""

import asyncio
import time
from contextlib import suppress
from functools import partial

from bot.errors import LoremError
from bot.markov.index.model import Model
from bot.markov.text.words import fold, lower
from bot.records import Address, Channel
from bot.services.models import corpora
from bot.services.models.building import BYTES_A_WORD
from bot.services.models.cache import Cache, Entry, Load
from bot.services.models.corpora import Corpus
from bot.services.models.stored import StoredModels
from bot.services.models.updating import Updater, stamp_of
from bot.services.scheduling.workers import TINY, Workers
from bot.settings import MB, Settings
from bot.store import channels, selections
from bot.store.selections import Selection, Version
from bot.store.sqlite.database import Database

# A model of this many words takes in new messages once a second, and a larger one less often.
WORDS_A_SECOND = 200_000
MOST_SEARCHED = 2000  # waiting messages that are searched for a word, rather than taken in
LONGEST_START = 200  # characters of a start that are looked at
REBUILD_PATIENCE_SECONDS = 0.2
RETRY_DOWNLOAD_SECONDS = 30


class Models:
    def __init__(self, settings: Settings, database: Database, workers: Workers) -> None:
        self.cache = Cache(settings.cache_mb * MB)
        self.stored = StoredModels(settings, database, workers, self.cache)
        self._updater = Updater(settings, database, workers, self.cache, self.stored)
        self.blocked = self._updater.blocked
        self._settings, self._database, self._workers = settings, database, workers
        self._batch: asyncio.Task[Entry] | None = None  # one at a time
        self._downloads = asyncio.Lock()
        self._failed_downloads: dict[str, tuple[float, str]] = {}

    async def of_channel(self, channel: Channel) -> Model:
        """All of a channel's text, without its server's blocked words."""
        selection, earlier = Selection.of_channel(channel.id), self.stored.storing
        entry = await self._entry(selection, [Version.of(channel)], channel, with_new=True)
        if self.stored.storing and self.stored.storing is not earlier:
            await asyncio.wait([self.stored.storing])  # the command line would exit too soon
        return entry.model

    async def of_selection(
        self, selection: Selection, versions: list[Version], here: Channel, start: str = ""
    ) -> Model:
        """A model to answer with. It holds nothing erased, but may lack what was just added.

        `versions` are those of the selection's channels. New messages are taken in first if they
        may hold a word of `start` that the model does not know.
        """
        updated = partial(self._entry, selection, versions, here)
        entry = self.cache.get(selection)
        if not entry or not await self._may_answer(entry, versions, here):
            entry = None  # so that the old model is not held while the new one is made
        elif not selections.can_catch_up(selection, entry.versions, versions):
            # The rebuild only adds text, so the old model can answer if it takes long.
            patience = None if _missing(entry.model, start) else REBUILD_PATIENCE_SECONDS
            with suppress(TimeoutError):
                entry = await asyncio.wait_for(updated(with_new=True), patience)
            return entry.model
        elif entry.versions != versions and not entry.is_batched:
            entry = None
        entry = entry or await updated(with_new=False)

        if waiting := entry.waiting + max(_revision(versions) - _revision(entry.versions), 0):
            if await self._may_be_in_new_messages(
                _missing(entry.model, start), selection, entry, waiting
            ):
                del entry
                return (await updated(with_new=True)).model
            is_due = time.monotonic() > entry.filled_at + entry.model.words / WORDS_A_SECOND
            if is_due and not self._batch:
                self._start_batch(selection, here)
        return entry.model

    async def of_corpus(self, corpus: Corpus, channel: Channel | None = None) -> Model:
        """A corpus's model, without the blocked words of the channel's server."""
        if corpus.url and not corpus.path.exists():
            await self._download(corpus)
        version = corpora.version(self._settings, corpus)
        full = await self._stamped(corpus.name, version, partial(self._index, corpus, version))
        if channel is None or not channel.blocklist_stamp:
            return full
        stamp = version, channel.blocklist_stamp

        async def censor() -> Entry:
            async with self._updater.turn(full.words):
                model = await self._updater.edit(full, [], await self.blocked(channel), [])
            return Entry(model, stamp)

        return await self._stamped((corpus.name, channel.server_id), stamp, censor)

    async def store_again(self) -> None:
        """Store the large models in memory whose stored one was dropped or has fallen behind."""
        reader = self._database.reader
        async for selection in self.stored.outdated():
            here = await channels.get(reader, Address(selection.channel_ids[0]))
            versions = await selections.versions(reader, selection)
            entry = self.cache.peek(selection)
            # A model that nobody has asked for since a greater change is not worth a rebuild.
            if entry and selections.can_catch_up(selection, entry.versions, versions):
                entry = await self._entry(selection, versions, here, with_new=True)
                self.stored.store_soon(selection, entry)
                return

    async def _entry(
        self, selection: Selection, versions: list[Version], here: Channel, *, with_new: bool
    ) -> Entry:
        """One that has every change up to `versions`. New messages count only `with_new`."""
        stamp, revision = stamp_of(versions, here), _revision(versions)

        def will_do(entry: Entry) -> bool:
            has_seen_all = entry.stamp == stamp and _revision(entry.versions) >= revision
            return has_seen_all and not (with_new and entry.waiting)

        load = partial(self._updater.update, selection, here, with_new=with_new)
        return await self.cache.entry(selection, will_do, load)

    async def _may_answer(self, entry: Entry, versions: list[Version], here: Channel) -> bool:
        """Whether none of its text was erased or blocked. Most edits are of waiting messages."""
        if entry.stamp != stamp_of(versions, here):
            return False
        pairs = list(zip(entry.versions, versions, strict=True))
        if all(new.last_erasure <= old.revision for old, new in pairs):
            return True
        if any(new.revision - old.revision > selections.KEPT_REVISIONS for old, new in pairs):
            return False
        reader = self._database.reader
        return not await selections.erased(reader, entry.versions, versions, entry.last_row)

    async def _may_be_in_new_messages(
        self, words: list[str], selection: Selection, entry: Entry, waiting: int
    ) -> bool:
        """Whether one of the words may be in the messages that the model has yet to take in."""
        if not words or waiting > MOST_SEARCHED:
            return bool(words)
        sql = self._database.bulk
        blocks, _ = await selections.blocks(sql, selection, entry.oldest, entry.last_row)
        texts = (lower(block.decode()) for block, _ in blocks)
        return await asyncio.to_thread(any, (word in text for text in texts for word in words))

    def _start_batch(self, selection: Selection, here: Channel) -> None:
        """The old model goes on answering until the new one has all the tables that it had."""

        async def load() -> Entry:
            old = self.cache.peek(selection)
            tables = old.model.derivations if old else []
            del old
            entry = await self._updater.update(selection, here, with_new=True)
            for make in tables:
                await asyncio.to_thread(entry.model.derived, make)
            return entry

        self._batch = self.cache.start_loading(selection, load)
        self._batch.add_done_callback(lambda _: setattr(self, "_batch", None))

    async def _stamped(self, key: object, stamp: object, load: Load) -> Model:
        return (await self.cache.entry(key, lambda entry: entry.stamp == stamp, load)).model

    async def _index(self, corpus: Corpus, version: int) -> Entry:
        size = corpus.path.stat().st_size
        async with self._updater.turn(size // BYTES_A_WORD):
            model = await asyncio.to_thread(corpora.indexed, self._settings, corpus)
        if model is None:
            worker = self._workers.for_size(max(size, TINY))
            model = await worker.call(corpora.index, self._settings, corpus)
        return Entry(model, version)

    async def _download(self, corpus: Corpus) -> None:
        """Autocomplete asks at every key press, so a failure is remembered for a while."""
        async with self._downloads:
            retry_at, cause = self._failed_downloads.get(corpus.name, (0, ""))
            if time.monotonic() < retry_at:
                raise LoremError(cause)
            try:
                await asyncio.to_thread(corpora.download, self._settings, corpus)
            except LoremError as error:
                retry_at = time.monotonic() + RETRY_DOWNLOAD_SECONDS
                self._failed_downloads[corpus.name] = retry_at, str(error)
                raise


def _revision(versions: list[Version]) -> int:
    return sum(version.revision for version in versions)


def _missing(model: Model, start: str) -> list[str]:
    words = start[:LONGEST_START].split()
    return [fold(word) for word in words if not model.vocabulary.matching(word)]

"""Current models of channels, members and corpora.

The database is the only truth. Every request compares a channel's stamp and revision with those
of the model in memory, so a change counts from its commit on, whichever process made it.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial

from bot.errors import LoremError
from bot.markov.index.model import Model
from bot.records import Channel
from bot.services.models import building, corpora
from bot.services.models.cache import Cache, Held
from bot.services.models.corpora import Corpus
from bot.services.models.stored import StoredModels
from bot.services.scheduling.workers import SMALL, TINY, Workers
from bot.settings import MB, Settings
from bot.store import channels, erasing, messages, servers, sources
from bot.store.sqlite.database import Database

BYTES_A_WORD = 6
KEPT_BLOCKLISTS = 64
REBUILD_PATIENCE_SECONDS = 0.2
RETRY_DOWNLOAD_SECONDS = 30


class Models:
    def __init__(self, settings: Settings, database: Database, workers: Workers) -> None:
        self.cache = Cache(settings.cache_mb * MB)
        self.stored = StoredModels(settings, database, workers)
        self._settings = settings
        self._database = database
        self._workers = workers
        # One of each at a time, for their memory. Only builds wait behind someone's training.
        self._large_reads, self._large_builds = asyncio.Lock(), asyncio.Lock()
        self._blocklists: dict[int, frozenset[str]] = {}  # by stamp
        self._downloads = asyncio.Lock()
        self._failed_downloads: dict[str, tuple[float, str]] = {}

    async def of_channel(self, channel: Channel, author_id: int | None = None) -> Model:
        """A channel's model without its server's blocked words, or one member's part of it."""
        load = partial(self._load, channel.id, author_id)
        return await self.cache.model(
            (channel.id, author_id), _stamp(channel), channel.revision, load
        )

    async def without_waiting(self, channel: Channel, will_do: Callable[[Model], bool]) -> Model:
        """The same, but during a long rebuild that only adds text, the old model if it will do."""
        old = self.cache.get((channel.id, None), _stamp(channel))
        additions_only = old and old.revision >= channel.last_erasure
        if old and additions_only and _too_old(old, channel) and will_do(old.model):
            try:
                return await asyncio.wait_for(self.of_channel(channel), REBUILD_PATIENCE_SECONDS)
            except TimeoutError:
                return old.model
        return await self.of_channel(channel)

    async def of_corpus(self, corpus: Corpus, channel: Channel | None = None) -> Model:
        """A corpus's model, without the blocked words of the channel's server."""
        if corpus.url and not corpus.path.exists():
            await self._download(corpus)
        version = corpora.version(self._settings, corpus)
        whole = await self.cache.model(
            corpus.name, version, 0, partial(self._index, corpus, version)
        )
        if channel is None or not channel.blocklist_stamp:
            return whole
        stamp = version, channel.blocklist_stamp

        async def censor() -> Held:
            return Held(await self._build(whole, [], await self.blocked(channel)), stamp)

        return await self.cache.model((corpus.name, channel.server_id), stamp, 0, censor)

    async def blocked(self, channel: Channel) -> frozenset[str]:
        if not channel.blocklist_stamp:
            return frozenset()
        if channel.blocklist_stamp not in self._blocklists:
            words = await servers.blocked_words(self._database.reader, channel.server_id)
            if len(self._blocklists) >= KEPT_BLOCKLISTS:
                del self._blocklists[next(iter(self._blocklists))]
            self._blocklists[channel.blocklist_stamp] = frozenset(words)
        return self._blocklists[channel.blocklist_stamp]

    async def _load(self, channel_id: int, author_id: int | None) -> Held:
        key = channel_id, author_id
        held = None
        while True:
            channel = await channels.find(self._database.reader, channel_id) or Channel(channel_id)
            held = held or self.cache.get(key, _stamp(channel))
            if not held or held.stamp != _stamp(channel):
                self.cache.drop(key)
            elif not _too_old(held, channel):
                return await self._catch_up(held, channel, author_id)
            # Going round again applies whatever was erased during the build.
            held = await self._afresh(channel, author_id)

    async def _afresh(self, channel: Channel, author_id: int | None) -> Held:
        live = [] if author_id else await sources.live(self._database.reader, channel.id)
        unindexed = sum(source.words for source in live if not source.has_blocks)
        turn: AbstractAsyncContextManager[None] = nullcontext()
        if unindexed * BYTES_A_WORD > SMALL:
            turn = self._large_builds
        elif sum(source.words for source in live) * BYTES_A_WORD > SMALL:
            turn = self._large_reads
        async with turn:
            model = await self.stored.load(channel.id, live)
            blocks, last_row = await self._messages(channel, author_id, 0)
            blocked = await self.blocked(channel)
            if model is None or blocks or blocked:
                model = await self._build(model, blocks, blocked)
        return Held(model, _stamp(channel), channel.revision, last_row)

    async def _catch_up(self, held: Held, channel: Channel, author_id: int | None) -> Held:
        if held.revision >= channel.revision:
            return held
        erased = await erasing.since(self._database.reader, channel.id, held.revision)
        blocks, last_row = await self._messages(channel, author_id, held.last_row)
        model = held.model
        if erased or blocks:
            # In a thread: this is mostly copying arrays, which is what a pipe would do as well.
            longest, blocked = self._settings.max_word_length, await self.blocked(channel)
            model = await asyncio.to_thread(building.build, model, blocks, longest, blocked, erased)
        return Held(model, held.stamp, channel.revision, last_row)

    async def _messages(
        self, channel: Channel, author_id: int | None, after: int
    ) -> tuple[list[building.Block], int]:
        blocks: list[building.Block] = []
        while True:
            block, rows = await messages.page(self._database.bulk, channel.id, author_id, after)
            if rows:
                blocks.append((block, rows))
                after = rows[-1]
            if len(rows) < messages.PAGE:
                return blocks, after

    async def _build(
        self, base: Model | None, blocks: list[building.Block], blocked: frozenset[str]
    ) -> Model:
        size = sum(len(data) for data, _ in blocks)  # merging into `base` only copies arrays
        longest = self._settings.max_word_length
        return await self._workers.for_size(size).call(
            building.build, base, blocks, longest, blocked
        )

    async def _index(self, corpus: Corpus, version: int) -> Held:
        model = await asyncio.to_thread(corpora.indexed, self._settings, corpus)
        if model is None:
            worker = self._workers.for_size(max(corpus.path.stat().st_size, TINY))
            model = await worker.call(corpora.index, self._settings, corpus)
        return Held(model, version)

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


def _too_old(held: Held, channel: Channel) -> bool:
    behind = channel.revision - held.revision
    return held.revision < channel.last_file or behind > erasing.KEPT_REVISIONS


def _stamp(channel: Channel) -> tuple[int, int]:
    return channel.stamp, channel.blocklist_stamp

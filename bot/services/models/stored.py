"""Models kept in the database, so that a cold channel answers at once.

A channel's files always have one. So do many messages, for as long as none of them is erased.
"""

import asyncio
import hashlib
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from functools import partial

import numpy as np

from bot.errors import LoremError
from bot.markov.index.editing import without
from bot.markov.index.model import Model
from bot.markov.index.packing import VERSION, unpack
from bot.records import Source
from bot.services.models import building
from bot.services.models.cache import Cache, Entry
from bot.services.scheduling.workers import SMALL, Workers
from bot.settings import MB, Settings
from bot.snowflakes import days_ago
from bot.store import message_indexes, selections, sources, usage
from bot.store.message_indexes import MessageIndex
from bot.store.selections import Selection
from bot.store.sqlite.connection import Sql
from bot.store.sqlite.database import Database

log = logging.getLogger(__name__)

STORED_MESSAGES = 20_000  # fewer are indexed about as quickly as they are read
STORE_AGAIN_MESSAGES, STORE_AGAIN_SECONDS = 5000, 1800
# New messages are often edited or deleted, which would drop the stored model. So it leaves out
# those of the last quarter of an hour, up to this many.
RECENT_MESSAGES, RECENT_DAYS = 2000, 1 / 96


class StoredModels:
    def __init__(
        self, settings: Settings, database: Database, workers: Workers, cache: Cache
    ) -> None:
        self._settings, self._database, self._workers = settings, database, workers
        self._cache = cache
        self.storing: asyncio.Task[None] | None = None  # the latest; one runs at a time
        self._stored_at: dict[Selection, float] = {}

    async def load(self, channel_id: int, live: list[Source]) -> Model | None:
        """The model of the live files, rebuilt from their text if the stored one will not do."""
        files = sources.indexed_files(live)
        if not files:
            return None
        index_id = self.index_of(live)
        if index_id and (model := await self.read(index_id)):
            return model
        log.info("Rebuilding the stored model of channel %s", channel_id)
        return await self._rebuild(channel_id, files)

    async def files(self, selection: Selection) -> list[Source]:
        """The selection's files, and their index."""
        live = await sources.live(self._database.reader, selection.files_of)
        return [source for source in live if selection.files_of and source.kind != "messages"]

    def index_of(self, live: list[Source]) -> int | None:
        """The source that holds the model of these files."""
        digest = self._digest(sources.indexed_files(live))
        return next((s.id for s in live if s.kind == "index" and s.digest == digest), None)

    async def publish(self, sql: Sql, channel_id: int, index_id: int, files: list[int]) -> None:
        """Make an index the channel's, unless other files were added or removed meanwhile."""
        live = await sources.live(sql, channel_id)
        if files == sources.indexed_files(live):
            await sources.remove(sql, [source.id for source in live if source.kind == "index"])
            await sources.publish(sql, index_id, self._digest(files))
        else:
            await sources.remove(sql, [index_id])

    async def read(self, index_id: int) -> Model | None:
        """None if it is damaged, of another version, or was purged meanwhile."""
        sizes = await sources.block_sizes(self._database.bulk, index_id)
        data = np.empty(sum(size for _, size in sizes), np.uint8).data
        starts = np.cumsum([0, *(size for _, size in sizes)]).tolist()
        unread = zip(sizes, starts, strict=False)

        async def read_on(sql: Sql) -> None:
            for (block_id, size), start in unread:
                block = await sources.block(sql, block_id)
                data[start : start + size] = block or bytes(size)

        # With a second block asked of each connection, neither waits while the first is copied.
        await asyncio.gather(*map(read_on, 2 * [self._database.bulk, self._database.second_bulk]))
        with suppress(ValueError):
            return unpack(data) if len(data) < 2 * SMALL else await asyncio.to_thread(unpack, data)
        return None

    async def find_messages(self, selection: Selection) -> MessageIndex | None:
        sql = self._database.reader
        digest = await self._messages_digest(sql, selection)
        return await message_indexes.find(sql, selection.channel_ids[0], digest)

    async def outdated(self) -> AsyncIterator[Selection]:
        """The large models in memory whose stored one was dropped or has fallen behind."""
        recently = time.monotonic() - STORE_AGAIN_SECONDS
        self._stored_at = {key: at for key, at in self._stored_at.items() if at > recently}
        for key in self._cache.keys() - self._stored_at.keys():
            if isinstance(key, Selection) and _is_worth_storing(key, self._cache.peek(key)):
                index, sql = await self.find_messages(key), self._database.reader
                behind = await selections.count_after(sql, key, index.last_row) if index else None
                if behind is None or behind >= STORE_AGAIN_MESSAGES:
                    yield key

    def store_soon(self, selection: Selection, entry: Entry) -> None:
        """If another is being stored, this one is left for upkeep to find."""
        if _is_worth_storing(selection, entry) and (not self.storing or self.storing.done()):
            self._stored_at[selection] = time.monotonic()
            self.storing = self._cache.in_background(self._store_messages(selection, entry))

    async def _store_messages(self, selection: Selection, entry: Entry) -> None:
        """Does nothing if the model is outdated by now, or there is no room for it."""
        model, last_row = entry.model, entry.last_row
        newest = model.keys[-RECENT_MESSAGES:].tolist()
        reader = self._database.reader
        if recent := await message_indexes.first_since(reader, newest, days_ago(RECENT_DAYS)):
            model = await asyncio.to_thread(without, model, [k for k in newest if k >= recent])
            last_row = recent - 1
        room = self._settings.max_database_mb * MB * 9 // 10 - model.nbytes  # text comes first
        async with self._database.write(durable=False) as sql:
            now = await selections.versions(sql, selection)
            if (
                not selections.can_catch_up(selection, entry.versions, now)
                or await selections.erased(sql, entry.versions, now, last_row)
                or await usage.database_over(sql, room)
            ):
                return
            digest = await self._messages_digest(sql, selection)
            index_id = await message_indexes.begin(
                sql, _name(selection), selection.channel_ids, last_row, entry.oldest
            )
        publish = partial(message_indexes.publish, source_id=index_id, digest=digest)
        await self._write(index_id, model, publish)

    def _digest(self, files: list[int]) -> str:
        return f"{files} {self._settings.max_word_length} {VERSION}"

    async def _messages_digest(self, sql: Sql, selection: Selection) -> str:
        live = await sources.live(sql, selection.files_of) if selection.files_of else []
        files = [source.id for source in live if source.kind == "file"]
        return f"{_name(selection)} {self._digest(files)} {self._settings.max_channel_words}"

    async def _rebuild(self, channel_id: int, files: list[int]) -> Model:
        bulk = self._database.bulk
        blocks: list[selections.Block] = [
            (await sources.block(bulk, block_id), -source_id)
            for source_id in files
            for block_id, _ in await sources.block_sizes(bulk, source_id)
        ]
        worker = self._workers.for_size(sum(len(data) for data, _ in blocks))
        model = await worker.call(building.build, None, blocks, self._settings.max_word_length)
        with suppress(LoremError):
            async with self._database.write(durable=False) as sql:
                if files != sources.indexed_files(await sources.live(sql, channel_id)):
                    return model
                index_id = await sources.begin(sql, channel_id, "index", sources.OF_LIVE_FILES)
            publish = partial(self.publish, channel_id=channel_id, index_id=index_id, files=files)
            await self._write(index_id, model, publish)
        return model

    async def _write(
        self, index_id: int, model: Model, publish: Callable[[Sql], Awaitable[None]]
    ) -> None:
        """A failure, such as a full disk, costs only the time of a later rebuild."""
        try:
            async for data in self._workers.thread.stream(building.packed, model):
                async with self._database.write(durable=False) as sql:
                    await usage.check_room(sql, self._settings.folder)
                    await sources.add_block(sql, index_id, data)
            async with self._database.write() as sql:
                await publish(sql)
        except LoremError:
            async with self._database.write() as sql:
                await sources.discard(sql, [index_id])


def _name(selection: Selection) -> str:
    return hashlib.sha256(repr(tuple(selection)).encode()).hexdigest()


def _is_worth_storing(selection: Selection, entry: Entry | None) -> bool:
    if entry is None or selection.author_id or entry.model.passages < STORED_MESSAGES:
        return False
    return bool(entry.model.keys[-STORED_MESSAGES] > 0)  # messages come after the files' text

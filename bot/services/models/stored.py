"""The model of a channel's files, kept in the database so that a cold channel answers at once."""

import asyncio
import logging
from contextlib import suppress

from bot.errors import LoremError
from bot.markov.index.model import Model
from bot.markov.index.packing import unpack
from bot.records import Source
from bot.services.models import building
from bot.services.scheduling.workers import SMALL, Workers
from bot.settings import Settings
from bot.store import sources, usage
from bot.store.sqlite.connection import Sql
from bot.store.sqlite.database import Database

log = logging.getLogger(__name__)


class StoredModels:
    def __init__(self, settings: Settings, database: Database, workers: Workers) -> None:
        self._settings = settings
        self._database = database
        self._workers = workers

    async def load(self, channel_id: int, live: list[Source]) -> Model | None:
        """The model of the live files, rebuilt from their text if the stored one will not do."""
        files = sources.indexed_files(live)
        if not files:
            return None
        for source in live:
            if source.kind == "index" and source.digest == self._digest(files):
                with suppress(ValueError):
                    return await self._read(source.id)
        log.info("Rebuilding the stored model of channel %s", channel_id)
        return await self._rebuild(channel_id, files)

    async def publish(self, sql: Sql, channel_id: int, index_id: int, files: list[int]) -> None:
        """Make an index the channel's, unless other files were added or removed meanwhile."""
        live = await sources.live(sql, channel_id)
        if files == sources.indexed_files(live):
            await sources.remove(sql, [source.id for source in live if source.kind == "index"])
            await sources.publish(sql, index_id, self._digest(files))
        else:
            await sources.remove(sql, [index_id])

    def _digest(self, files: list[int]) -> str:
        return f"{files} {self._settings.max_word_length}"

    async def _read(self, index_id: int) -> Model:
        blocks = await sources.block_sizes(self._database.bulk, index_id)
        readers = self._database.bulk, self._database.second_bulk
        data = bytearray()
        for first in range(0, len(blocks), 2):
            pair = (block_id for block_id, _ in blocks[first : first + 2])
            for part in await asyncio.gather(*map(sources.block, readers, pair)):
                data += part
        return unpack(data) if len(data) < 2 * SMALL else await asyncio.to_thread(unpack, data)

    async def _rebuild(self, channel_id: int, files: list[int]) -> Model:
        bulk = self._database.bulk
        blocks: list[building.Block] = [
            (await sources.block(bulk, block_id), -source_id)
            for source_id in files
            for block_id, _ in await sources.block_sizes(bulk, source_id)
        ]
        worker = self._workers.for_size(sum(len(data) for data, _ in blocks))
        model = await worker.call(building.build, None, blocks, self._settings.max_word_length)
        with suppress(LoremError):  # on a full disk the channel still speaks
            await self._store(channel_id, files, model)
        return model

    async def _store(self, channel_id: int, files: list[int], model: Model) -> None:
        async with self._database.write(durable=False) as sql:
            index_id = await sources.begin(sql, channel_id, "index")
        try:
            async for data in self._workers.thread.stream(building.packed, model):
                async with self._database.write(durable=False) as sql:
                    await usage.check_room(sql, self._settings.folder)
                    await sources.add_block(sql, index_id, data)
            async with self._database.write() as sql:
                await self.publish(sql, channel_id, index_id, files)
        except LoremError:
            async with self._database.write() as sql:
                await sources.discard(sql, [index_id])
            raise

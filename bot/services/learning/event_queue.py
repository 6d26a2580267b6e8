"""Discord's events on their way to the database, gathered into one transaction at a time."""

import asyncio
import logging
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from bot.errors import LoremError
from bot.services.core import Core
from bot.services.learning.ingest import Incoming, store_messages
from bot.services.learning.sync_state import SyncState
from bot.store import channels, erasing

log = logging.getLogger(__name__)

RETRY_SECONDS = 1
FLOOD = 10_000  # waiting messages, at which reading pauses for the database
PAUSE_SECONDS = 1.5  # the longest pause for one batch, since it holds up commands too
MOST_WAITING = 30_000  # further messages are dropped, and fetched from Discord later


@dataclass
class _Changes:
    """What happened in one server to text that may be stored."""

    edits: list[Incoming] = field(default_factory=list)
    # The ids of deleted messages by their channel, or by None where that is not known.
    deleted: dict[int | None, list[int]] = field(default_factory=dict)
    places: list[int] = field(default_factory=list)  # channels and threads


@dataclass
class _Batch:
    new: list[Incoming] = field(default_factory=list)
    changes: defaultdict[int, _Changes] = field(default_factory=lambda: defaultdict(_Changes))
    servers: set[int] = field(default_factory=set)
    written: asyncio.Event = field(default_factory=asyncio.Event)
    failed: bool = False
    pause_until: float = 0


class EventQueue:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._gathering = _Batch()
        self._writing = _Batch()
        self._work = asyncio.Event()
        self.sync = SyncState()

    def message(self, server_id: int, message: Incoming) -> None:
        if len(self._gathering.new) < MOST_WAITING:
            self._batch_for(server_id).new.append(message)
        else:
            self.sync.fall_behind(server_id, message.channel_id)

    def edit(self, server_id: int, message: Incoming) -> None:
        self._batch_for(server_id).changes[server_id].edits.append(message)

    def delete(self, server_id: int, message_ids: list[int], channel_id: int | None = None) -> None:
        deleted = self._batch_for(server_id).changes[server_id].deleted
        deleted.setdefault(channel_id, []).extend(message_ids)

    def delete_place(self, server_id: int, place_id: int) -> None:
        self._batch_for(server_id).changes[server_id].places.append(place_id)

    async def keep_pace(self) -> None:
        """To be awaited before each event is read, so that a flood waits in Discord's socket."""
        batch = self._gathering
        if len(batch.new) >= FLOOD:
            now = asyncio.get_running_loop().time()
            batch.pause_until = batch.pause_until or now + PAUSE_SECONDS
            if now < batch.pause_until:
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(batch.pause_until):
                        await self._writing.written.wait()

    async def settled(self, server_id: int) -> None:
        """Wait until the database has all that a server has told us so far."""
        await self.sync.wait_for_starts(server_id)
        for batch in (self._gathering, self._writing):
            if server_id in batch.servers:
                await batch.written.wait()
                if batch.failed and server_id in batch.changes:
                    raise LoremError(
                        "I can't write to my disk, and I stay quiet until I have erased what was "
                        "deleted here. Whoever runs the bot should run: lorem doctor"
                    )
                return

    async def run(self) -> None:
        while True:
            await self._work.wait()
            if not await self.flush():
                await asyncio.sleep(RETRY_SECONDS)

    async def flush(self) -> bool:
        """Write what has gathered.

        If that fails, erasures wait for the next batch, and new messages are left to catching up.
        """
        self._work.clear()
        batch = self._writing = self._gathering
        self._gathering = _Batch()
        try:
            for server_id in batch.servers:
                await self.sync.wait_for_starts(server_id)
            await self._erase(batch.changes)
            batch.changes.clear()
            await self._learn(batch.new)
        except BaseException as error:
            batch.failed = True
            self._requeue(batch)
            if not isinstance(error, Exception):
                raise
            if isinstance(error, LoremError):
                log.error("Messages could not be stored: %s", error)
            else:
                log.exception("Messages could not be stored")
        finally:
            batch.written.set()
        return not batch.failed

    def _batch_for(self, server_id: int) -> _Batch:
        self._gathering.servers.add(server_id)
        self._work.set()
        return self._gathering

    def _requeue(self, batch: _Batch) -> None:
        for server_id in batch.servers if batch.new else ():
            self.sync.fall_behind(server_id)
        for server_id, failed in batch.changes.items():
            changes = self._batch_for(server_id).changes[server_id]
            changes.edits += failed.edits
            changes.places += failed.places
            for channel_id, message_ids in failed.deleted.items():
                self.delete(server_id, message_ids, channel_id)

    async def _erase(self, by_server: dict[int, _Changes]) -> None:
        if not by_server:
            return
        database = self._core.database
        async with database.write() as sql:
            for server_id, changes in by_server.items():
                for channel_id, message_ids in changes.deleted.items():
                    await erasing.deleted_messages(sql, server_id, channel_id, message_ids)
                for place_id in changes.places:
                    await erasing.deleted_place(sql, server_id, place_id)
                if changes.edits:
                    await store_messages(sql, self._core.settings, changes.edits)
        if any(changes.places for changes in by_server.values()):
            await database.repeat(erasing.some_of_deleted_places)

    async def _learn(self, new: list[Incoming]) -> None:
        if not new:
            return
        database = self._core.database
        learning = await channels.learning(database.reader, {each.channel_id for each in new})
        if not learning:
            return
        new = [each for each in new if each.channel_id in learning]
        newest = {
            each.channel_id: each.message_id
            for each in new
            if self.sync.is_in_step(learning[each.channel_id], each.channel_id)
        }
        # Not durable: what a power cut loses here is read again from Discord at the next start.
        async with database.write(durable=False) as sql:
            await store_messages(sql, self._core.settings, new)
            await channels.mark_synced(sql, newest)

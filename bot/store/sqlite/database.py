"""The open database: one writer, and readers that never wait for it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from bot.errors import StorageError
from bot.store.sqlite.connection import BUSY_SECONDS, Sql
from bot.store.sqlite.file import prepare

SCRUB_ATTEMPTS = 600


class Database:
    def __init__(self, writer: Sql, reader: Sql, bulk: Sql, second_bulk: Sql) -> None:
        self.reader = reader
        self.bulk = bulk  # for long reads, so that no command queues behind one
        self.second_bulk = second_bulk  # one connection decrypts on one core, so use two
        self._writer = writer
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def write(self, *, durable: bool = True) -> AsyncIterator[Sql]:
        """A transaction. Unless `durable`, it is flushed only by the next durable one."""
        async with self._turn:
            try:
                await self._writer.run(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                await self._writer.run("BEGIN IMMEDIATE")
                yield self._writer
                await self._writer.run("COMMIT")
            except BaseException:
                await self._writer.rollback()
                raise

    async def repeat(self, step: Callable[[Sql], Awaitable[int]], *, durable: bool = True) -> int:
        """Run a step until it finds nothing to do, letting other writers in between."""
        total = 0
        while True:
            async with self.write(durable=durable) as sql:
                done = await step(sql)
            if not done:
                return total
            total += done

    async def ping(self) -> None:
        await self.reader.run("SELECT 1 FROM channels LIMIT 1")

    async def scrub(self) -> None:
        """Empty the write-ahead log, which holds pages as they were before an erasure."""
        for _ in range(SCRUB_ATTEMPTS):
            async with self._turn:
                # A long reader, such as a backup, must not hold up our writers.
                await self._writer.run("PRAGMA busy_timeout = 100")
                try:
                    busy = await self._writer.value("PRAGMA wal_checkpoint(TRUNCATE)")
                finally:
                    await self._writer.run(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")
            if not busy:
                return
            await asyncio.sleep(0.4)
        raise StorageError(
            "The text is out of use, but another program is reading the database, "
            "so it is not yet wiped from the disk. Try again in a few minutes."
        )


@asynccontextmanager
async def open_database(
    path: Path, key: str, old_keys: Sequence[str] = ()
) -> AsyncIterator[Database]:
    async with AsyncExitStack() as stack:
        stack.enter_context(await asyncio.to_thread(prepare, path, key, old_keys))
        connections = []
        for _ in range(4):
            connections.append(await Sql.open(path, key))
            stack.push_async_callback(connections[-1].close)
        yield Database(*connections)

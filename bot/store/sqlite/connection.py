"""One aiosqlite connection, whose failures come out as sentences for people."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import aiosqlite
import sqlcipher3

from bot.errors import StorageError

BUSY_SECONDS = 30
DISK_FULL = "The bot's disk is full, so nothing was saved. Free some space and try again."

_MODES = {
    "ro": sqlcipher3.SQLITE_OPEN_READONLY,
    "rw": sqlcipher3.SQLITE_OPEN_READWRITE,
    "rwc": sqlcipher3.SQLITE_OPEN_READWRITE | sqlcipher3.SQLITE_OPEN_CREATE,
}
_CAUSES = {
    "disk is full": DISK_FULL,
    "disk I/O error": "The bot's disk is full or failing, so nothing was saved. Run: lorem doctor",
    "is locked": "The database is busy with another program. Try again in a moment.",
    "malformed": "The database is damaged. Run lorem doctor, and restore a backup.",
    "not a database": "The database is damaged. Run lorem doctor, and restore a backup.",
    "readonly": "The database is read-only. Check the permissions of LOREM_DATA_DIR.",
    "unable to open": "The database can't be opened. Check the permissions of LOREM_DATA_DIR.",
}


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except sqlcipher3.DatabaseError as error:
        for sign, cause in _CAUSES.items():
            if sign in str(error):
                raise StorageError(cause) from error
        raise


def raw_key(key: str) -> str:
    """SQLCipher's spelling of a key that needs no derivation (72 ms at every open otherwise)."""
    return f"x'{key}'" if key else ""


def connect(path: Path, key: str, *, mode: str = "rwc", timeout: float = BUSY_SECONDS) -> Any:
    connection = sqlcipher3.connect(
        path.absolute(), timeout, isolation_level=None, flags=_MODES[mode]
    )
    connection.execute("PRAGMA cipher_log_level = NONE")  # it would print to standard error
    if key:
        connection.execute(f'PRAGMA key = "{raw_key(key)}"')
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA wal_autocheckpoint = 2500")  # 10 MB: a book is stored without one
    return connection


def listed(values: Iterable[object]) -> str:
    """Any number of values as one parameter, for `IN (SELECT value FROM json_each(?))`."""
    return json.dumps(list(values))


class Sql:
    """Each statement is read to its end: an open cursor would keep erased pages in the log."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    @classmethod
    async def open(cls, path: Path, key: str) -> Self:
        with explained():
            return cls(await aiosqlite.Connection(lambda: connect(path, key), iter_chunk_size=64))

    async def run(self, statement: str, *parameters: object) -> list[Any]:
        with explained():
            return list(await self._connection.execute_fetchall(statement, parameters))

    async def column(self, statement: str, *parameters: object) -> list[Any]:
        return [row[0] for row in await self.run(statement, *parameters)]

    async def value(self, statement: str, *parameters: object) -> Any:
        return next(iter(await self.column(statement, *parameters)), None)

    async def many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with explained():
            await self._connection.executemany(statement, rows)

    async def rollback(self) -> None:
        with explained():
            await self._connection.rollback()

    async def close(self) -> None:
        await self._connection.close()

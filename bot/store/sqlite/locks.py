"""Locks between processes, which the system frees if their holder dies.

Each is an empty SQLite file, since SQLite has shared locks on every system. The database's own
locks are not enough: they are lost when the file is replaced, and fail when it is damaged.
"""

from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

import sqlcipher3

from bot.errors import StorageError

type Lock = AbstractContextManager[object]  # held from when it is made until its block ends


class InUseError(StorageError):
    """Another process holds what this one needs."""


def shared(path: Path, wait: float, otherwise: str) -> Lock:
    return _lock(path, "BEGIN; SELECT count(*) FROM sqlite_schema", wait, otherwise)


def exclusive(path: Path, wait: float, otherwise: str) -> Lock:
    return _lock(path, "BEGIN EXCLUSIVE", wait, otherwise)


def _lock(path: Path, begin: str, wait: float, otherwise: str) -> Lock:
    file = Path(f"{path}.lock")
    if not file.exists():  # closing a file would drop the locks that this process has on it
        file.touch(mode=0o600)
    try:
        with ExitStack() as stack:
            connection = sqlcipher3.connect(file, wait, check_same_thread=False)
            stack.callback(connection.close)
            connection.executescript(f"PRAGMA journal_mode = OFF; {begin}")
            return stack.pop_all()
    except sqlcipher3.DatabaseError as error:
        if "is locked" in str(error):
            raise InUseError(otherwise) from error
        raise StorageError(f"Can't lock {file}. Check the permissions of its folder.") from error

"""A database is never rewritten in place: a draft is finished beside it, and then renamed."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlcipher3

from bot.errors import StorageError
from bot.store.sqlite import locks
from bot.store.sqlite.connection import connect, raw_key


@contextmanager
def beside(path: Path, wait: float = 1) -> Iterator[Path]:
    """An empty folder on the database's disk, for as long as the block lasts."""
    folder = _folder(path)
    with locks.exclusive(folder, wait, "Another backup is under way. Try again when it is done."):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder)


def sweep(path: Path) -> None:
    """Delete the drafts that a kill left, since no later erasure would reach their text."""
    if _folder(path).exists():
        with suppress(StorageError, OSError), beside(path, wait=0):
            pass


def _folder(path: Path) -> Path:
    return path.resolve().with_name(f"{path.name}.drafts")


def export(connection: Any, target: Path, key: str) -> None:
    """Write one moment of an open database to a new file, encrypted if there is a key."""
    target.touch(mode=0o600, exist_ok=False)
    connection.execute("PRAGMA foreign_keys = OFF")  # tables are copied in no helpful order
    connection.execute("ATTACH ? AS copy KEY ?", (bytes(target.absolute()), raw_key(key)))
    connection.execute("PRAGMA copy.secure_delete = ON")
    with connection:
        connection.execute("BEGIN")
        connection.execute("SELECT sqlcipher_export('copy')").fetchall()
        for mark in ("user_version", "application_id"):  # which the export leaves out
            [(value,)] = connection.execute(f"PRAGMA main.{mark}")
            connection.execute(f"PRAGMA copy.{mark} = {value}")
    connection.execute("PRAGMA copy.journal_mode = WAL").fetchall()
    connection.execute("DETACH copy")


def fold_log(path: Path, key: str) -> None:
    """Move all that the log holds into the file. Refuses if any program has the file open."""
    with closing(connect(path, key, mode="rw", timeout=1)) as connection:
        try:
            connection.executescript(
                """PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;
                PRAGMA wal_checkpoint(TRUNCATE)"""
            )
        except sqlcipher3.OperationalError as error:
            if "is locked" not in str(error):
                raise
            raise locks.InUseError(f"Another program has {path} open. Close it first.") from error


def swap_in(finished: Path, path: Path) -> None:
    """Rename a finished database to `path`, durably."""
    sync(finished)
    for ending in ("-journal", "-wal", "-shm"):  # SQLite would apply the old log to the new file
        Path(f"{path}{ending}").unlink(missing_ok=True)
    finished.replace(path)
    sync(path.parent)


def publish(finished: Path, path: Path) -> None:
    """Move a finished database to `path`, durably, unless a file is already there."""
    sync(finished)
    try:
        path.hardlink_to(finished)
    except OSError:  # memory sticks and network shares have no links
        if path.exists():
            raise
        finished.rename(path)
    sync(path.parent)


def sync(path: Path) -> None:
    """Flush a file, or the names in a folder, to the disk."""
    if os.name == "posix":  # elsewhere a folder can't be opened, and SQLite has synced the file
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

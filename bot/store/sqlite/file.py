"""The database as a file: is it ours, does the key fit, is it whole, and how it is made ready."""

from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import sqlcipher3

from bot.errors import StorageError
from bot.store.sqlite import locks, replacing
from bot.store.sqlite.connection import BUSY_SECONDS, connect, explained
from bot.store.sqlite.migrate import APPLICATION_ID, FORMAT, format_of, migrate


class State(NamedTuple):
    format: int  # 0 for an empty file
    key: str  # the one that opens it, which is empty for a plain file

    @property
    def encrypted(self) -> bool:
        return bool(self.key)


def prepare(path: Path, key: str, old_keys: Sequence[str] = ()) -> locks.Lock:
    """Leave a database of today's format at `path`, or refuse with nothing changed.

    One that is plain, or has one of the old keys, is encrypted with `key`.
    Until the lock that this returns is given up, no other process replaces or migrates it.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    replacing.sweep(path)
    if lock := _hold_if_ready(path, key, old_keys):
        return lock
    in_use = (
        "The database must be encrypted or upgraded, which can't be done while it is in use. "
        "Restart the bot first."
    )
    # The lock may be taken by a process that has just made it ready, so look again afterwards.
    with suppress(locks.InUseError), locks.exclusive(path, 1, in_use):
        _make_ready(path, key, old_keys)
    if lock := _hold_if_ready(path, key, old_keys):
        return lock
    raise locks.InUseError(in_use)


def hold(path: Path) -> locks.Lock:
    """Stop the file from being replaced or migrated. Other processes can still use it."""
    busy = "The database is being restored, encrypted or upgraded. Try again when that is done."
    return locks.shared(path, BUSY_SECONDS, busy)


def _hold_if_ready(path: Path, key: str, old_keys: Sequence[str]) -> locks.Lock | None:
    with ExitStack() as stack:
        stack.enter_context(hold(path))
        ready = path.exists() and examine(path, key, old_keys=old_keys) == (FORMAT, key)
        return stack.pop_all() if ready else None


def _make_ready(path: Path, key: str, old_keys: Sequence[str]) -> None:
    if not path.exists():
        path.touch(mode=0o600)
    with explained():
        if (opener := examine(path, key, old_keys=old_keys).key) != key:
            encrypt(path, opener, key)
        with closing(connect(path, key)) as connection:
            migrate(connection)


def leave_old_key(path: Path, key: str, old_keys: Sequence[str]) -> None:
    """Give `key` to an undamaged file that has an old one. Nobody else may have the file open."""
    if old_keys and path.exists():
        opener = None
        with suppress(sqlcipher3.DatabaseError):  # damage is reported by whoever opens it next
            opener = opening_key(path, key, old_keys)
        if opener and opener != key and is_whole(path, opener):
            encrypt(path, opener, key)


@explained()
def encrypt(path: Path, opener: str, key: str) -> None:
    """The old file stays in place until one rename, so a kill at any moment loses nothing."""
    replacing.fold_log(path, opener)
    with replacing.beside(path) as folder:
        with closing(connect(path, opener)) as old:
            replacing.export(old, folder / path.name, key)
        replacing.swap_in(folder / path.name, path)


def look_into(path: Path, key: str) -> closing[Any]:
    """A connection that leaves a database's files as it found them."""
    # A writable connection would merge an existing log, and a read-only one would leave a new log.
    return closing(
        connect(path, key, mode="ro" if Path(f"{path.resolve()}-wal").exists() else "rw")
    )


def opening_key(path: Path, key: str, old_keys: Sequence[str] = ()) -> str | None:
    """The key that opens the file, "" if the file is plain, and None if no key does."""
    for attempt in dict.fromkeys((key, "", *old_keys)):
        with look_into(path, attempt) as connection:
            try:
                format_of(connection)
            except sqlcipher3.DatabaseError as error:
                if "not a database" in str(error):
                    continue
                raise
        return attempt
    return None


def examine(path: Path, key: str, name: str = "", old_keys: Sequence[str] = ()) -> State:
    """Refuses a database that can't be used, calling it by `name` if it is a copy."""
    name = name or str(path)
    with explained():
        opener = opening_key(path, key, old_keys)
        if opener is None:
            cause = (
                f"LOREM_DATABASE_KEY does not open {name}: the key is wrong"
                if key
                else f"LOREM_DATABASE_KEY is not set, and {name} won't open: it is encrypted"
            )
            raise StorageError(
                f"{cause}, or the file is damaged or no database. Nothing was changed. "
                "Set the key that it was written with."
            )
        with look_into(path, opener) as connection:
            found = format_of(connection)
            [(application,)] = connection.execute("PRAGMA application_id")
            [(changes,)] = connection.execute("PRAGMA schema_version")
    if application != APPLICATION_ID and (found or changes):
        raise StorageError(f"{name} is another program's database. Nothing was changed.")
    if found > FORMAT:
        raise StorageError(
            f"{name} was written by a newer release of Lorem Bot, and was left untouched. "
            "Upgrade the bot."
        )
    return State(found, opener)


def is_whole(path: Path, key: str) -> bool:
    """Reads every page in use. In an encrypted file, that also checks each page's signature."""
    try:
        with look_into(path, key) as connection:
            return bool(connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)])
    except sqlcipher3.DatabaseError:
        return False


def is_encrypted(path: Path) -> bool:
    """Judged by its first bytes, which needs neither a key nor leave to write."""
    with suppress(FileNotFoundError), path.open("rb") as file:
        return file.read(16) not in (b"", b"SQLite format 3\0")
    return False

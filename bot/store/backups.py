"""Making a backup of the database, and putting one in its place."""

import time
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import sqlcipher3

from bot.errors import StorageError
from bot.store import copies
from bot.store.sqlite import file, replacing
from bot.store.sqlite.connection import connect, explained


class Restored(NamedTuple):
    reapplied: copies.Reapplied | None  # None if there was no database
    kept: Path | None = None  # the old database, if it could not be read to the end


def snapshot(path: Path, key: str, draft: Path) -> None:
    """Write a backup that a restore will accept. Writers carry on meanwhile."""
    with file.hold(path), explained():
        state = file.examine(path, key)
        with closing(connect(path, key if state.encrypted else "", mode="rw")) as connection:
            replacing.export(connection, draft, key)
    if not file.is_whole(draft, key):
        raise StorageError(f"{path} is damaged, so no backup was made. Restore an earlier one.")
    with file.prepare(draft, key), explained():
        copies.settle(draft, key)


def check(draft: Path, key: str, name: str) -> None:
    """Refuse a backup that is not ours, not whole or not for this key. Else bring it up to date."""
    damaged = StorageError(f"{name} is damaged or cut short. Nothing was changed. Try another.")
    try:
        state = file.examine(draft, key, name)
    except StorageError as error:
        raise (damaged if isinstance(error.__cause__, sqlcipher3.Error) else error) from None
    if not state.format:
        raise StorageError(f"{name} is empty. Nothing was changed. Try another.")
    if not file.is_whole(draft, key if state.encrypted else ""):
        raise damaged
    with file.prepare(draft, key), explained():
        replacing.fold_log(draft, key)


def install(draft: Path, key: str, path: Path) -> Restored:
    """Replace the database by a checked backup. Until one rename, the old one is in place."""
    restored = Restored(None)
    if path.exists():
        with explained():
            reapplied = _take_over(draft, key, path)
        restored = Restored(reapplied, None if reapplied.whole else _set_aside(path))
    replacing.swap_in(draft, path)
    return restored


def kept(path: Path) -> list[Path]:
    """The old databases that restores have set aside."""
    return sorted(path.parent.glob(f"{path.name}.replaced-*[0-9]"))


def _take_over(draft: Path, key: str, path: Path) -> copies.Reapplied:
    opener = None
    with suppress(sqlcipher3.DatabaseError):
        opener = file.opening_key(path, key)
    if opener is None:
        return copies.Reapplied(whole=False)
    reapplied = copies.reapply(draft, key, path, opener)
    try:
        replacing.fold_log(path, opener)
    except sqlcipher3.DatabaseError:
        return reapplied._replace(whole=False)
    return reapplied


def _set_aside(path: Path) -> Path:
    """What looks like damage may be a wrong key, so a database that can't be read is not lost."""
    aside = Path(f"{path}.replaced-{time.time_ns() // 10**6}")
    for ending in ("-wal", ""):
        with suppress(FileNotFoundError):
            Path(f"{aside}{ending}").hardlink_to(f"{path}{ending}")
    return aside

"""Making a backup of the database, and putting one in its place."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import sqlcipher3

from bot.errors import StorageError
from bot.snowflakes import days_ago
from bot.store import channels, erasing, messages, sources
from bot.store.sqlite import file, replacing
from bot.store.sqlite.connection import Sql, connect, explained

# What to read from the database that is being replaced, and how to add it to the backup. Either
# may be the later one, so where they disagree the stricter choice stands. The replaced database
# may be of any format, which is why columns that were renamed or added since are not named.
_CARRIED_OVER = [
    (
        "SELECT * FROM members",
        """INSERT INTO members VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET ignored_until = max(ignored_until, excluded.ignored_until),
            allows_mimic = min(allows_mimic, excluded.allows_mimic)""",
    ),
    ("SELECT *, NULL FROM tombstones", "INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?)"),
    ("SELECT id FROM deleted_places", "INSERT OR IGNORE INTO deleted_places (id) VALUES (?)"),
    (
        "SELECT days, id FROM channels WHERE days",
        "UPDATE channels SET days = min(coalesce(days, 1e9), ?) WHERE id = ?",
    ),
    (
        # If learning is off in either, max() gives NULL, which means off.
        "SELECT learning_since, id FROM channels",
        "UPDATE channels SET learning_since = max(learning_since, ?) WHERE id = ?",
    ),
]
_SINCE_FORMAT_2 = [
    (
        """SELECT id FROM channels
        WHERE learning_since IS NULL AND id NOT IN (SELECT channel_id FROM history_jobs)""",
        "DELETE FROM history_jobs WHERE channel_id = ?",
    ),
    (
        "SELECT channel_id FROM setup_channels WHERE state IN ('chosen', 'left out')",
        """UPDATE setup_channels SET state = 'chosen', with_history = 0, told = 0
        WHERE channel_id = ? AND state = 'awaiting notice'""",
    ),
]


class Reapplied(NamedTuple):
    """What a restore carried over from the database that it replaced."""

    whole: bool  # False if damage hid some or all of it
    opt_outs: int = 0
    erased: int = 0  # messages


class Restored(NamedTuple):
    reapplied: Reapplied | None  # None if there was no database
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
        asyncio.run(_settle(draft, key))


def check(draft: Path, key: str, name: str) -> None:
    """Refuse a backup that is not ours, is damaged or has another key. Migrate any other."""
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


def _take_over(draft: Path, key: str, path: Path) -> Reapplied:
    opener = None
    with suppress(sqlcipher3.DatabaseError):
        opener = file.opening_key(path, key)
    if opener is None:
        return Reapplied(whole=False)
    reapplied = asyncio.run(_reapply(draft, key, path, opener))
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


@asynccontextmanager
async def _editing(draft: Path, key: str) -> AsyncIterator[Sql]:
    sql = await Sql.open(draft, key)
    try:
        # A journal would hold the erased text, and a draft that fails is thrown away anyway.
        await sql.run("PRAGMA journal_mode = OFF")
        await sql.run("BEGIN")
        yield sql
        await sql.run("COMMIT")
        await sql.run("PRAGMA journal_mode = WAL")
    finally:
        await sql.close()


async def _settle(draft: Path, key: str) -> None:
    async with _editing(draft, key) as sql:
        await _finish_erasing(sql)


async def _reapply(draft: Path, key: str, replaced: Path, replaced_key: str) -> Reapplied:
    """Erase from a backup all that the database it replaces was told to forget."""
    whole = True

    def readable(query: str) -> Iterator[Any]:
        nonlocal whole
        try:
            with file.look_into(replaced, replaced_key) as source:
                yield from source.execute(query)
        except sqlcipher3.DatabaseError:
            whole = False

    async with _editing(draft, key) as sql:
        count = "SELECT count(*) FROM messages"
        before = await sql.value(count)
        is_newer = any(format > 1 for (format,) in readable("PRAGMA user_version"))
        for query, statement in _CARRIED_OVER + (_SINCE_FORMAT_2 if is_newer else []):
            await sql.many(statement, (row[: statement.count("?")] for row in readable(query)))
        for channel_id, *row in readable(messages.EDITED):
            await _apply_edit(sql, channel_id, messages.Row(*row))
        opt_outs = sum(bool(row[1]) for row in readable("SELECT * FROM members"))
        await _finish_erasing(sql)
        return Reapplied(whole, opt_outs, before - await sql.value(count))


async def _apply_edit(sql: Sql, channel_id: int, edit: messages.Row) -> None:
    """Older copies are erased, and those in the edit's own channel get its text."""
    for held_in, source_id, place_id in await sql.run(
        """DELETE FROM messages WHERE message_id = ? AND edited_at < ?
        RETURNING channel_id, source_id, place_id""",
        edit.message_id,
        edit.edited_at,
    ):
        if held_in == channel_id:
            await messages.append(sql, channel_id, source_id, [edit._replace(place_id=place_id)])


async def _finish_erasing(sql: Sql) -> None:
    """Erase what is half written, half erased or due for erasure."""
    for member_id, until in await erasing.half_forgotten(sql):
        while await erasing.some_by_author(sql, member_id, until=until):
            pass
    for place_id in await sql.column("SELECT id FROM deleted_places"):
        await erasing.deleted_channel(sql, place_id)
    while await erasing.some_of_deleted_places(sql):
        pass
    for channel in await channels.expiring(sql):
        while await erasing.some_expired(sql, channel.id, days_ago(channel.days)):
            pass
    await erasing.all_with_tombstones(sql)
    await sources.abandon(sql, seconds=0)
    while await sources.purge_some(sql):
        pass

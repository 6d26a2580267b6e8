"""Erasing messages. Deleting a row is enough: triggers wipe its text and tell the models."""

from bot.store import channels
from bot.store.sources import ROWS_AT_ONCE
from bot.store.sqlite.connection import Sql, listed

EVERYWHERE = 0


async def _where(sql: Sql, condition: str, *parameters: object) -> int:
    await sql.run(f"DELETE FROM messages WHERE {condition}", *parameters)
    return int(await sql.value("SELECT changes()"))


async def _some(sql: Sql, condition: str, *parameters: object) -> int:
    some = f"SELECT id FROM messages WHERE {condition} LIMIT {ROWS_AT_ONCE}"
    return await _where(sql, f"id IN ({some})", *parameters)


async def rows(sql: Sql, row_ids: list[int]) -> int:
    return len(row_ids) and await _where(
        sql, "id IN (SELECT value FROM json_each(?))", listed(row_ids)
    )


async def for_good(sql: Sql, message_ids: list[int], channel_id: int = EVERYWHERE) -> int:
    """Erase every copy of some messages, and keep them from being learned again."""
    if not message_ids:
        return 0
    await sql.run(
        "INSERT OR IGNORE INTO tombstones SELECT value, ? FROM json_each(?)",
        channel_id,
        listed(message_ids),
    )
    return await _where(
        sql,
        "message_id IN (SELECT value FROM json_each(?)) AND ? IN (0, channel_id)",
        listed(message_ids),
        channel_id,
    )


async def some_by_author(sql: Sql, author_id: int, channel_id: int) -> int:
    """Erase a member's messages, with the copies that an export holds without their author."""
    here = "AND channel_id = ?2" if channel_id else ""
    found = await sql.run(
        f"""SELECT id, message_id, CASE WHEN place_id IS NULL THEN channel_id ELSE ?2 END
        FROM messages WHERE author_id = ?1 {here} LIMIT {ROWS_AT_ONCE}""",
        author_id,
        channel_id,
    )
    # An export may lie about who wrote what, so its ids count only in the channel that has it.
    scopes: dict[int, list[int]] = {}
    for _, message_id, scope in found:
        if message_id is not None:
            scopes.setdefault(scope, []).append(message_id)
    for scope, message_ids in scopes.items():
        await for_good(sql, message_ids, scope)
    await rows(sql, [row_id for row_id, _, _ in found])
    return len(found)


async def place(sql: Sql, place_id: int) -> None:
    await sql.run("INSERT OR IGNORE INTO deleted_places (id) VALUES (?)", place_id)


async def channel(sql: Sql, channel_id: int) -> None:
    """Silence a deleted channel at once. Its own rows are wiped later, as removed sources."""
    heard = """SELECT message_id FROM messages WHERE source_id IN (
        SELECT id FROM sources WHERE channel_id = ?1 AND kind = 'messages')"""
    await sql.run(f"INSERT OR IGNORE INTO tombstones SELECT *, 0 FROM ({heard})", channel_id)
    await _where(sql, f"message_id IN ({heard}) AND +channel_id != ?1", channel_id)
    await channels.delete(sql, channel_id)


async def some_of_deleted_places(sql: Sql) -> int:
    message_ids = await sql.column(
        f"""SELECT message_id FROM deleted_places place CROSS JOIN messages ON place_id = place.id
        WHERE EXISTS (SELECT 1 FROM channels WHERE id = (
            SELECT channel_id FROM messages WHERE place_id = place.id LIMIT 1))
        LIMIT {ROWS_AT_ONCE}"""
    )
    return await for_good(sql, message_ids)


async def some_expired(sql: Sql, channel_id: int, before: int) -> int:
    return await _some(
        sql,
        """source_id IN (SELECT id FROM sources WHERE channel_id = ? AND kind = 'messages')
        AND message_id < ?""",
        channel_id,
        before,
    )


async def displace(sql: Sql, source_id: int, words: int, before: int) -> int:
    """Erase as few of the oldest messages as free `words`, or none. Returns the words freed."""
    oldest: list[tuple[int, int]] = await sql.run(
        """SELECT message_id, words FROM messages WHERE source_id = ? AND message_id < ? AND words
        ORDER BY message_id LIMIT ?""",
        source_id,
        before,
        words,
    )
    freed = 0
    for message_id, length in oldest:
        freed += length
        if freed >= words:
            await _where(sql, "source_id = ? AND message_id <= ?", source_id, message_id)
            return freed
    return 0


async def since(sql: Sql, channel_id: int, revision: int) -> list[int]:
    return await sql.column(
        "SELECT row_id FROM erasures WHERE channel_id = ? AND revision > ?", channel_id, revision
    )


async def trim(sql: Sql) -> None:
    """Drop the records that have served their purpose."""
    await sql.run("DELETE FROM deleted_places WHERE deleted_at < unixepoch('now', '-1 day')")
    await sql.many(
        "DELETE FROM erasures WHERE channel_id = ? AND revision < ?",
        await sql.run(
            "SELECT id, revision - ?1 FROM channels WHERE revision > ?1",
            2 * channels.CATCH_UP_REVISIONS,
        ),
    )


async def drop_orphaned_tombstones(sql: Sql) -> None:
    await sql.run(
        "DELETE FROM tombstones WHERE channel_id AND channel_id NOT IN (SELECT id FROM channels)"
    )

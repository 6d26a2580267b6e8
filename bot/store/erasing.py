"""The rules of erasure, for the live database and for backups alike.

Deleting a message's row is enough: triggers wipe its text, tell the models in memory, and remove
the stored indexes that hold it. A function named `some_…` does one short step, and returns zero
when nothing was left to do.
"""

from bot.records import FOREVER
from bot.store import channels
from bot.store.selections import KEPT_REVISIONS
from bot.store.sources import ROWS_AT_ONCE
from bot.store.sqlite.connection import Sql, listed

EVERYWHERE = 0


async def _delete(sql: Sql, condition: str, *parameters: object) -> int:
    """Spare copies go first. Otherwise one would count for a moment, and cost a reload."""
    spare = """+place_id IS NULL
        AND NOT EXISTS (SELECT 1 FROM usable_messages usable WHERE usable.id = messages.id)"""
    deleted = 0
    for which in (spare, "true"):
        await sql.run(f"DELETE FROM messages WHERE {condition} AND {which}", *parameters)
        deleted += await sql.value("SELECT changes()")
    return deleted


async def rows(sql: Sql, row_ids: list[int]) -> int:
    return len(row_ids) and await _delete(
        sql, "id IN (SELECT value FROM json_each(?))", listed(row_ids)
    )


async def for_good(
    sql: Sql, message_ids: list[int], channel_id: int = EVERYWHERE, server_id: int | None = None
) -> int:
    """Erase every copy of some messages, and leave tombstones so that none is learned again.

    The tombstones last as long as the given server, or else as the one that held the message.
    """
    if not message_ids:
        return 0
    await sql.run(
        """INSERT OR IGNORE INTO tombstones SELECT value, ?2, coalesce(?3, (
            SELECT server_id FROM messages CROSS JOIN channels ON channels.id = channel_id
            WHERE message_id = value AND ?2 IN (0, channel_id) ORDER BY place_id IS NULL LIMIT 1
        )) FROM json_each(?1)""",
        listed(message_ids),
        channel_id,
        server_id,
    )
    return await _delete(
        sql,
        "message_id IN (SELECT value FROM json_each(?)) AND ? IN (0, channel_id)",
        listed(message_ids),
        channel_id,
    )


async def deleted_messages(
    sql: Sql, server_id: int, channel_id: int | None, message_ids: list[int]
) -> None:
    """Apply deletions in Discord. `channel_id` is None if it is not known where they were."""
    if not await channels.may_store(sql, server_id, channel_id):
        # Nothing is learned there, so only messages that came with an export need a tombstone.
        message_ids = await sql.column(
            "SELECT message_id FROM messages WHERE message_id IN (SELECT value FROM json_each(?))",
            listed(message_ids),
        )
    await for_good(sql, message_ids, server_id=server_id)


async def deleted_place(sql: Sql, server_id: int, place_id: int) -> None:
    """Apply the deletion of a channel or thread. `some_of_deleted_places` must follow."""
    if await channels.may_store(sql, server_id):
        await sql.run("INSERT OR IGNORE INTO deleted_places (id) VALUES (?)", place_id)
    await deleted_channel(sql, place_id)


async def deleted_channel(sql: Sql, channel_id: int) -> None:
    """Take it out of use at once, with its private threads. Its sources are wiped later."""
    for each in await channels.with_threads(sql, channel_id):
        await _channel(sql, each.id)


async def _channel(sql: Sql, channel_id: int) -> None:
    learned = """SELECT message_id FROM messages WHERE source_id IN (
        SELECT id FROM sources WHERE channel_id = ?1 AND kind = 'messages')"""
    await sql.run(
        f"""INSERT OR IGNORE INTO tombstones
        SELECT *, 0, (SELECT server_id FROM channels WHERE id = ?1) FROM ({learned})""",
        channel_id,
    )
    await _delete(sql, f"message_id IN ({learned}) AND +channel_id != ?1", channel_id)
    await channels.delete(sql, channel_id)


async def removed_servers(sql: Sql, before: float) -> None:
    """Erase all that is stored about the servers that removed the bot before this time."""
    for server_id in await sql.column(
        "DELETE FROM servers WHERE removed_at < ? RETURNING id", before
    ):
        await sql.run(
            """DELETE FROM tombstones
            WHERE server_id = ?1 OR channel_id IN (SELECT id FROM channels WHERE server_id = ?1)""",
            server_id,
        )
        for each in await channels.of_server(sql, server_id):
            await channels.delete(sql, each.id)


async def some_by_author(
    sql: Sql, author_id: int, channel_id: int = EVERYWHERE, until: int = FOREVER
) -> int:
    """Erase a member's messages, with the copies that an export holds without their author."""
    here = "AND channel_id = ?2" if channel_id else ""
    # An export may lie about who wrote what, so its ids count only in the channel that has it.
    found = await sql.run(
        f"""SELECT id, message_id, iif(place_id IS NULL, channel_id, ?2) FROM messages
        WHERE author_id = ?1 {here} AND coalesce(message_id, 0) <= ?3 LIMIT {ROWS_AT_ONCE}""",
        author_id,
        channel_id,
        until,
    )
    by_channel: dict[int, list[int]] = {}
    for _, message_id, where in found:
        if message_id is not None:
            by_channel.setdefault(where, []).append(message_id)
    for where, message_ids in by_channel.items():
        await for_good(sql, message_ids, where)
    await rows(sql, [row_id for row_id, _, _ in found])
    return len(found)


async def half_forgotten(sql: Sql) -> list[tuple[int, int]]:
    """Members whose erasure a kill or a restore left unfinished, each with `ignored_until`."""
    return await sql.run(
        """SELECT id, ignored_until FROM members WHERE ignored_until AND EXISTS (
            SELECT 1 FROM messages
            WHERE author_id = members.id AND coalesce(message_id, 0) <= ignored_until)"""
    )


async def some_of_deleted_places(sql: Sql) -> int:
    """Erase the messages of deleted threads. Those of a deleted channel go with its sources."""
    message_ids = await sql.column(
        f"""SELECT message_id FROM deleted_places place CROSS JOIN messages ON place_id = place.id
        WHERE EXISTS (SELECT 1 FROM channels WHERE id = (
            SELECT channel_id FROM messages WHERE place_id = place.id LIMIT 1))
        LIMIT {ROWS_AT_ONCE}"""
    )
    return await for_good(sql, message_ids)


async def all_with_tombstones(sql: Sql) -> None:
    """Erase the messages that have a tombstone, as those of a restored backup may."""
    await _delete(
        sql,
        """id IN (SELECT m.id FROM tombstones t CROSS JOIN messages m USING (message_id)
            WHERE t.channel_id IN (0, m.channel_id))""",
    )


async def some_expired(sql: Sql, channel_id: int, before: int) -> int:
    return await _delete(
        sql,
        f"""id IN (SELECT id FROM messages WHERE message_id < ? AND source_id IN (
            SELECT id FROM sources WHERE channel_id = ? AND kind = 'messages')
        LIMIT {ROWS_AT_ONCE})""",
        before,
        channel_id,
    )


async def displace(sql: Sql, source_id: int, words: int, before: int) -> int:
    """Erase as few of the oldest messages as free `words`, or none. Returns the words freed.

    The channel's imported copies of them go too, or those would only take their place.
    """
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
            copies = """SELECT copy.id FROM messages learned
                CROSS JOIN messages copy INDEXED BY messages_by_id USING (message_id, channel_id)
                WHERE learned.source_id = ? AND message_id <= ?"""
            await _delete(sql, f"id IN ({copies})", source_id, message_id)
            return freed
    return 0


async def trim(sql: Sql) -> None:
    """Drop the records that have served their purpose."""
    await sql.run("DELETE FROM deleted_places WHERE deleted_at < unixepoch('now', '-1 day')")
    await sql.many(
        "DELETE FROM erasures WHERE channel_id = ? AND revision < ?",
        # The margin is for a model that is catching up just now.
        await sql.run(
            "SELECT id, revision - ?1 FROM channels WHERE revision > ?1", 2 * KEPT_REVISIONS
        ),
    )

"""Stored models that hold messages. Triggers remove one as soon as any of its text is erased."""

from typing import NamedTuple

from bot.store import sources
from bot.store.sqlite.connection import Sql, listed

NO_CHANNEL = 0  # such an index may span many channels, so it is a source of none
MOST_FOR_A_CHANNEL = 8  # one for each audience that may hear it


class MessageIndex(NamedTuple):
    source_id: int
    last_row: int
    oldest: int


async def find(sql: Sql, channel_id: int, digest: str) -> MessageIndex | None:
    rows = await sql.run(
        """SELECT source_id, last_row, oldest
        FROM indexed_channels i CROSS JOIN sources ON sources.id = source_id
        WHERE i.channel_id = ? AND state = 'live' AND digest = ?""",
        channel_id,
        digest,
    )
    return MessageIndex(*rows[0]) if rows else None


async def first_since(sql: Sql, row_ids: list[int], message_id: int) -> int | None:
    """The first of these rows that was learned from a message after the given one."""
    row_id: int | None = await sql.value(
        """SELECT min(id) FROM messages
        WHERE id IN (SELECT value FROM json_each(?)) AND +message_id > ? AND +place_id NOT NULL""",
        listed(row_ids),
        message_id,
    )
    return row_id


async def begin(sql: Sql, name: str, channel_ids: list[int], last_row: int, oldest: int) -> int:
    """From here on an erasure removes the index, even while it is still being written."""
    source_id = await sources.begin(sql, NO_CHANNEL, "index", name)
    await sql.run(
        "INSERT INTO indexed_channels SELECT ?, value, ?, ? FROM json_each(?)",
        source_id,
        last_row,
        oldest,
        listed(channel_ids),
    )
    return source_id


async def publish(sql: Sql, source_id: int, digest: str) -> None:
    """It replaces the indexes of the same name, and the oldest where a channel is in too many."""
    await sources.publish(sql, source_id, digest)
    outdated = await sql.column(
        """SELECT DISTINCT id FROM (
            SELECT id, name, rank() OVER (PARTITION BY i.channel_id ORDER BY id DESC) AS age
            FROM indexed_channels i CROSS JOIN sources ON id = source_id AND state = 'live'
            WHERE i.channel_id IN (SELECT channel_id FROM indexed_channels WHERE source_id = ?1))
        WHERE id != ?1 AND (age > ?2 OR name = (SELECT name FROM sources WHERE id = ?1))""",
        source_id,
        MOST_FOR_A_CHANNEL,
    )
    await sources.remove(sql, outdated)

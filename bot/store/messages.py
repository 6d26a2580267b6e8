"""Adding and reading the passages that carry Discord's ids."""

import json
from typing import NamedTuple

from bot.store import slots
from bot.store.sqlite import bulk
from bot.store.sqlite.connection import Sql, listed

PAGE = 10_000


class Row(NamedTuple):
    body: bytes  # one cleaned passage, with its end mark
    message_id: int | None
    author_id: int | None
    words: int
    place_id: int | None = None
    edited_at: float = 0


class Copy(NamedTuple):
    """Where one message is held."""

    id: int
    channel_id: int
    source_id: int
    message_id: int
    place_id: int | None
    edited_at: float
    words: int


class Lot(NamedTuple):
    """Rows on their way into one source."""

    channel_id: int
    source_id: int
    rows: list[Row]


class Bars(NamedTuple):
    """The erasures and opt-outs that bear on some rows."""

    tombstones: set[tuple[int | None, int]]
    deleted_places: set[int]
    deaf_until: dict[int | None, int]

    def admit(self, channel_id: int, row: Row) -> bool:
        return (
            (row.message_id, 0) not in self.tombstones
            and (row.message_id, channel_id) not in self.tombstones
            and row.place_id not in self.deleted_places
            and (row.message_id or 0) > self.deaf_until.get(row.author_id, -1)
        )


async def bars(sql: Sql, rows: list[Row]) -> Bars:
    tombstones = await bulk.select(
        sql,
        "message_id, channel_id",
        "FROM tombstones WHERE message_id IN (SELECT value FROM json_each(?))",
        listed(row.message_id for row in rows),
    )
    deleted_places = await sql.column(
        "SELECT id FROM deleted_places WHERE id IN (SELECT value FROM json_each(?))",
        listed({row.place_id for row in rows}),
    )
    deaf_until = await bulk.select(
        sql,
        "id, deaf_until",
        "FROM members WHERE deaf_until AND id IN (SELECT value FROM json_each(?))",
        listed({row.author_id for row in rows}),
    )
    return Bars(set(map(tuple, tombstones)), set(deleted_places), dict(deaf_until))


async def admissible(sql: Sql, channel_id: int, rows: list[Row]) -> list[Row]:
    """The rows that nobody has erased or opted out of."""
    barred = await bars(sql, rows)
    return [row for row in rows if barred.admit(channel_id, row)]


async def append(sql: Sql, channel_id: int, source_id: int, rows: list[Row]) -> None:
    await append_lots(sql, [Lot(channel_id, source_id, rows)])


async def append_lots(sql: Sql, lots: list[Lot]) -> None:
    """At most one lot for each channel."""
    flat = [(lot, row) for lot in lots for row in lot.rows]
    if not flat:
        return
    slot_ids = await slots.fill(sql, [row.body for _, row in flat])
    columns = ("channel_id", "source_id", "slot_id", *Row._fields[1:])
    await sql.run(
        f"INSERT INTO messages ({', '.join(columns)}) SELECT * FROM {bulk.rows_of(*columns)}",
        listed(
            (lot.channel_id, lot.source_id, slot_id, *row[1:])
            for slot_id, (lot, row) in zip(slot_ids, flat, strict=True)
        ),
    )
    growth = bulk.rows_of("channel", "source", "passages", "gained")
    figures = listed(
        (lot.channel_id, lot.source_id, len(lot.rows), sum(row.words for row in lot.rows))
        for lot in lots
    )
    await sql.run(
        f"UPDATE sources SET words = words + gained FROM {growth} WHERE id = source", figures
    )
    await sql.run(
        f"""UPDATE channels
        SET unmeasured_words = unmeasured_words + gained, revision = revision + passages
        FROM {growth}
        WHERE id = channel AND (SELECT state FROM sources WHERE id = source) = 'live'""",
        figures,
    )
    # A heard message silences the imported copies of it.
    await sql.run(
        f"""INSERT OR IGNORE INTO erasures
        SELECT channel_id, (SELECT revision FROM channels WHERE id = channel_id), id
        FROM {bulk.rows_of("channel", "message")} CROSS JOIN messages INDEXED BY messages_by_id
        WHERE message_id = message AND channel_id = channel AND place_id IS NULL""",
        listed((lot.channel_id, row.message_id) for lot, row in flat if row.place_id),
    )


async def copies(sql: Sql, message_ids: list[int]) -> list[Copy]:
    rows = await bulk.select(
        sql,
        "m.id, m.channel_id, source_id, message_id, place_id, edited_at, m.words",
        """FROM messages m CROSS JOIN sources ON sources.id = source_id AND state != 'removed'
        WHERE message_id IN (SELECT value FROM json_each(?))""",
        listed(message_ids),
    )
    return [Copy(*row) for row in sorted(rows)]


async def page(
    sql: Sql, channel_id: int, author_id: int | None, after: int
) -> tuple[bytes, list[int]]:
    """The next audible passages as one block, and their rows. SQLite joins them, off the GIL.

    With an author, only what that member was heard to say: a file can be forged.
    """
    whose = "?3 IS NULL" if author_id is None else "author_id = ?3 AND place_id NOT NULL"
    [(block, row_ids)] = await sql.run(
        f"""SELECT CAST(group_concat(body, '') AS BLOB), json_group_array(id) FROM (
            SELECT id, body FROM audible_messages
            WHERE channel_id = ?1 AND id > ?2 AND {whose} ORDER BY id LIMIT {PAGE})""",
        channel_id,
        after,
        author_id,
    )
    return block or b"", json.loads(row_ids)


async def origin(sql: Sql, row_id: int) -> tuple[int, int | None, int | None] | None:
    """A row's source, and the place and message if it was heard."""
    rows = await sql.run(
        "SELECT source_id, place_id, message_id FROM messages WHERE id = ?", row_id
    )
    return rows[0] if rows else None


async def duplicates(sql: Sql, source_id: int) -> tuple[int, int]:
    """How many of a source's messages, and words, its channel already had."""
    [(count, words)] = await sql.run(
        """SELECT count(*), total(words) FROM messages m WHERE source_id = ?
        AND NOT EXISTS (SELECT 1 FROM audible_messages WHERE id = m.id)""",
        source_id,
    )
    return count, int(words)


async def newest(sql: Sql, place_id: int, before: int) -> int | None:
    message_id: int | None = await sql.value(
        "SELECT max(message_id) FROM messages WHERE place_id = ? AND message_id < ?",
        place_id,
        before,
    )
    return message_id


async def has_newer(sql: Sql, source_id: int, message_id: int | None) -> bool:
    return bool(
        await sql.value(
            "SELECT 1 FROM messages WHERE source_id = ? AND message_id > ? LIMIT 1",
            source_id,
            message_id,
        )
    )


async def between(sql: Sql, place_id: int, first: int, last: int) -> list[int]:
    return await sql.column(
        "SELECT message_id FROM messages WHERE place_id = ? AND message_id BETWEEN ? AND ?",
        place_id,
        first,
        last,
    )


async def places(sql: Sql, channel_id: int, latest: int = -1) -> dict[int, int]:
    """Where a channel's latest messages were heard, each place with the oldest of them."""
    return dict(
        await sql.run(
            """SELECT place_id, min(message_id) FROM (
                SELECT place_id, message_id FROM messages WHERE source_id = (
                    SELECT id FROM sources
                    WHERE channel_id = ? AND kind = 'messages' AND state = 'live')
                ORDER BY message_id DESC LIMIT ?)
            GROUP BY place_id""",
            channel_id,
            latest,
        )
    )

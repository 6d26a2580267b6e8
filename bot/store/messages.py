"""Adding and reading the passages that carry Discord's ids."""

import json
from collections import Counter
from typing import NamedTuple

from bot.snowflakes import DAY_SECONDS, seconds_of
from bot.store.sqlite import json_rows
from bot.store.sqlite.connection import Sql, listed

# Each edited message's channel, and its `Row`, in a database of any format. An imported message
# that nobody has edited since carries the time of its import.
EDITED = """SELECT m.channel_id, body, message_id, author_id, m.words, place_id, edited_at
    FROM messages m CROSS JOIN sources ON sources.id = source_id AND state = 'live'
    CROSS JOIN slots ON slots.id = slot_id
    WHERE edited_at > iif(place_id IS NULL, written_at + 1, 0)"""


class Row(NamedTuple):
    body: bytes  # one cleaned passage, with its end mark
    message_id: int | None
    author_id: int | None
    words: int
    place_id: int | None = None
    edited_at: float = 0

    @property
    def author_day(self) -> tuple[int | None, int]:
        """Who wrote it, and the value of its column `day`."""
        written = max(seconds_of(self.message_id or 0), self.edited_at)
        return self.author_id, int(written // DAY_SECONDS)


class Copy(NamedTuple):
    """One of the rows that hold a message. It can be both learned and imported."""

    id: int
    channel_id: int
    source_id: int
    message_id: int
    place_id: int | None
    edited_at: float
    words: int


class Addition(NamedTuple):
    """New rows for one source."""

    channel_id: int
    source_id: int
    rows: list[Row]


class Exclusions(NamedTuple):
    """The erasures and opt-outs that could keep some rows from being stored."""

    tombstones: set[tuple[int | None, int]]
    deleted_places: set[int]
    ignored_until: dict[int | None, int]  # by author

    def allow(self, channel_id: int, row: Row) -> bool:
        return (
            (row.message_id, 0) not in self.tombstones
            and (row.message_id, channel_id) not in self.tombstones
            and row.place_id not in self.deleted_places
            and (row.message_id or 0) > self.ignored_until.get(row.author_id, -1)
        )


async def exclusions(sql: Sql, rows: list[Row]) -> Exclusions:
    tombstones = await json_rows.select(
        sql,
        "message_id, channel_id",
        "FROM tombstones WHERE message_id IN (SELECT value FROM json_each(?))",
        listed(row.message_id for row in rows),
    )
    deleted_places = await sql.column(
        "SELECT id FROM deleted_places WHERE id IN (SELECT value FROM json_each(?))",
        listed({row.place_id for row in rows}),
    )
    ignored_until = await json_rows.select(
        sql,
        "id, ignored_until",
        "FROM members WHERE ignored_until AND id IN (SELECT value FROM json_each(?))",
        listed({row.author_id for row in rows}),
    )
    return Exclusions(set(map(tuple, tombstones)), set(deleted_places), dict(ignored_until))


async def admissible(sql: Sql, channel_id: int, rows: list[Row]) -> list[Row]:
    """The imported rows that nobody has erased or opted out of.

    An export may be older than an edit, so an edited message takes the text that the channel holds.
    If only another channel holds it, it is left out unless the text is the same: an export can
    claim any id.
    """
    excluded = await exclusions(sql, rows)
    found = await sql.run(
        f"{EDITED} AND message_id IN (SELECT value FROM json_each(?))",
        listed(row.message_id for row in rows),
    )
    edits = [(held_in, Row(*row)) for held_in, *row in found]
    bodies = {edit.message_id: edit.body for _, edit in edits}
    own = {edit.message_id: edit for held_in, edit in edits if held_in == channel_id}
    return [
        row._replace(body=edit.body, words=edit.words) if edit else row
        for row in rows
        if excluded.allow(channel_id, row)
        and ((edit := own.get(row.message_id)) or bodies.get(row.message_id, row.body) == row.body)
    ]


async def words_by_author_day(sql: Sql, rows: list[Row]) -> dict[tuple[int | None, int], int]:
    """How many words are held from the authors of these rows, on the same days."""
    found = await json_rows.select(
        sql,
        """author, date, (SELECT coalesce(sum(words), 0) FROM messages
            WHERE author_id = author AND day = date AND place_id NOT NULL)""",
        f"FROM {json_rows.table('author', 'date')}",
        listed({row.author_day for row in rows}),
    )
    return {(author_id, day): words for author_id, day, words in found}


async def append(sql: Sql, channel_id: int, source_id: int, rows: list[Row]) -> None:
    await append_all(sql, [Addition(channel_id, source_id, rows)])


async def append_all(sql: Sql, additions: list[Addition]) -> None:
    """A channel may have only one of the additions."""
    flat = [(to, row) for to in additions for row in to.rows]
    if not flat:
        return
    slot_ids = await _fill_slots(sql, [row.body for _, row in flat])
    columns = ("channel_id", "source_id", "slot_id", *Row._fields[1:])
    await sql.run(
        f"INSERT INTO messages ({', '.join(columns)}) SELECT * FROM {json_rows.table(*columns)}",
        listed(
            (to.channel_id, to.source_id, slot_id, *row[1:])
            for slot_id, (to, row) in zip(slot_ids, flat, strict=True)
        ),
    )
    growth = json_rows.table("channel", "source", "passages", "gained")
    figures = listed(
        (to.channel_id, to.source_id, len(to.rows), sum(row.words for row in to.rows))
        for to in additions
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
    # A learned message takes the place of its imported copies, so models must drop those.
    await sql.run(
        f"""INSERT OR IGNORE INTO erasures
        SELECT channel_id, (SELECT revision FROM channels WHERE id = channel_id), id
        FROM {json_rows.table("channel", "message")} CROSS JOIN messages INDEXED BY messages_by_id
        WHERE message_id = message AND channel_id = channel AND place_id IS NULL""",
        listed((to.channel_id, row.message_id) for to, row in flat if row.place_id),
    )


async def _fill_slots(sql: Sql, bodies: list[bytes]) -> list[int]:
    """Store each body in a free slot of its size, or else in a new one. Returns the slots.

    A slot never moves within the file, so zeroing it leaves no copy of its text.
    """
    free = await _take_free_slots(sql, Counter(map(len, bodies)))
    last = await sql.value("SELECT coalesce(max(id), 0) FROM slots")
    placed, start = [], 1
    for size in map(len, bodies):
        reusable = free.get(size)
        placed.append((reusable.pop() if reusable else (last := last + 1), start, size))
        start += size
    await sql.run(
        f"""INSERT INTO slots
        SELECT id, substr(?2, start, size) FROM {json_rows.table("id", "start", "size")} WHERE true
        ON CONFLICT DO UPDATE SET body = excluded.body""",
        listed(placed),
        b"".join(bodies),
    )
    return [slot_id for slot_id, _, _ in placed]


async def _take_free_slots(sql: Sql, wanted: Counter[int]) -> dict[int, list[int]]:
    found = await json_rows.select(
        sql,
        """value, (SELECT group_concat(id) FROM (
            SELECT id FROM free_slots WHERE size = value LIMIT ?2))""",
        "FROM json_each(?1)",
        listed(wanted),
        max(wanted.values(), default=0),
    )
    taken = {size: json.loads(f"[{ids}]")[: wanted[size]] for size, ids in found if ids}
    if taken:
        await sql.run(
            f"DELETE FROM free_slots WHERE (size, id) IN {json_rows.table('size', 'id')}",
            listed((size, slot_id) for size, ids in taken.items() for slot_id in ids),
        )
    return taken


async def copies(sql: Sql, message_ids: list[int]) -> list[Copy]:
    rows = await json_rows.select(
        sql,
        "m.id, m.channel_id, source_id, message_id, place_id, edited_at, m.words",
        """FROM messages m CROSS JOIN sources ON sources.id = source_id AND state != 'removed'
        WHERE message_id IN (SELECT value FROM json_each(?))""",
        listed(message_ids),
    )
    return [Copy(*row) for row in sorted(rows)]


async def count(sql: Sql, source_ids: list[int]) -> int:
    query = "SELECT count(*) FROM messages WHERE source_id IN (SELECT value FROM json_each(?))"
    return int(await sql.value(query, listed(source_ids)))


async def origin(sql: Sql, row_id: int) -> tuple[int, int | None, int | None] | None:
    """A row's source, and the place and message if it was learned in Discord."""
    rows = await sql.run(
        "SELECT source_id, place_id, message_id FROM messages WHERE id = ?", row_id
    )
    return rows[0] if rows else None


async def duplicates(sql: Sql, source_id: int) -> tuple[int, int]:
    """How many of a source's messages, and words, its channel already had."""
    [(count, words)] = await sql.run(
        """SELECT count(*), total(words) FROM messages m WHERE source_id = ?
        AND NOT EXISTS (SELECT 1 FROM usable_messages WHERE id = m.id)""",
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
    """Where a channel's latest messages were written, each place with the oldest of them."""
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

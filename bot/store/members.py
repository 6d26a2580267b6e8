"""Members: their choices, and what is stored about them."""

from typing import NamedTuple

from bot.records import FOREVER, Holding, Member
from bot.store.sqlite.connection import Sql

# A removed source's messages count as erased, though purging them takes a while.
_NOT_REMOVED = "(SELECT state FROM sources WHERE id = source_id) != 'removed'"


class Stored(NamedTuple):
    row_id: int
    server_id: int | None
    channel_id: int
    message_id: int | None
    imported: bool
    body: bytes


async def get(sql: Sql, member_id: int) -> Member:
    rows = await sql.run("SELECT ignored_until, allows_mimic FROM members WHERE id = ?", member_id)
    return Member(*rows[0]) if rows else Member()


async def put(sql: Sql, member_id: int, member: Member) -> None:
    await sql.run("INSERT OR REPLACE INTO members VALUES (?, ?, ?)", member_id, *member)


async def opt_out(sql: Sql, member_id: int) -> None:
    await put(sql, member_id, Member(FOREVER))


async def resume(sql: Sql, member_id: int, now: int) -> None:
    await sql.run("UPDATE members SET ignored_until = ? WHERE id = ?", now, member_id)


async def holdings(sql: Sql, member_id: int) -> list[Holding]:
    rows = await sql.run(
        f"""SELECT server_id, channel_id, count(*), sum(words)
        FROM messages LEFT JOIN channels ON channels.id = channel_id
        WHERE author_id = ? AND {_NOT_REMOVED}
        GROUP BY channel_id ORDER BY sum(words) DESC""",
        member_id,
    )
    return [Holding(*row) for row in rows]


async def stored(sql: Sql, member_id: int, channel_id: int, after: int) -> list[Stored]:
    """The next page of a member's messages in one channel."""
    rows = await sql.run(
        f"""SELECT m.id, server_id, coalesce(place_id, channel_id), message_id,
            place_id IS NULL, body
        FROM messages m JOIN slots ON slots.id = slot_id
        LEFT JOIN channels ON channels.id = channel_id
        WHERE author_id = ? AND channel_id = ? AND m.id > ? AND {_NOT_REMOVED}
        ORDER BY m.id LIMIT 1000""",
        member_id,
        channel_id,
        after,
    )
    return [Stored(*row) for row in rows]

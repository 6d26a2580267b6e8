"""Channels: the settings of each model, and the numbers that tell whether a copy is current."""

from typing import NamedTuple

from bot.records import Address, Channel
from bot.store import history_jobs
from bot.store.sqlite import json_rows
from bot.store.sqlite.connection import Sql, listed

_COLUMNS = Channel._fields[: Channel._fields.index("has_files")]
_HAS = "EXISTS (SELECT 1 FROM sources WHERE channel_id = c.id AND state = 'live' AND kind = '{}')"
_SELECT = f"""
    SELECT {", ".join(f"c.{column}" for column in _COLUMNS)},
        {_HAS.format("file")}, {_HAS.format("messages")},
        coalesce(s.blocklist_stamp, 0), s.removed_at
    FROM channels c LEFT JOIN servers s ON s.id = c.server_id
"""


class LearningState(NamedTuple):
    """What decides whether a channel takes a message."""

    channel_id: int
    server_id: int | None
    learning_since: int | None
    history_started: int | None  # if its history is being read
    days: int | None
    paused_by: str | None
    distinct_words: int
    spare_words: int
    source_id: int | None  # of the learned messages, once there were any
    words: int


async def _where(sql: Sql, condition: str, *parameters: object) -> list[Channel]:
    return [Channel(*row) for row in await sql.run(f"{_SELECT} WHERE {condition}", *parameters)]


async def find(sql: Sql, channel_id: int) -> Channel | None:
    return next(iter(await _where(sql, "c.id = ?", channel_id)), None)


async def get(sql: Sql, address: Address) -> Channel:
    """A channel that has no row yet is untrained, and still bound by its server's blocked words."""
    if channel := await find(sql, address.channel_id):
        return channel
    rows = await sql.run(
        "SELECT blocklist_stamp, removed_at FROM servers WHERE id = ?", address.server_id
    )
    stamp, removed = rows[0] if rows else (0, None)
    return Channel(*address, blocklist_stamp=stamp, server_removed_at=removed)


async def learning(sql: Sql, channel_ids: set[int]) -> dict[int, int]:
    """Those that learn from new messages, each with its server."""
    return dict(
        await json_rows.select(
            sql,
            "id, server_id",
            """FROM channels
            WHERE id IN (SELECT value FROM json_each(?)) AND learning_since NOT NULL""",
            listed(channel_ids),
        )
    )


async def learning_states(sql: Sql, channel_ids: set[int]) -> list[LearningState]:
    rows = await json_rows.select(
        sql,
        """c.id, server_id, learning_since, started, days, paused_by, distinct_words, spare_words,
        (SELECT id FROM sources WHERE channel_id = c.id AND state = 'live' AND kind = 'messages'),
        (SELECT coalesce(sum(words), 0) FROM sources WHERE channel_id = c.id AND state = 'live')""",
        """FROM channels c LEFT JOIN history_jobs ON history_jobs.channel_id = c.id
        WHERE c.id IN (SELECT value FROM json_each(?))""",
        listed(channel_ids),
    )
    return [LearningState(*row) for row in rows]


async def of_server(sql: Sql, server_id: int) -> list[Channel]:
    return await _where(sql, "c.server_id = ?", server_id)


async def with_threads(sql: Sql, channel_id: int) -> list[Channel]:
    return await _where(sql, "c.id = ?1 OR c.parent_id = ?1", channel_id)


async def expiring(sql: Sql) -> list[Channel]:
    return await _where(sql, "c.days NOT NULL")


async def paused(sql: Sql) -> list[Channel]:
    return await _where(sql, "c.paused_by NOT NULL")


async def chiming(sql: Sql) -> list[int]:
    """The channels where the bot sometimes speaks unasked."""
    return await sql.column("SELECT id FROM channels WHERE chatter_chance")


async def maybe_over(sql: Sql, distinct_words: int) -> list[Channel]:
    """Channels with messages that would be at the limit if every unmeasured word were new."""
    found = await _where(
        sql, "c.unmeasured_words AND c.distinct_words + c.unmeasured_words >= ?", distinct_words
    )
    return [channel for channel in found if channel.has_messages]


async def add(sql: Sql, address: Address) -> None:
    await sql.run(
        """INSERT INTO channels (id, server_id, parent_id) VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET server_id = excluded.server_id, parent_id = excluded.parent_id
        WHERE server_id IS NULL AND excluded.server_id NOT NULL""",
        *address,
    )


async def adopt(sql: Sql, server_id: int, channel_ids: list[int]) -> None:
    """Give their server to the channels that the command line trained."""
    await sql.run(
        """UPDATE channels SET server_id = ?
        WHERE server_id IS NULL AND id IN (SELECT value FROM json_each(?))""",
        server_id,
        listed(channel_ids),
    )


async def update(sql: Sql, channel_id: int, **values: object) -> None:
    assignments = ", ".join(f"{column} = ?" for column in values)
    await sql.run(f"UPDATE channels SET {assignments} WHERE id = ?", *values.values(), channel_id)


async def start_learning(sql: Sql, channel_id: int, now: int) -> None:
    await sql.run(
        """UPDATE channels SET learning_since = ?2, synced_until = ?2
        WHERE id = ?1 AND learning_since IS NULL""",
        channel_id,
        now,
    )


async def stop_learning(sql: Sql, channel_id: int) -> None:
    await update(sql, channel_id, learning_since=None, paused_by=None)
    await history_jobs.end(sql, channel_id)


async def restamp(sql: Sql, channel_id: int) -> None:
    """Make every process load this channel's model afresh."""
    await sql.run("UPDATE channels SET stamp = random() WHERE id = ?", channel_id)


async def may_store(sql: Sql, server_id: int, channel_id: int | None = None) -> bool:
    """Whether a channel, or any of the server's, holds messages or may be about to."""
    return bool(
        await sql.value(
            f"""SELECT 1 FROM channels WHERE {"id" if channel_id else "server_id"} = ?
            AND (learning_since NOT NULL
                OR EXISTS (SELECT 1 FROM history_jobs WHERE channel_id = channels.id)
                OR EXISTS (SELECT 1 FROM messages WHERE channel_id = channels.id))""",
            channel_id or server_id,
        )
    )


async def mark_synced(sql: Sql, newest: dict[int, int]) -> None:
    """Note for each channel a message up to which none was missed."""
    await sql.run(
        f"""UPDATE channels SET synced_until = message FROM {json_rows.table("channel", "message")}
        WHERE id = channel AND synced_until < message AND learning_since NOT NULL""",
        listed(newest.items()),
    )


async def measured(sql: Sql, channel: Channel, distinct_words: int) -> None:
    await sql.run(
        """UPDATE channels SET distinct_words = ?, unmeasured_words = unmeasured_words - ?
        WHERE id = ?""",
        distinct_words,
        channel.unmeasured_words,
        channel.id,
    )


async def gained_file(sql: Sql, channel_id: int, words: int) -> None:
    await sql.run(
        """UPDATE channels SET unmeasured_words = unmeasured_words + ?,
            revision = revision + 1, last_file = revision + 1
        WHERE id = ?""",
        words,
        channel_id,
    )


async def delete(sql: Sql, channel_id: int) -> None:
    await sql.run("UPDATE sources SET state = 'removed' WHERE channel_id = ?", channel_id)
    await sql.run("DELETE FROM channels WHERE id = ?", channel_id)

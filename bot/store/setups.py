"""What `/setup` has chosen and begun in each server, so that it goes on after a restart."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from bot.records import HistoryJob
from bot.store.sqlite.connection import Sql, listed

type State = Literal["left out", "chosen", "awaiting notice", "started"]

_OF_SERVER = "channel_id IN (SELECT id FROM channels WHERE server_id = ?)"


class Setup(NamedTuple):
    server_id: int
    history: bool
    chiming: bool
    started: int
    report_place_id: int
    report_message_id: int | None
    state: Literal["running", "stopping", "done"]


class SetupChannel(NamedTuple):
    channel_id: int
    state: State
    with_history: bool = False
    told: bool = False
    run: int | None = None
    seen: int = 0
    problem: str | None = None


async def find(sql: Sql, server_id: int) -> Setup | None:
    rows = await sql.run("SELECT * FROM setups WHERE server_id = ?", server_id)
    return Setup(*rows[0]) if rows else None


async def put(sql: Sql, setup: Setup) -> None:
    await sql.run("INSERT OR REPLACE INTO setups VALUES (?, ?, ?, ?, ?, ?, ?)", *setup)


async def channel(sql: Sql, channel_id: int) -> SetupChannel | None:
    rows = await sql.run("SELECT * FROM setup_channels WHERE channel_id = ?", channel_id)
    return SetupChannel(*rows[0]) if rows else None


async def channels_of(sql: Sql, server_id: int) -> list[SetupChannel]:
    rows = await sql.run(f"SELECT * FROM setup_channels WHERE {_OF_SERVER}", server_id)
    return [SetupChannel(*row) for row in rows]


async def put_channels(sql: Sql, server_id: int, rows: Iterable[SetupChannel]) -> None:
    rows = list(rows)
    await sql.run(
        "INSERT OR IGNORE INTO channels (id, server_id) SELECT value, ? FROM json_each(?)",
        server_id,
        listed(row.channel_id for row in rows),
    )
    await sql.many("INSERT OR REPLACE INTO setup_channels VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


async def await_notices(
    sql: Sql, server_id: int, channel_ids: list[int], with_history: bool, moment: int
) -> None:
    told = {
        row.channel_id
        for row in await channels_of(sql, server_id)
        if row.told and row.state != "chosen"
    }
    rows = [
        SetupChannel(id, "awaiting notice", with_history, id in told, moment) for id in channel_ids
    ]
    await put_channels(sql, server_id, rows)


async def stop_leaving_out(sql: Sql, channel_id: int) -> None:
    await sql.run(
        "DELETE FROM setup_channels WHERE channel_id = ? AND state = 'left out'", channel_id
    )


async def record_history(sql: Sql, job: HistoryJob, problem: str | None) -> None:
    """A history that was cut short by a problem is offered again by the next `/setup`."""
    await sql.run(
        """UPDATE setup_channels SET seen = ?2, problem = ?3, with_history = ?3 IS NULL
        WHERE channel_id = ?1 AND state = 'started' AND run < ?4""",
        job.channel_id,
        job.seen,
        problem,
        job.started,
    )


async def started_channels(sql: Sql, server_id: int) -> list[int]:
    return await sql.column(
        """SELECT id FROM channels JOIN setup_channels ON channel_id = id
        WHERE server_id = ? AND learning_since NOT NULL AND told""",
        server_id,
    )


async def set_chiming(sql: Sql, channel_ids: list[int], chance: float) -> None:
    """Turning it on keeps a chance that a channel already has."""
    await sql.run(
        """UPDATE channels SET chatter_chance = ?1
        WHERE id IN (SELECT value FROM json_each(?2)) AND (?1 = 0 OR chatter_chance = 0)""",
        chance,
        listed(channel_ids),
    )


async def stop(sql: Sql, server_id: int) -> None:
    """Stop learning and chiming in anywhere in a server, and remember the chosen channels."""
    await sql.run(
        f"""UPDATE setup_channels SET with_history = 0, told = 0, state = CASE
            WHEN state = 'started' AND (SELECT learning_since IS NULL FROM channels
                WHERE id = channel_id) THEN 'left out' ELSE 'chosen' END
        WHERE state != 'left out' AND {_OF_SERVER}""",
        server_id,
    )
    await sql.run(f"DELETE FROM history_jobs WHERE {_OF_SERVER}", server_id)
    await sql.run(
        """UPDATE channels SET learning_since = NULL, paused_by = NULL, chatter_chance = 0
        WHERE server_id = ?""",
        server_id,
    )
    await sql.run(
        """UPDATE setups SET chiming = 0, state = iif(state = 'done', 'done', 'stopping')
        WHERE server_id = ?""",
        server_id,
    )

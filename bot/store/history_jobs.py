"""History reads under way, saved after every page so that they go on after a restart."""

from bot.records import HistoryJob
from bot.store.sqlite.connection import Sql


async def find(sql: Sql, channel_id: int) -> HistoryJob | None:
    rows = await sql.run("SELECT * FROM history_jobs WHERE channel_id = ?", channel_id)
    return HistoryJob(*rows[0]) if rows else None


async def of_server(sql: Sql, server_id: int) -> list[int]:
    """The channels that are being read."""
    return await sql.column(
        "SELECT id FROM history_jobs JOIN channels ON id = channel_id WHERE server_id = ?",
        server_id,
    )


async def set_report(sql: Sql, reading: HistoryJob) -> None:
    await sql.run(
        "UPDATE history_jobs SET report_message_id = ? WHERE channel_id = ? AND started = ?",
        reading.report_message_id,
        reading.channel_id,
        reading.started,
    )


async def begin(sql: Sql, reading: HistoryJob) -> bool:
    """False if the channel is already being read."""
    return bool(
        await sql.run(
            "INSERT OR IGNORE INTO history_jobs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING 1",
            *reading,
        )
    )


async def save(sql: Sql, reading: HistoryJob) -> bool:
    """False if the reading was ended meanwhile."""
    return bool(
        await sql.run(
            """UPDATE history_jobs SET most = ?3, seen = ?4, learned = ?5, place_id = ?6,
                before = ?7, report_place_id = ?8, report_message_id = ?9
            WHERE channel_id = ?1 AND started = ?2 RETURNING 1""",
            *reading,
        )
    )


async def end(sql: Sql, channel_id: int, started: int | None = None) -> bool:
    return bool(
        await sql.run(
            """DELETE FROM history_jobs WHERE channel_id = ? AND started = coalesce(?, started)
            RETURNING 1""",
            channel_id,
            started,
        )
    )

"""History reads under way, saved after every page so that they go on after a restart."""

from bot.records import HistoryJob
from bot.store.sqlite.connection import Sql


async def find(sql: Sql, channel_id: int) -> HistoryJob | None:
    rows = await sql.run("SELECT * FROM history_jobs WHERE channel_id = ?", channel_id)
    return HistoryJob(*rows[0]) if rows else None


async def of_server(sql: Sql, server_id: int) -> list[HistoryJob]:
    rows = await sql.run(
        "SELECT job.* FROM history_jobs job JOIN channels ON id = channel_id WHERE server_id = ?",
        server_id,
    )
    return [HistoryJob(*row) for row in rows]


async def begin(
    sql: Sql, channel_id: int, moment: int, most: int | None = None, report_place_id: int = 0
) -> None:
    """Does nothing if the channel has a job. The jobs of a setup have no place to report in."""
    await sql.run(
        "INSERT OR IGNORE INTO history_jobs VALUES (?1, ?2, ?3, 0, 0, ?1, ?2, ?4, NULL)",
        channel_id,
        moment,
        most,
        report_place_id,
    )


async def save(sql: Sql, job: HistoryJob) -> bool:
    """False if the job was ended meanwhile."""
    return bool(
        await sql.run(
            """UPDATE history_jobs SET most = ?3, seen = ?4, learned = ?5, place_id = ?6,
                before = ?7, report_place_id = ?8, report_message_id = ?9
            WHERE channel_id = ?1 AND started = ?2 RETURNING 1""",
            *job,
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


async def add_ending(sql: Sql, server_id: int, job: HistoryJob, text: str) -> None:
    await sql.run(
        "INSERT OR IGNORE INTO history_endings SELECT ?, ?, id, ? FROM servers WHERE id = ?",
        job.report_message_id,
        job.report_place_id,
        text,
        server_id,
    )


async def endings(sql: Sql, server_id: int) -> list[tuple[int, int, str]]:
    """The place, the message and its text, for each last report that has yet to be sent."""
    return await sql.run(
        "SELECT place_id, message_id, text FROM history_endings WHERE server_id = ?", server_id
    )


async def delete_ending(sql: Sql, message_id: int) -> None:
    await sql.run("DELETE FROM history_endings WHERE message_id = ?", message_id)

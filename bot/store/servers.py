"""Servers: whether the bot is still there, and the words it must not say."""

from bot.snowflakes import days_ago
from bot.store.sqlite.connection import Sql, listed


async def heard_from(sql: Sql, server_id: int, application_id: int | None = None) -> None:
    """Note that a server uses the bot. With `application_id`, that bot is a member there."""
    if application_id:
        # Skip the messages that were sent while the bot was not a member.
        await sql.run(
            """UPDATE channels SET learning_since = max(learning_since, ?2)
            WHERE server_id = ?1 AND learning_since NOT NULL
                AND (SELECT application_id IS NULL FROM servers WHERE id = ?1)""",
            server_id,
            days_ago(0),
        )
    await sql.run(
        """INSERT INTO servers (id, application_id) VALUES (?1, ?2)
        ON CONFLICT DO UPDATE SET removed_at = NULL, application_id = coalesce(?2, application_id)
        WHERE removed_at NOT NULL OR application_id IS NOT coalesce(?2, application_id)""",
        server_id,
        application_id,
    )


async def joined_by(sql: Sql, application_id: int) -> list[int]:
    return await sql.column("SELECT id FROM servers WHERE application_id = ?", application_id)


async def mark_removed(sql: Sql, server_id: int, now: float) -> None:
    await sql.run(
        "UPDATE servers SET removed_at = ?, application_id = NULL WHERE id = ?", now, server_id
    )
    await sql.run(
        "UPDATE channels SET readable = 0, stamp = random() WHERE server_id = ?", server_id
    )


async def blocked_words(sql: Sql, server_id: int | None) -> list[str]:
    return await sql.column("SELECT word FROM blocked_words WHERE server_id = ?", server_id)


async def block(sql: Sql, server_id: int, words: list[str]) -> None:
    await heard_from(sql, server_id)
    await sql.many(
        "INSERT OR IGNORE INTO blocked_words VALUES (?, ?)", [(server_id, word) for word in words]
    )
    await _restamp(sql, server_id)


async def unblock(sql: Sql, server_id: int, words: list[str]) -> int:
    gone = await sql.run(
        """DELETE FROM blocked_words
        WHERE server_id = ? AND word IN (SELECT value FROM json_each(?)) RETURNING 1""",
        server_id,
        listed(words),
    )
    if gone:
        await _restamp(sql, server_id)
    return len(gone)


async def _restamp(sql: Sql, server_id: int) -> None:
    await sql.run("UPDATE servers SET blocklist_stamp = random() WHERE id = ?", server_id)

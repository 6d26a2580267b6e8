"""How much a channel, a server and the database hold."""

import shutil
from pathlib import Path

from bot.errors import StorageError
from bot.limits import Usage
from bot.records import Channel
from bot.settings import MB
from bot.store.sqlite import json_rows
from bot.store.sqlite.connection import DISK_FULL, Sql, listed

RESERVE = 32 * MB  # disk space kept free, since erasing needs room for the write-ahead log


async def of(sql: Sql, channel: Channel, database_limit: int) -> Usage:
    return Usage(
        await channel_words(sql, channel.id),
        (await words_by_server(sql, {channel.server_id}))[channel.server_id],
        await database_over(sql, database_limit),
    )


async def channel_words(sql: Sql, channel_id: int) -> int:
    return int(
        await sql.value(
            "SELECT total(words) FROM sources WHERE channel_id = ? AND state = 'live'", channel_id
        )
    )


async def words_by_server(sql: Sql, server_ids: set[int | None]) -> dict[int | None, int]:
    return dict(
        await json_rows.select(
            sql,
            """value, (SELECT coalesce(sum(words), 0) FROM channels
                CROSS JOIN sources ON channel_id = channels.id
                WHERE server_id = value AND state = 'live')""",
            "FROM json_each(?)",
            listed(server_ids),
        )
    )


async def database_over(sql: Sql, limit: int) -> bool:
    """Free pages and free slots do not count, since new text fills them first."""
    used: int = await sql.value(
        """SELECT (page_count - freelist_count) * page_size
        FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
    )
    return used > limit and used - await sql.value("SELECT total(size) FROM free_slots") > limit


async def check_room(sql: Sql, folder: Path) -> None:
    """Stop a large write short of the disk's end, where not even undoing it would work."""
    free = shutil.disk_usage(folder).free
    if free >= RESERVE:
        return
    reusable = await sql.value(
        "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"
    )
    if free + min(reusable, RESERVE // 2) < RESERVE:
        raise StorageError(DISK_FULL)

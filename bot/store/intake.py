"""What decides whether a channel takes a message. One query answers for any number of channels."""

from typing import NamedTuple

from bot.store.sqlite import bulk
from bot.store.sqlite.connection import Sql, listed


class Intake(NamedTuple):
    channel_id: int
    server_id: int | None
    learning_since: int | None
    reading_since: int | None  # when the history read that is under way began
    days: int | None
    paused_by: str | None
    distinct_words: int
    spare_words: int
    source_id: int | None  # of the heard messages, once there were any
    words: int


async def of(sql: Sql, channel_ids: set[int]) -> list[Intake]:
    rows = await bulk.select(
        sql,
        """c.id, server_id, learning_since, started, days, paused_by, distinct_words, spare_words,
        (SELECT id FROM sources WHERE channel_id = c.id AND state = 'live' AND kind = 'messages'),
        (SELECT coalesce(sum(words), 0) FROM sources WHERE channel_id = c.id AND state = 'live')""",
        """FROM channels c LEFT JOIN readings ON readings.channel_id = c.id
        WHERE c.id IN (SELECT value FROM json_each(?))""",
        listed(channel_ids),
    )
    return [Intake(*row) for row in rows]


async def server_words(sql: Sql, server_ids: set[int | None]) -> dict[int | None, int]:
    return dict(
        await bulk.select(
            sql,
            """value, (SELECT coalesce(sum(words), 0) FROM channels
                CROSS JOIN sources ON channel_id = channels.id
                WHERE server_id = value AND state = 'live')""",
            "FROM json_each(?)",
            listed(server_ids),
        )
    )

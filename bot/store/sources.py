"""Sources and their blocks: written while pending, published at once, purged when removed."""

from bot.errors import LoremError
from bot.records import Kind, Source
from bot.store import channels, history_jobs, usage
from bot.store.sqlite.connection import Sql, listed

ABANDONED_SECONDS = 3600  # a pending source that is silent for this long has lost its writer
BLOCKS_AT_ONCE = 4
ROWS_AT_ONCE = 2000


async def live(sql: Sql, channel_id: int) -> list[Source]:
    rows = await sql.run(
        """SELECT id, kind, name, digest, words,
            EXISTS (SELECT 1 FROM blocks WHERE source_id = sources.id)
        FROM sources WHERE channel_id = ? AND state = 'live' ORDER BY id""",
        channel_id,
    )
    return [Source(*row) for row in rows]


def indexed_files(found: list[Source]) -> list[int]:
    """The sources that a stored index is made of."""
    return [source.id for source in found if source.kind == "file" and source.has_blocks]


async def begin(sql: Sql, channel_id: int, kind: Kind, name: str = "") -> int:
    source_id: int = await sql.value(
        """INSERT INTO sources (channel_id, kind, state, name)
        VALUES (?, ?, 'pending', ?) RETURNING id""",
        channel_id,
        kind,
        name,
    )
    return source_id


async def messages_source(sql: Sql, channel_id: int) -> int:
    """The source that holds what was heard in a channel, made on first use."""
    source_id: int = await sql.value(
        "SELECT id FROM sources WHERE channel_id = ? AND kind = 'messages' AND state = 'live'",
        channel_id,
    ) or await sql.value(
        """INSERT INTO sources (channel_id, kind, state)
        VALUES (?, 'messages', 'live') RETURNING id""",
        channel_id,
    )
    return source_id


async def touch(sql: Sql, source_id: int, words: int = 0) -> None:
    """Show that a pending source is still being written, and count words that it gained."""
    if not await sql.run(
        """UPDATE sources SET written_at = unixepoch(), words = words + ?
        WHERE id = ? AND state = 'pending' RETURNING 1""",
        words,
        source_id,
    ):
        raise LoremError("The channel was cleared while the file was being read. Train it again.")


async def add_block(sql: Sql, source_id: int, data: bytes | memoryview, words: int = 0) -> None:
    await touch(sql, source_id, words)
    await sql.run("INSERT INTO blocks (source_id, data) VALUES (?, ?)", source_id, data)


async def publish(sql: Sql, source_id: int, digest: str) -> None:
    await touch(sql, source_id)
    await sql.run("UPDATE sources SET state = 'live', digest = ? WHERE id = ?", digest, source_id)


async def remove(sql: Sql, source_ids: list[int]) -> None:
    await sql.run(
        "UPDATE sources SET state = 'removed' WHERE id IN (SELECT value FROM json_each(?))",
        listed(source_ids),
    )


async def discard(sql: Sql, source_ids: list[int]) -> None:
    """Remove those that are still pending: a commit can succeed after its task was cancelled."""
    await sql.run(
        """UPDATE sources SET state = 'removed'
        WHERE state = 'pending' AND id IN (SELECT value FROM json_each(?))""",
        listed(source_ids),
    )


async def withdraw(sql: Sql, channel_id: int, gone: list[Source]) -> None:
    """Take live sources out of a model, with any stored index that holds their text."""
    for source in gone:
        if source.kind == "messages":  # neither a history read nor catching up may bring them back
            await history_jobs.end(sql, channel_id)
            await sql.run(
                """UPDATE channels SET learning_since = max(learning_since,
                    (SELECT coalesce(max(message_id), 0) FROM messages WHERE source_id = ?))
                WHERE id = ?""",
                source.id,
                channel_id,
            )
    stale = any(source.has_blocks for source in gone)
    indexes = [each for each in await live(sql, channel_id) if stale and each.kind == "index"]
    await remove(sql, [source.id for source in gone + indexes])
    words = await usage.channel_words(sql, channel_id)
    await channels.update(sql, channel_id, paused_by=None, distinct_words=0, unmeasured_words=words)
    await channels.restamp(sql, channel_id)


async def block_sizes(sql: Sql, source_id: int) -> list[tuple[int, int]]:
    return await sql.run(
        "SELECT id, length(data) FROM blocks WHERE source_id = ? ORDER BY id", source_id
    )


async def block(sql: Sql, block_id: int) -> bytes:
    """Empty if the source was purged meanwhile, which also changed the channel's stamp."""
    return await sql.value("SELECT data FROM blocks WHERE id = ?", block_id) or b""


async def abandon(sql: Sql) -> None:
    await sql.run(
        """UPDATE sources SET state = 'removed'
        WHERE state != 'live' AND state = 'pending' AND written_at < unixepoch() - ?""",
        ABANDONED_SECONDS,
    )


async def purge_some(sql: Sql) -> int:
    """Wipe a few megabytes of a removed source. Zero when none is left."""
    source_id = await sql.value(
        "SELECT id FROM sources WHERE state != 'live' AND state = 'removed' LIMIT 1"
    )
    if source_id is None:
        return 0
    for table, count in (("blocks", BLOCKS_AT_ONCE), ("messages", ROWS_AT_ONCE)):
        some = f"SELECT id FROM {table} WHERE source_id = ? LIMIT {count}"
        await sql.run(f"DELETE FROM {table} WHERE id IN ({some})", source_id)
        if await sql.value("SELECT changes()") == count:
            return 1
    await sql.run("DELETE FROM sources WHERE id = ?", source_id)
    return 1

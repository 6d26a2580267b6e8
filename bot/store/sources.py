"""Sources and their blocks: written while pending, published at once, purged when removed."""

from pathlib import Path

from bot.errors import LoremError
from bot.records import FOREVER, Kind, Source
from bot.store import channels, history_jobs, usage
from bot.store.sqlite import file
from bot.store.sqlite.connection import Sql, explained, listed

ABANDONED_SECONDS = 3600  # a pending source that is silent for this long has lost its writer
BLOCKS_AT_ONCE = 4
ROWS_AT_ONCE = 2000
SLOTS_AT_ONCE = 50_000
# An index of this name is removed with any live file, even while it is still being written.
OF_LIVE_FILES = "of live files"

# The first condition lets SQLite use the index `unsettled_sources`.
_REMOVED = "sources WHERE state != 'live' AND state = 'removed'"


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


def unencrypted_exports(path: Path) -> list[tuple[int, int, str]]:
    """The channel, source and name of each Discord export in a plain database of any format."""
    with explained(), file.look_into(path, "") as connection:
        return list(
            connection.execute(
                """SELECT channel_id, id, name FROM sources WHERE kind = 'file' AND state = 'live'
                AND EXISTS (SELECT 1 FROM messages WHERE source_id = sources.id) ORDER BY id"""
            )
        )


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
    """The source that holds a channel's learned messages, made on first use."""
    source_id: int = await sql.value(
        "SELECT id FROM sources WHERE channel_id = ? AND kind = 'messages' AND state = 'live'",
        channel_id,
    ) or await sql.value(
        """INSERT INTO sources (channel_id, kind, state)
        VALUES (?, 'messages', 'live') RETURNING id""",
        channel_id,
    )
    return source_id


async def is_pending(sql: Sql, source_id: int) -> bool:
    return bool(await sql.value("SELECT state = 'pending' FROM sources WHERE id = ?", source_id))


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
    """Remove those that are still pending. A cancelled task may have published some already."""
    await sql.run(
        """UPDATE sources SET state = 'removed'
        WHERE state = 'pending' AND id IN (SELECT value FROM json_each(?))""",
        listed(source_ids),
    )


async def withdraw(sql: Sql, channel_id: int, gone: list[Source]) -> None:
    """Take live sources out of a model, with any stored index that holds their text."""
    for source in gone:
        if source.kind == "messages":
            # Neither a history read nor catching up may bring the messages back.
            await history_jobs.end(sql, channel_id)
            await sql.run(
                """UPDATE channels SET learning_since = max(learning_since,
                    (SELECT coalesce(max(message_id), 0) FROM messages WHERE source_id = ?))
                WHERE id = ?""",
                source.id,
                channel_id,
            )
    await remove(sql, [source.id for source in gone])
    if any(source.has_blocks for source in gone):
        await sql.run(
            """UPDATE sources SET state = 'removed'
            WHERE channel_id = ? AND kind = 'index' AND (state = 'live' OR name = ?)""",
            channel_id,
            OF_LIVE_FILES,
        )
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


async def abandon(sql: Sql, seconds: int = ABANDONED_SECONDS) -> None:
    """Remove the pending sources that have not been written to for so long."""
    await sql.run(
        """UPDATE sources SET state = 'removed'
        WHERE state != 'live' AND state = 'pending'
            AND (written_at < unixepoch() - ?1 OR ?1 = 0)""",
        seconds,
    )


async def wipe_some(sql: Sql, only_of: int = 0) -> int:
    """Wipe a few megabytes of removed sources, or of those with one channel's text. Zero when done.

    Deleting a row takes several times as long as wiping its text, so the rows of a large source
    are left for `purge_some`.
    """
    found = await sql.run(
        f"""SELECT id, channel_id, wiped_until FROM {_REMOVED} AND wiped_until < ?1 AND (
            ?2 IN (0, channel_id)
            OR id IN (SELECT source_id FROM indexed_channels WHERE channel_id = ?2))
        LIMIT 1""",
        FOREVER,
        only_of,
    )
    if not found:
        return 0
    [(source_id, channel_id, after)] = found
    if await _delete_some(sql, "blocks", source_id, BLOCKS_AT_ONCE):
        return 1
    if not after and not await _delete_some(sql, "messages", source_id, ROWS_AT_ONCE):
        await sql.run("DELETE FROM sources WHERE id = ?", source_id)
        return 1
    rest = "messages INDEXED BY messages_by_channel WHERE channel_id = ? AND id > ?"
    last = await sql.value(
        f"SELECT id FROM {rest} ORDER BY id LIMIT 1 OFFSET {SLOTS_AT_ONCE}", channel_id, after
    )
    await sql.run(
        f"""UPDATE slots SET body = zeroblob(length(body))
        WHERE id IN (SELECT slot_id FROM {rest} AND id <= ? AND source_id = ?)""",
        channel_id,
        after,
        last or FOREVER,
        source_id,
    )
    await sql.run("UPDATE sources SET wiped_until = ? WHERE id = ?", last or FOREVER, source_id)
    return 1


async def purge_some(sql: Sql) -> int:
    """Wipe or delete a little more of the removed sources. Zero when nothing of them is left."""
    if await wipe_some(sql):
        return 1
    source_id = await sql.value(f"SELECT id FROM {_REMOVED} LIMIT 1")
    if source_id is None:
        return 0
    if not await _delete_some(sql, "messages", source_id, ROWS_AT_ONCE):
        await sql.run("DELETE FROM sources WHERE id = ?", source_id)
    return 1


async def _delete_some(sql: Sql, table: str, source_id: int, count: int) -> bool:
    """Whether more of the source's rows may be left."""
    some = f"SELECT id FROM {table} WHERE source_id = ? LIMIT {count}"
    await sql.run(f"DELETE FROM {table} WHERE id IN ({some})", source_id)
    return bool(await sql.value("SELECT changes()") == count)

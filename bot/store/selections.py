"""Reading the messages that a model is made of, from one channel or from many."""

import json
from array import array
from collections.abc import Sequence
from typing import NamedTuple

from bot.records import Channel
from bot.store.sqlite import json_rows
from bot.store.sqlite.connection import Sql, listed

PAGE = 10_000
KEPT_REVISIONS = 20_000  # how far back `erasures` is sure to reach

type Block = tuple[bytes, int | Sequence[int]]  # passages, and the key of all or of each

_CHOSEN = "(SELECT value FROM json_each(?1))"
_LEARNED = f"""(SELECT id FROM sources
    WHERE channel_id IN {_CHOSEN} AND kind = 'messages' AND state = 'live')"""


class Selection(NamedTuple):
    """Which text a model is made of. Equal selections share one model."""

    learned_in: tuple[int, ...]  # channels, in ascending order
    files_of: int = 0
    imports_of: int = 0  # the channel whose imported messages count. It is one of `learned_in`
    author_id: int | None = None

    @classmethod
    def of_channel(cls, channel_id: int) -> Selection:
        return cls((channel_id,), channel_id, channel_id)

    @property
    def channel_ids(self) -> list[int]:
        return sorted({*self.learned_in, self.files_of} - {0})


class Version(NamedTuple):
    """How far one channel's text has come. The fields are those of `Channel`."""

    id: int
    stamp: int
    revision: int
    last_erasure: int
    last_file: int

    @classmethod
    def of(cls, channel: Channel) -> Version:
        return cls(*(getattr(channel, name) for name in cls._fields))


async def versions(sql: Sql, selection: Selection) -> list[Version]:
    rows = await json_rows.select(
        sql,
        ", ".join(["value", *(f"coalesce({name}, 0)" for name in Version._fields[1:])]),
        "FROM json_each(?) LEFT JOIN channels ON channels.id = value",
        listed(selection.channel_ids),
    )
    return sorted(map(Version._make, rows))


async def learners(sql: Sql, server_id: int | None) -> list[Version]:
    """A server's channels that learn or have learned, without its private threads."""
    rows = await json_rows.select(
        sql,
        ", ".join(Version._fields),
        """FROM channels WHERE server_id = ? AND parent_id IS NULL
        AND (learning_since NOT NULL OR EXISTS (SELECT 1 FROM sources
            WHERE channel_id = channels.id AND kind = 'messages' AND state = 'live'))""",
        server_id,
    )
    return list(map(Version._make, rows))


async def words(sql: Sql, selection: Selection) -> tuple[int, int]:
    """How many words were learned in Discord, and how many are in the files."""
    learned = f"FROM sources WHERE id IN {_LEARNED}"
    [(in_messages, in_files)] = await sql.run(
        f"""SELECT (SELECT total(words) {_rows(selection) if selection.author_id else learned}),
            total(words) FROM sources WHERE channel_id = ?3 AND kind = 'file' AND state = 'live'""",
        listed(selection.learned_in),
        selection.author_id,
        selection.files_of,
    )
    return int(in_messages), int(in_files)


async def has_messages(sql: Sql, selection: Selection) -> bool:
    query = f"SELECT 1 {_rows(selection)} LIMIT 1"
    return bool(await sql.value(query, listed(selection.learned_in), selection.author_id))


async def oldest_within(sql: Sql, selection: Selection, words: int) -> int:
    """The lowest message id from which on the channels have learned at most so many words."""
    too_old, fits = 0, 2**63 - 1
    while fits - too_old > 1:
        middle = (too_old + fits) // 2
        between = await sql.value(
            f"""SELECT total(words) FROM messages
            WHERE source_id IN {_LEARNED} AND message_id >= ?2 AND message_id < ?3""",
            listed(selection.learned_in),
            middle,
            fits,
        )
        if between <= words:
            fits, words = middle, words - between
        else:
            too_old = middle
    return fits


async def blocks(
    sql: Sql, selection: Selection, oldest: int, after: int
) -> tuple[list[Block], int]:
    """The messages after a row, as blocks with their rows, and the last row that was looked at.

    Learned messages with an id below `oldest` are left out.
    """
    found: list[Block] = []
    last = await sql.value("SELECT coalesce(max(id), 0) FROM messages")
    # SQLite sorts all of a span's rows to return the first page, so the span follows the pages.
    span = PAGE
    while after < last:
        until = min(after + span, last)
        [(block, row_ids)] = await sql.run(
            f"""SELECT CAST(group_concat(body, '') AS BLOB), json_group_array(id) FROM (
                SELECT id, body FROM usable_messages
                WHERE id IN (SELECT id {_rows(selection)} AND id > ?3 AND id <= ?4)
                    AND iif(place_id IS NULL, +channel_id = ?5, +message_id >= ?6)
                ORDER BY id LIMIT {PAGE})""",
            listed(selection.learned_in),
            selection.author_id,
            after,
            until,
            selection.imports_of,
            oldest,
        )
        if rows := array("q", json.loads(row_ids)):
            found.append((block, rows))
        after, span = (rows[-1], rows[-1] - after) if len(rows) == PAGE else (until, 2 * span)
    return found, after


async def count_after(sql: Sql, selection: Selection, row_id: int) -> int:
    """At least as many as `blocks` would find."""
    query = f"SELECT count(*) {_rows(selection)} AND id > ?3"
    return int(await sql.value(query, listed(selection.learned_in), selection.author_id, row_id))


async def erased(sql: Sql, old: list[Version], new: list[Version], last_row: int) -> list[int]:
    """The rows up to `last_row` that models must drop, going from one version to another."""
    changed = [(a.id, a.revision) for a, b in zip(old, new, strict=True) if a.revision < b.revision]
    if not changed:
        return []
    rows = await sql.value(
        f"""SELECT json_group_array(row_id)
        FROM {json_rows.table("channel", "seen")} CROSS JOIN erasures
        WHERE channel_id = channel AND revision > seen AND row_id <= ?2""",
        listed(changed),
        last_row,
    )
    return list(json.loads(rows))


def can_catch_up(selection: Selection, old: list[Version], new: list[Version]) -> bool:
    """Whether `erased` and `blocks` tell all that has changed between two versions."""
    return all(
        a.stamp == b.stamp
        and b.revision - a.revision <= KEPT_REVISIONS
        and (a.id != selection.files_of or a.last_file >= b.last_file)
        for a, b in zip(old, new, strict=True)
    )


def _rows(selection: Selection) -> str:
    if selection.author_id is None:
        index, whose = "messages_by_channel", "?2 IS NULL"
    else:
        index, whose = "messages_by_author", "author_id = ?2"
    return f"FROM messages INDEXED BY {index} WHERE channel_id IN {_CHOSEN} AND {whose}"

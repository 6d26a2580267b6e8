"""Erasing in a copy of the database that nobody else has open: a backup, or one being restored."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import sqlcipher3

from bot.store.sqlite import file
from bot.store.sqlite.connection import connect

# What to read from the database being replaced, and how to add it to the copy. Either may be the
# later one, so where they disagree the stricter choice stands.
_REFUSALS = {
    "SELECT id, deaf_until, allows_mimic FROM members": """
        INSERT INTO members (id, deaf_until, allows_mimic) VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET deaf_until = max(deaf_until, excluded.deaf_until),
            allows_mimic = min(allows_mimic, excluded.allows_mimic)""",
    "SELECT message_id, channel_id FROM tombstones": """
        INSERT OR IGNORE INTO tombstones (message_id, channel_id) VALUES (?, ?)""",
    "SELECT id FROM deleted_places": "INSERT OR IGNORE INTO deleted_places (id) VALUES (?)",
    # max() is NULL, which is "off", if either is.
    "SELECT learning_since, id FROM channels": """
        UPDATE channels SET learning_since = max(learning_since, ?) WHERE id = ?""",
}

_UNFINISHED = "SELECT id FROM sources WHERE state != 'live'"
_REFUSED = """
    FROM members CROSS JOIN messages ON author_id = members.id
    WHERE deaf_until AND coalesce(message_id, 0) <= deaf_until"""
_ERASE = (
    # An export may lie about who wrote what, so its ids count only in the channel that has it.
    f"""INSERT OR IGNORE INTO tombstones (message_id, channel_id)
        SELECT message_id, iif(place_id IS NULL, channel_id, 0) {_REFUSED}
        AND message_id NOT NULL""",
    """INSERT OR IGNORE INTO tombstones (message_id, channel_id)
        SELECT message_id, 0 FROM deleted_places d CROSS JOIN messages ON place_id = d.id""",
    f"DELETE FROM messages WHERE id IN (SELECT messages.id {_REFUSED})",
    """DELETE FROM messages WHERE id IN (
        SELECT m.id FROM tombstones t CROSS JOIN messages m USING (message_id)
        WHERE t.channel_id IN (0, m.channel_id))""",
    f"DELETE FROM blocks WHERE source_id IN ({_UNFINISHED})",
    f"DELETE FROM messages WHERE source_id IN ({_UNFINISHED})",
    f"DELETE FROM sources WHERE id IN ({_UNFINISHED})",
)


class Reapplied(NamedTuple):
    whole: bool  # if not, damage hid some or all
    opt_outs: int = 0
    erased: int = 0  # messages


@contextmanager
def _editing(copy: Path, key: str) -> Iterator[Any]:
    with closing(connect(copy, key)) as connection:
        # A journal would hold the erased text, and a copy that fails is thrown away.
        connection.execute("PRAGMA journal_mode = OFF").fetchall()
        connection.execute("BEGIN")
        yield connection
        connection.execute("COMMIT")
        connection.execute("PRAGMA journal_mode = WAL").fetchall()


def settle(copy: Path, key: str) -> None:
    """Erase what was half written or half erased at the moment when the copy was made."""
    with _editing(copy, key) as connection:
        _erase(connection)


def reapply(copy: Path, key: str, replaced: Path, replaced_key: str) -> Reapplied:
    """Make a copy honour all that the database it replaces was told to forget."""
    whole = True

    def readable(query: str) -> Iterator[Any]:
        nonlocal whole
        try:
            with file.look_into(replaced, replaced_key) as source:
                yield from source.execute(query)
        except sqlcipher3.DatabaseError:
            whole = False

    with _editing(copy, key) as connection:
        for query, statement in _REFUSALS.items():
            connection.executemany(statement, readable(query))
        opt_outs = sum(1 for _ in readable("SELECT 1 FROM members WHERE deaf_until"))
        return Reapplied(whole, opt_outs, _erase(connection))


def _erase(connection: Any) -> int:
    [(before,)] = connection.execute("SELECT count(*) FROM messages")
    for statement in _ERASE:
        connection.execute(statement)
    [(after,)] = connection.execute("SELECT count(*) FROM messages")
    return int(before - after)

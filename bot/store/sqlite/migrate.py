"""Numbered migrations. `migrations/N_*.sql` takes a database from format N - 1 to N."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sqlcipher3

MIGRATIONS = sorted((Path(__file__).parents[1] / "migrations").glob("*.sql"))
FORMAT = len(MIGRATIONS)
APPLICATION_ID = int.from_bytes(b"Lorm")  # in the header, to tell our files from any other


def format_of(connection: Any) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: Any) -> None:
    """Apply what is missing in one transaction, so that a kill leaves the old format whole."""
    connection.execute("PRAGMA journal_mode = WAL")
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for script in MIGRATIONS[format_of(connection) :]:
            for statement in _statements(script):
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {FORMAT}")
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")


def _statements(script: Path) -> Iterator[str]:
    # executescript() would commit first, and with that give up the lock.
    statement = ""
    for line in script.read_text("utf-8").splitlines(keepends=True):
        statement += line
        if sqlcipher3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement  # a last one without its semicolon must not be skipped

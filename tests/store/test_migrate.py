from contextlib import closing

import pytest
import sqlcipher3

from bot.errors import StorageError
from bot.store.sqlite import file, migrate
from bot.store.sqlite.connection import connect

KEY = "5e" * 32
OPTED_OUT = "INSERT INTO members (id, ignored_until) VALUES (7, 9)"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "lorem.db"


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Become a release that has one more migration."""

    def add(script):
        (tmp_path / "next.sql").write_text(script)
        monkeypatch.setattr(migrate, "MIGRATIONS", [*migrate.MIGRATIONS, tmp_path / "next.sql"])
        for module in (migrate, file):
            monkeypatch.setattr(module, "FORMAT", len(migrate.MIGRATIONS))

    return add


def run(path, statement, key=KEY):
    with file.prepare(path, key), closing(connect(path, key)) as connection:
        return connection.execute(statement).fetchall()


def test_migrations_are_numbered_without_a_gap():
    numbers = [int(script.name.split("_")[0]) for script in migrate.MIGRATIONS]
    assert numbers and numbers == list(range(1, migrate.FORMAT + 1))


@pytest.mark.parametrize("key", [KEY, ""])
def test_an_empty_database_gets_every_statement_of_every_migration(path, key):
    schema = "SELECT name, sql FROM sqlite_schema"
    with closing(sqlcipher3.connect(":memory:")) as plain:
        for script in migrate.MIGRATIONS:
            plain.executescript(script.read_text("utf-8"))
        assert run(path, schema, key) == plain.execute(schema).fetchall()
    assert file.examine(path, key) == (migrate.FORMAT, key)
    assert run(path, "PRAGMA journal_mode", key) == [("wal",)]


def test_an_older_database_keeps_its_rows_and_is_not_changed_under_a_running_bot(path, release):
    run(path, OPTED_OUT)
    with file.prepare(path, KEY):
        release("ALTER TABLE members ADD mood;\nUPDATE members SET mood = 'calm; quiet'")
        with pytest.raises(StorageError, match="Restart the bot"):
            file.prepare(path, KEY)
    assert run(path, "SELECT id, mood FROM members") == [(7, "calm; quiet")]


def test_a_failing_migration_leaves_the_old_format_whole(path, release):
    run(path, OPTED_OUT)
    before = path.read_bytes()
    release("DELETE FROM members;\nDROP TABLE tombstones;\nINSERT INTO nowhere VALUES (1);\n")
    with pytest.raises(sqlcipher3.OperationalError, match="nowhere"):
        file.prepare(path, KEY)
    assert path.read_bytes() == before and not path.with_name("lorem.db-wal").exists()

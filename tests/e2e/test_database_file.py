"""Starting on a database that is newer, foreign, locked with another key, or still plain."""

import asyncio
import stat
from contextlib import closing

import pytest

from bot.store.sqlite.connection import connect
from bot.store.sqlite.migrate import FORMAT
from tests.e2e.operating import (
    OTHER_KEY,
    database,
    files,
    key,
    passages,
    refused,
    rows,
    services,
    shell,
    teach,
    write_and_die,
)
from tests.services.listening import GENERAL


@pytest.mark.parametrize("killed", [False, True], ids=["closed", "with a log"])
async def test_a_newer_database_and_a_wrong_key_are_refused_untouched(stopped_bot, killed):
    bot = stopped_bot
    await teach(bot, "Zebras graze.")
    newer = f"PRAGMA user_version = {FORMAT + 1}"
    if killed:
        await write_and_die(bot, newer)
    else:
        rows(database(bot), key(bot), newer)

    def data():
        return {name: data for name, data in files(bot.data_dir).items() if "lorem.db" in name}

    before = data()
    refused(await bot.cli("run"), "newer release", "Upgrade")
    refused(await bot.cli("forget", 1), "newer release")
    refused(await bot.cli("run", LOREM_DATABASE_KEY=OTHER_KEY), "key is wrong")
    refused(await bot.cli("run", LOREM_DATABASE_KEY=None), "LOREM_DATABASE_KEY is not set")
    assert data() == before


async def test_another_programs_database_is_neither_encrypted_nor_migrated(stopped_bot):
    bot = stopped_bot
    bot.data_dir.mkdir()
    with closing(connect(database(bot), "")) as connection:
        connection.execute("CREATE TABLE notes (text)")
    before = files(bot.data_dir)
    refused(await bot.cli("forget", 1), "another program's")
    assert files(bot.data_dir) == before


async def test_a_new_key_encrypts_all_at_the_next_start(stopped_bot, channel, alice):
    bot, new_key = stopped_bot, key(stopped_bot)
    await bot.start(LOREM_DATABASE_KEY=None)
    await (await alice.run(channel, "train", file=("a.txt", "Zebras graze."))).until("Learned")
    run = await bot.cli("say", "--channel", channel.id, LOREM_DATABASE_KEY=new_key)
    refused(run, "Restart the bot")
    await bot.kill()
    await write_and_die(bot, "UPDATE sources SET name = 'Walrus.txt'")

    def plain_text():
        everything = b"".join(files(bot.data_dir).values())
        return [mark for mark in (b"Zebras", b"Walrus", b"SQLite format") if mark in everything]

    assert len(plain_text()) == 3
    await bot.start(LOREM_DATABASE_KEY=new_key)
    assert plain_text() == []
    assert stat.S_IMODE(database(bot).stat().st_mode) == 0o600
    assert (await alice.run(channel, "lorem", start="zebras 2")).content == "Zebras graze."
    assert "Walrus" in (await alice.run(channel, "sources list")).text


async def test_encrypting_loses_no_row_and_no_rule_and_survives_a_full_disk(stopped_bot):
    bot, new_key = stopped_bot, key(stopped_bot)
    bot.env["LOREM_DATABASE_KEY"] = None
    async with services(bot) as live:
        await live.turn_on(GENERAL)
        gone = [live.say(f"message {number}") for number in range(300)][200:]
        await live.flush()
        live.delete(*gone)
        await live.flush()
        await live.train("a.txt", b"Zebras graze. " * 20_000)

    def content():
        schema = rows(database(bot), key(bot), "SELECT type, name, sql FROM sqlite_schema")
        return {
            entry: rows(database(bot), key(bot), f"SELECT * FROM {entry[1]}")
            if entry[0] == "table"
            else None
            for entry in schema
        }

    before, plain = content(), files(bot.data_dir)
    bot.env["LOREM_DATABASE_KEY"] = new_key
    refused(await shell(bot, f"ulimit -f 200; lorem stats --channel {GENERAL}"), "full")
    assert files(bot.data_dir) == plain
    async with services(bot):
        pass
    assert content() == before
    assert rows(database(bot), key(bot), "PRAGMA journal_mode") == [("wal",)]


@pytest.mark.parametrize("plain_first", [False, True], ids=["make", "encrypt"])
async def test_commands_that_start_together_share_one_database(stopped_bot, plain_first):
    bot = stopped_bot
    for number in range(4):
        (bot.folder / f"{number}.txt").write_text(f"Text {number}.")
    if plain_first:
        await bot.cli("train", "0.txt", "--channel", 99, LOREM_DATABASE_KEY=None)
    runs = await asyncio.gather(
        *(bot.cli("train", f"{number}.txt", "--channel", GENERAL) for number in range(4))
    )
    assert [run.returncode for run in runs] == [0] * 4, runs
    assert sorted(await passages(bot)) == [f"Text {number}." for number in range(4)]

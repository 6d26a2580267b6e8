"""`lorem backup`."""

import asyncio
import itertools
import stat

import pytest

from bot.store import erasing, members, messages, sources
from tests.e2e.operating import (
    database,
    files,
    key,
    killed_at,
    on_disk,
    passages,
    refused,
    rows,
    services,
    shell,
    spoil,
    teach,
)
from tests.services.listening import ANN, BEN, GENERAL, SERVER


async def test_a_backup_of_a_busy_bot_is_one_moment_and_restores(bot, discord, channel, alice, bob):
    await alice.run(channel, "learn on")
    bob.say(channel, "zebra 0 grazes")
    assert "zebra" in (await bob.run(channel, "lorem", start="zebra")).content
    numbers = itertools.count(1)

    async def chat():
        for number in numbers:
            bob.say(channel, f"zebra {number} grazes")
            await asyncio.sleep(0.003)

    chatting = asyncio.create_task(chat())
    run = await bot.cli("backup", "copy")
    chatting.cancel()
    assert run.returncode == 0, run
    assert "needs the same LOREM_DATABASE_KEY" in run.stdout and "does not hold" in run.stdout
    copy = bot.folder / "copy"
    assert sorted(path.name for path in bot.folder.iterdir()) == ["copy", "data"]
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert b"zebra" not in copy.read_bytes()
    said = "SELECT body FROM usable_messages ORDER BY message_id"
    held = [int(body.split()[1]) for (body,) in rows(copy, key(bot), said)]
    assert len(held) > 1 and held == list(range(len(held)))
    assert rows(copy, key(bot), "SELECT words FROM sources") == [(3 * len(held),)]

    refused(await bot.cli("restore", "copy"), "The bot is running")
    assert await bot.stop() == 0
    assert (await bot.cli("restore", "copy")).returncode == 0
    await bot.start()
    assert not (await bob.run(channel, "lorem", start="zebra 1")).ephemeral


@pytest.mark.parametrize("encrypted", [True, False])
async def test_a_backup_holds_nothing_erased_or_half_written(stopped_bot, encrypted):
    bot = stopped_bot
    if not encrypted:
        bot.env["LOREM_DATABASE_KEY"] = None
    async with services(bot) as live:
        await live.turn_on(GENERAL)
        for number in range(1500):
            live.say(f"kept {number}", ANN)
            live.say(f"optedout {'x' * (number % 90)}", BEN)
            live.say(f"threadgone {number}", ANN, place=77)
        await live.flush()
        await live.train("old.txt", b"withdrawn words. " * 5000)
        async with live.core.database.write() as sql:  # four jobs, each caught half way
            await members.opt_out(sql, BEN)
            await erasing.deleted_place(sql, SERVER, 77)
            found = await sources.live(sql, GENERAL)
            await sources.withdraw(sql, GENERAL, [each for each in found if each.kind == "file"])
            pending = await sources.begin(sql, GENERAL, "file", "new.txt")
            await sources.add_block(sql, pending, b"unfinished words\x1e")
            await messages.append(sql, GENERAL, pending, [messages.Row(b"unfinished\x1e", 5, 6, 1)])
    marks = (b"optedout", b"threadgone", b"withdrawn", b"unfinished")
    before = files(bot.data_dir)
    assert all(mark in on_disk(database(bot), key(bot)) for mark in marks)

    run = await bot.cli("backup", "copy")
    assert ("not encrypted" in run.stdout) != encrypted
    held = on_disk(bot.folder / "copy", key(bot))
    assert [mark for mark in marks if mark in held] == []
    assert rows(bot.folder / "copy", key(bot), "SELECT count(*) FROM messages") == [(1500,)]
    assert files(bot.data_dir) == before


async def test_a_backup_never_overwrites_and_a_failed_one_leaves_nothing(stopped_bot):
    bot = stopped_bot
    refused(await bot.cli("backup", "copy"), "no database", "LOREM_DATA_DIR")
    await teach(bot, "Zebras graze. " * 20_000)
    (bot.folder / "mine").write_text("precious")
    before = files(bot.folder)
    refused(await bot.cli("backup", "mine"), "never overwrites")
    refused(await bot.cli("backup", "data"), "is a folder")
    refused(await bot.cli("backup", "nowhere/copy"), "Can't write in nowhere")
    refused(await bot.cli("backup", "copy", LOREM_DATABASE_KEY=None), "LOREM_DATABASE_KEY")
    refused(await shell(bot, "ulimit -f 200; lorem backup copy"), "full")
    refused(await shell(bot, "lorem backup - > /dev/full"), "cut short")
    assert files(bot.folder) == before

    spoil(database(bot), 200 * 1024)
    refused(await bot.cli("backup", "copy"), "damaged")
    assert sorted(path.name for path in bot.folder.iterdir()) == ["data", "mine"]


async def test_a_killed_backup_leaves_no_backup_and_no_copy_among_the_data(stopped_bot):
    bot = stopped_bot
    await teach(bot, "Zebras graze.")
    assert (await killed_at(bot, 0, "backup", "-")).returncode == -9
    assert len(files(bot.data_dir)) > 1
    await passages(bot)
    assert list(files(bot.data_dir)) == ["lorem.db"]
    assert (await killed_at(bot, 0, "backup", "copy")).returncode == -9
    assert not (bot.folder / "copy").exists()


async def test_a_pipe_moves_the_data_to_another_folder(stopped_bot):
    bot = stopped_bot
    await teach(bot, "Zebras graze.")
    run = await shell(bot, "lorem backup - | LOREM_DATA_DIR=new lorem restore -")
    assert run.returncode == 0 and "needs the same LOREM_DATABASE_KEY" in run.stderr
    assert "no database to take opt-outs from" in run.stdout
    assert list(files(bot.data_dir)) == ["lorem.db"]
    bot.data_dir = bot.folder / "new"
    assert await passages(bot) == ["Zebras graze."]


async def test_a_new_key_encrypts_the_backup_and_leaves_a_running_bot_alone(stopped_bot):
    bot, new_key = stopped_bot, key(stopped_bot)
    bot.env["LOREM_DATABASE_KEY"] = None
    await teach(bot, "Zebras graze.")
    async with services(bot):
        assert (await bot.cli("backup", "copy", LOREM_DATABASE_KEY=new_key)).returncode == 0
    assert b"Zebras" in database(bot).read_bytes()
    assert b"Zebras" in on_disk(bot.folder / "copy", new_key)
    assert b"Zebras" not in (bot.folder / "copy").read_bytes()


@pytest.mark.parametrize("name", ["file:a?b#c%20", "caf\udce9"])
async def test_a_folder_may_have_any_name(bot, name):
    (bot.folder / name).mkdir()
    run = await bot.cli("backup", f"{name}/copy")
    assert run.returncode == 0, run
    assert rows(bot.folder / name / "copy", key(bot), "SELECT count(*) FROM sources") == [(0,)]

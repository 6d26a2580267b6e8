"""`lorem restore`."""

import itertools
import shutil
import stat
from contextlib import closing
from datetime import timedelta

import pytest

from bot.records import FOREVER, Address
from bot.services import forgetting, privacy
from bot.services.learning import switches
from bot.services.learning.ingest import Incoming
from bot.store import members
from bot.store.sqlite.connection import connect
from bot.store.sqlite.migrate import FORMAT
from tests.e2e.operating import (
    OTHER_KEY,
    database,
    files,
    key,
    killed_at,
    on_disk,
    passages,
    refused,
    rows,
    services,
    spoil,
    teach,
    write_and_die,
)
from tests.fake_discord.snowflakes import snowflake
from tests.services.listening import ANN, BEN, CAT, GENERAL, OTHER, export

EARLIER, LATER = "Zebras graze.", "Yaks sleep."


async def back_up(bot):
    run = await bot.cli("backup", "copy")
    assert run.returncode == 0, run


async def restore(bot, name="copy"):
    run = await bot.cli("restore", name)
    assert run.returncode == 0, run
    return run.stdout


@pytest.fixture
async def bot(stopped_bot):
    """With a backup that knows one text, and a database that knows two."""
    await teach(stopped_bot, EARLIER)
    await back_up(stopped_bot)
    await teach(stopped_bot, LATER)
    return stopped_bot


async def test_a_restore_goes_back_and_leaves_only_the_database(bot):
    before = (bot.folder / "copy").read_bytes()
    assert "Reapplied 0 opt-outs" in await restore(bot)
    assert list(files(bot.data_dir)) == ["lorem.db"]
    assert stat.S_IMODE(database(bot).stat().st_mode) == 0o600
    assert rows(database(bot), key(bot), "PRAGMA journal_mode") == [("wal",)]
    assert await passages(bot) == [EARLIER]
    assert (bot.folder / "copy").read_bytes() == before


async def test_what_was_forgotten_since_the_backup_stays_forgotten(stopped_bot):
    bot, dan = stopped_bot, 104
    async with services(bot) as live:
        await live.turn_on(GENERAL, OTHER)
        await forgetting.forget(live.core, dan)
        await forgetting.resume(live.core, dan, snowflake())
        live.say("kept after resuming", dan)
        for number in range(800):
            optedout = live.say(f"optedout {'x' * (number % 90)}", ANN)
            live.say(f"resumed {number}", BEN)
        deleted = live.say("deleted", CAT)
        live.say("threadgone", CAT, place=77)
        live.say("kept as it was", CAT)
        await live.flush()
        await live.train("anonymous.json", export([(optedout, None, "optedout twin")]), OTHER)
        for member in (CAT, dan):
            await privacy.allow_mimic(live.core, member, True)
        await back_up(bot)

        await forgetting.forget(live.core, ANN)
        await forgetting.forget(live.core, BEN)
        await forgetting.resume(live.core, BEN, snowflake())
        await privacy.allow_mimic(live.core, CAT, False)
        live.delete(deleted)
        live.delete_place(77)
        await live.flush()
        await switches.turn_off(live.core, Address(OTHER))
    marks = (b"optedout", b"resumed", b"deleted\x1e", b"threadgone")
    assert all(mark in on_disk(bot.folder / "copy", key(bot)) for mark in marks)

    said = await restore(bot)
    assert "Reapplied 3 opt-outs" in said and "erased 1,603 messages" in said
    assert list(files(bot.data_dir)) == ["lorem.db"]
    assert [mark for mark in marks if mark in on_disk(database(bot), key(bot))] == []
    async with services(bot) as live:
        sql = live.core.database.reader
        assert not (await members.get(sql, CAT)).allows_mimic
        assert (await members.get(sql, dan)).allows_mimic
        assert not (await live.channel(OTHER)).learning
        await live.train("again.json", export([(deleted, CAT, "deleted"), (9, CAT, "imported")]))
        live.say("still opted out", ANN)
        live.say("heard again", BEN)
        await live.flush()
        assert sorted(await live.passages()) == [
            "heard again",
            "imported",
            "kept after resuming",
            "kept as it was",
        ]


async def test_edits_deleted_channels_and_time_limits_are_carried_over(stopped_bot):
    bot, deleted, reading = stopped_bot, 30, 40
    async with services(bot) as live:
        await live.turn_on(GENERAL, OTHER, deleted)
        edited = live.say("regretted")
        live.edit(live.say("a typo"), "edited before the backup")
        await live.flush()
        await live.train("a.json", export([(edited, ANN, "regretted"), (9, CAT, "imported")]))
        await live.train("b.txt", b"channelgone", deleted)
        old = snowflake(timedelta(days=30))
        live.said[old] = Incoming(GENERAL, GENERAL, old, ANN, "expired")
        await live.read_history()
        assert "expired" in await live.passages()
        for channel in (OTHER, reading):
            await switches.start_history(live.core, Address(channel), snowflake(), None, channel)
        await back_up(bot)

        live.edit(edited, "never mind")
        live.delete_place(deleted)
        await live.flush()
        await switches.turn_on(live.core, Address(GENERAL), snowflake(), 7)
        await switches.turn_off(live.core, Address(OTHER))

    for _ in range(2):  # the second takes them over from what the first has made
        await restore(bot)
        held = on_disk(database(bot), key(bot))
        assert [mark for mark in (b"regretted", b"channelgone", b"expired") if mark in held] == []
    async with services(bot) as live:
        assert await live.passages() == ["edited before the backup", "imported", "never mind"]
        assert await switches.history_job(live.core, reading)
        assert (await live.channel()).days == 7
        assert await switches.history_job(live.core, OTHER) is None


async def test_opt_outs_hold_whichever_side_knows_them(stopped_bot):
    """Here the backup has messages that the database being replaced never saw."""
    bot = stopped_bot
    async with services(bot) as live:
        await live.turn_on(GENERAL)
        live.say("before", ANN)
        resumed = snowflake()
        live.say("after", ANN)
        await live.flush()
        await forgetting.forget(live.core, BEN)
    await back_up(bot)
    shutil.rmtree(bot.data_dir)
    async with services(bot) as live:
        for member in (ANN, BEN):
            await forgetting.forget(live.core, member)
            await forgetting.resume(live.core, member, resumed)
    await restore(bot)
    assert await passages(bot) == ["after"]
    choices = rows(database(bot), key(bot), "SELECT id, ignored_until FROM members")
    assert choices == [(ANN, resumed), (BEN, FOREVER)]


async def test_a_bad_backup_is_refused_with_its_cause_and_changes_nothing(bot):
    good = (bot.folder / "copy").read_bytes()
    for name, data in {"empty": b"", "text": b"hi\n" * 999, "short": good[:-8192]}.items():
        (bot.folder / name).write_bytes(data)
    for name in ("spoilt", "newer"):
        (bot.folder / name).write_bytes(good)
    spoil(bot.folder / "spoilt", len(good) - 4096)
    rows(bot.folder / "newer", key(bot), f"PRAGMA user_version = {FORMAT + 1}")
    with closing(connect(bot.folder / "foreign", "")) as connection:
        connection.executescript("CREATE TABLE notes (text); PRAGMA user_version = 1")
    before = files(bot.folder)
    causes = {
        "missing": "No such file",
        "empty": "is empty",
        "text": "no database",
        "short": "cut short",
        "spoilt": "damaged",
        "newer": "newer release",
        "foreign": "another program's",
    }
    for name, cause in causes.items():
        refused(await bot.cli("restore", name), name, cause)
    refused(await bot.cli("restore", "copy", LOREM_DATABASE_KEY=OTHER_KEY), "key is wrong")
    refused(await bot.cli("restore", "copy", LOREM_DATABASE_KEY=None), "is not set")
    assert files(bot.folder) == before


async def test_a_database_in_use_is_not_replaced(bot):
    async with services(bot):
        refused(await bot.cli("restore", "copy"), "Another lorem command")
    with closing(connect(database(bot), key(bot))) as shell:
        shell.execute("SELECT * FROM members").fetchall()
        refused(await bot.cli("restore", "copy"), "Another program")
    assert await passages(bot) == [EARLIER, LATER]


async def test_the_log_of_a_deleted_database_is_not_applied_to_the_restored_one(bot):
    await write_and_die(bot, "DELETE FROM blocks")
    database(bot).unlink()
    assert "no database to take opt-outs from" in await restore(bot)
    assert await passages(bot) == [EARLIER]


@pytest.mark.parametrize("damage", ["header", "members", "cut short"])
async def test_a_database_that_cannot_be_read_is_replaced_and_kept(bot, damage):
    root = "SELECT rootpage FROM sqlite_schema WHERE name = 'members'"
    [(page,)] = rows(database(bot), key(bot), root)
    if damage == "cut short":
        database(bot).write_bytes(database(bot).read_bytes()[:10_000])
    else:
        spoil(database(bot), 0 if damage == "header" else (page - 1) * 4096)
    damaged = database(bot).read_bytes()
    said = await restore(bot)
    assert "not all of its opt-outs" in said and "lorem forget" in said
    [kept] = bot.data_dir.glob("lorem.db.replaced-*")
    assert str(kept) in said and kept.read_bytes() == damaged
    assert await passages(bot) == [EARLIER]


async def test_opt_outs_are_taken_from_a_database_that_is_damaged_elsewhere(bot):
    assert (await bot.cli("forget", ANN)).returncode == 0
    [(page,)] = rows(
        database(bot), key(bot), "SELECT rootpage FROM sqlite_schema WHERE name = 'blocks'"
    )
    spoil(database(bot), (page - 1) * 4096)
    assert "Reapplied 1 opt-out " in await restore(bot)
    assert await passages(bot) == [EARLIER]


async def test_a_plain_backup_ends_up_encrypted_and_a_wrong_key_loses_nothing(stopped_bot):
    bot, right_key = stopped_bot, key(stopped_bot)
    bot.env["LOREM_DATABASE_KEY"] = None
    await teach(bot, EARLIER)
    await back_up(bot)
    bot.env["LOREM_DATABASE_KEY"] = right_key
    await restore(bot)
    assert not any(b"Zebras" in data for data in files(bot.data_dir).values())
    assert await passages(bot) == [EARLIER]

    await teach(bot, LATER)
    await write_and_die(bot, f"INSERT INTO members (id, ignored_until) VALUES ({ANN}, 5)")
    run = await bot.cli("restore", "copy", LOREM_DATABASE_KEY=OTHER_KEY)
    assert "another key" in run.stdout
    await restore(bot, min(bot.data_dir.glob("lorem.db.replaced-*")))
    assert await passages(bot) == [EARLIER, LATER]
    assert rows(database(bot), key(bot), "SELECT id FROM members") == [(ANN,)]


async def test_a_kill_at_any_step_leaves_the_old_database_or_the_new_with_the_opt_outs(bot):
    await write_and_die(bot, f"INSERT INTO members (id, ignored_until) VALUES ({ANN}, {FOREVER})")
    original = shutil.copytree(bot.data_dir, bot.folder / "original")
    outcomes = set()
    for step in itertools.count():
        shutil.rmtree(bot.data_dir)
        shutil.copytree(original, bot.data_dir)
        run = await killed_at(bot, step, "restore", "copy")
        if run.returncode == 0:
            break
        assert run.returncode == -9, run
        outcomes.add(tuple(await passages(bot)))
        assert rows(database(bot), key(bot), "SELECT id FROM members") == [(ANN,)]
        assert rows(database(bot), key(bot), "PRAGMA integrity_check") == [("ok",)]
        assert list(files(bot.data_dir)) == ["lorem.db"]
    assert outcomes == {(EARLIER, LATER), (EARLIER,)}

"""Faults of the machine: a worker, the disk, a stored model, and being told to stop."""

import asyncio
import sys
from functools import partial
from types import SimpleNamespace

import psutil
import pytest

from bot.errors import StorageError
from bot.records import Address
from bot.services.core import open_core
from bot.services.training import Training, Upload
from bot.settings import Settings
from bot.store.usage import RESERVE
from tests.e2e.mishaps import (
    all_end,
    assert_intact,
    column,
    database,
    large_prose,
    leftovers,
    outcome,
    prose,
    says,
    stalled_training,
    train,
    workers,
)
from tests.fake_discord import eventually

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="limits another process")


def limit_files(bot, size):
    """No file may be written past `size` bytes, which needs no root as a full disk would."""
    psutil.Process(bot.pid).rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))


async def test_a_killed_worker_costs_only_its_job(bot, channel, alice):
    await train(alice, channel, prose("Aardvark"))
    reply, _ = await stalled_training(bot, alice, channel, large_prose("Badger"))
    busy_and_idle = workers(bot)
    for worker in busy_and_idle:
        worker.kill()
    assert "lack of memory, and nothing was changed" in await outcome(reply)
    assert not await says(alice, channel, "Badger")
    assert leftovers(bot) == []

    await all_end(busy_and_idle)
    assert "Learned" in await train(alice, channel, prose("Coyote"))
    assert "Learned" in await train(alice, channel, large_prose("Badger"))
    assert await says(alice, channel, "Aardvark")


async def test_a_damaged_stored_model_is_rebuilt_once(bot, channel, alice):
    async def sample():
        return (await alice.run(channel, "lorem", start="Aardvark 30", seed=1)).content

    await train(alice, channel, prose("Aardvark", 5000))
    expected = await sample()
    of_index = "source_id IN (SELECT id FROM sources WHERE kind = 'index' AND state = 'live')"
    for damage in (
        "UPDATE blocks SET data = CAST(substr(data, 1, 9000) || 'x' || substr(data, 9002) AS BLOB)",
        "UPDATE blocks SET data = substr(data, 1, 9000)",
        "DELETE FROM blocks",
    ):
        with database(bot) as connection:
            assert connection.execute(f"{damage} WHERE {of_index}").rowcount == 1
        await bot.restart()
        assert await sample() == expected
        await bot.logged("Rebuilding")
    await bot.restart()
    assert await sample() == expected
    assert bot.log.count("Rebuilding") == 3


@on_linux
async def test_a_disk_that_fills_in_mid_training(bot, channel, alice):
    await train(alice, channel, prose("Aardvark"))
    limit_files(bot, 2**21)
    assert "disk is full" in await train(alice, channel, large_prose("Badger"))
    assert await says(alice, channel, "Aardvark")
    assert not await says(alice, channel, "Badger")

    limit_files(bot, psutil.RLIM_INFINITY)
    assert "Learned 1,000,000" in await train(alice, channel, large_prose("Badger"))
    assert_intact(bot)


@on_linux
@pytest.mark.parametrize("killed", [False, True])
async def test_a_full_disk_loses_no_erasure_and_no_message(
    bot, discord, channel, alice, bob, killed
):
    elsewhere = discord.server().channel("elsewhere")
    elsewhere.server.member(bob)
    await alice.run(channel, "learn on")
    regretted = bob.say(channel, "Aardvark was a mistake")
    assert await says(bob, channel, "Aardvark")

    limit_files(bot, 0)
    bob.say(channel, "Badger came while it was full")
    assert "disk is full" in await train(alice, channel, prose("Coyote"))
    assert await says(bob, channel, "Aardvark")
    question = await bob.run(channel, "privacy forget")
    assert "disk is full" in await outcome(await bob.click(question, "Forget me"))
    regretted.delete()
    assert "I can't write to my disk" in (await bob.run(channel, "lorem", start="Aardvark")).content
    assert await says(bob, elsewhere, "the")

    if killed:
        await bot.kill()
        await bot.start()
    else:
        limit_files(bot, psutil.RLIM_INFINITY)
    await eventually(lambda: regretted.id not in column(bot, "SELECT message_id FROM messages"))
    assert not await says(bob, channel, "Aardvark")
    if not killed:
        await bot.restart()  # sooner than the next round of catching up
    await eventually(lambda: says(bob, channel, "Badger"))
    assert_intact(bot)


async def test_training_stops_short_of_the_end_of_the_disk(tmp_path, monkeypatch):
    def disk_usage(folder):
        used = sum(path.stat().st_size for path in folder.glob("lorem.db*") if path.is_file())
        return SimpleNamespace(free=RESERVE + 2**20 - used)

    async def learn(name, text):
        upload = Upload(name, len(text), partial(asyncio.to_thread, text.encode))
        return await Training(core).train(Address(1), [upload])

    monkeypatch.setattr("shutil.disk_usage", disk_usage)
    async with open_core(Settings(data_dir=str(tmp_path))) as core:
        with pytest.raises(StorageError, match="disk is full"):
            await learn(*large_prose("Aardvark"))
        await core.database.scrub()
        [report] = await learn(*prose("Badger"))  # in the pages that the other gave up
    assert report.words == 100


async def test_sigterm_in_mid_training(bot, channel, alice):
    reply, _ = await stalled_training(bot, alice, channel, large_prose("Aardvark"))
    children = workers(bot)
    assert await bot.stop() == 0
    assert "shut down" in await outcome(reply)
    await all_end(children)
    await bot.start()
    assert not await says(alice, channel, "Aardvark")
    await eventually(lambda: not leftovers(bot))


@pytest.mark.parametrize("request_line", ["GET /users/@me", "PUT /applications/*/commands"])
async def test_sigterm_while_starting(stopped_bot, discord, request_line):
    hold = discord.hold(request_line)
    await stopped_bot.launch()
    await hold.reached()
    assert await stopped_bot.stop() == 0
    assert "Unclosed" not in stopped_bot.log
    assert not discord.gateway.identifies


async def test_a_worker_ignores_python_files_in_the_current_folder(stopped_bot, channel, alice):
    (stopped_bot.folder / "bot.py").write_text("raise SystemExit('some other bot')")
    stopped_bot.command = sys.executable, "-P", "-m", "bot", "run"  # as the `lorem` script starts
    await stopped_bot.start()
    assert "Learned" in await train(alice, channel, prose("Aardvark"))

"""For tests that interrupt the bot: texts to train on, its workers, and its database."""

import asyncio
import re
from contextlib import closing, suppress

import psutil

from bot.services.scheduling.workers import SMALL
from bot.store.sqlite.connection import connect
from tests.fake_discord import eventually


def prose(mark, words=100):
    """A file of so many words, a multiple of five, in which each sentence starts with `mark`."""
    lines = (f"{mark} walked past house {number % 1000}.\n" for number in range(words // 5))
    return f"{mark}.txt", "".join(lines)


def large_prose(mark):
    """A million words, which is a job for the worker of large files."""
    name, text = prose(mark, 1_000_000)
    assert len(text) > SMALL
    return name, text


async def outcome(reply):
    """The last word on a training, past any progress. Without Markdown's escapes."""
    await reply.until(lambda _: reply.seconds is not None and not reply.content.endswith("…"))
    return reply.content.replace("\\", "")


async def train(manager, channel, file, **options):
    return await outcome(manager.begin(channel, "train", file=file, **options))


async def says(member, channel, word):
    reply = await member.run(channel, "next", word=word)
    assert not reply.ephemeral or not re.search("went wrong|disk|busy", reply.content), reply
    return not reply.ephemeral


def database(bot):
    return closing(connect(bot.data_dir / "lorem.db", bot.env["LOREM_DATABASE_KEY"], mode="rw"))


def column(bot, statement, *parameters):
    with database(bot) as connection:
        return [row[0] for row in connection.execute(statement, parameters)]


def leftovers(bot):
    """The sources that are half written or half wiped."""
    return column(bot, "SELECT name FROM sources WHERE state != 'live'")


def assert_intact(bot):
    assert column(bot, "PRAGMA integrity_check") == ["ok"]
    assert column(bot, "PRAGMA foreign_key_check") == []


def workers(bot):
    return psutil.Process(bot.pid).children()


async def all_end(processes):
    def ended(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    await eventually(lambda: all(map(ended, processes)))


async def stalled_training(bot, manager, channel, file, **options):
    """Starts on a large file and suspends the worker part of the way. Gives reply and worker."""
    await manager.run(channel, "lorem", start="5", corpus="knight")  # the other worker's last job
    others = set(workers(bot))
    reply = manager.begin(channel, "train", file=file, **options)
    async with asyncio.timeout(30):
        while not (new := [each for each in set(workers(bot)) - others if _has_begun(each)]):
            await asyncio.sleep(0.002)
        [worker] = new
        while True:
            worker.suspend()
            if column(bot, "SELECT 1 FROM sources WHERE state = 'pending' AND words"):
                return reply, worker
            worker.resume()
            await asyncio.sleep(0.01)


def _has_begun(process):
    """Until it runs its own program, suspending a child suspends its parent."""
    return "bot.services.scheduling.worker_process" in process.cmdline()

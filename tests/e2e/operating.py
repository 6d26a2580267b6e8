"""For tests of the operator's commands: databases in known states, and what is on the disk."""

import sys
from contextlib import closing

from bot.store.sqlite.connection import connect
from tests.fake_discord.process import LOREM
from tests.services.listening import GENERAL, Listening
from tests.store.pages import plain_bytes

OTHER_KEY = "0b" * 32

_WRITE_AND_DIE = """
import os, sys, pathlib
from bot.store.sqlite.connection import connect
(database := connect(pathlib.Path(sys.argv[1]), sys.argv[2])).executescript(sys.argv[3])
os._exit(0)
"""
# The real command line, killed just before it makes its Nth change to the files in a folder.
_DIE_AT_STEP = """
import os, sys
from bot.cli import main
steps = int(sys.argv.pop(1))
def watch(event, details):
    global steps
    if event in ("os.remove", "os.rename", "os.link", "os.rmdir") and (steps := steps - 1) < 0:
        os.kill(os.getpid(), 9)
sys.dont_write_bytecode = True
sys.addaudithook(watch)
main()
"""


def key(bot):
    return bot.env["LOREM_DATABASE_KEY"] or ""


def database(bot):
    return bot.data_dir / "lorem.db"


def services(bot):
    """The bot's own services, in this process, on its database."""
    return Listening(bot.data_dir, database_key=key(bot))


async def teach(bot, text):
    async with services(bot) as live:
        await live.train(f"{text[:4]}.txt", text.encode())


async def passages(bot, channel=GENERAL):
    async with services(bot) as live:
        return await live.passages(channel)


def rows(path, key, statement):
    with closing(connect(path, key, mode="rw")) as connection:
        return connection.execute(statement).fetchall()


async def write_and_die(bot, script):
    """Leave a change in the log alone, as a killed bot does."""
    run = await bot.spawn(sys.executable, "-c", _WRITE_AND_DIE, database(bot), key(bot), script)
    assert (await run.wait()).returncode == 0, run
    assert (bot.data_dir / "lorem.db-wal").stat().st_size


async def killed_at(bot, step, *arguments):
    return await (await bot.spawn(sys.executable, "-c", _DIE_AT_STEP, step, *arguments)).wait()


async def shell(bot, line):
    """Run a line of shell in which `lorem` is the command line."""
    run = await bot.spawn("sh", "-c", line.replace("lorem", '"$@"'), "sh", *LOREM)
    return await run.wait()


def files(folder):
    """All that a folder holds, but for empty locks and the log's index, which hold no data."""
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and not path.name.endswith((".lock", "-shm"))
    }


def on_disk(path, key):
    """Every byte of a database, the unused ones too."""
    return plain_bytes(path, key) if key else path.read_bytes()


def spoil(path, at):
    with path.open("rb+") as file:
        file.seek(at)
        file.write(b"\xa5" * 4096)


def refused(run, *words):
    """The command failed with one line that has these words."""
    assert run.returncode == 1 and run.stderr.count("\n") == 1, run
    assert all(word in run.stderr for word in words), run

"""`lorem setup` and `lorem rekey`."""

import asyncio
import os
import pty
import signal
import stat
from contextlib import asynccontextmanager, suppress
from itertools import count
from pathlib import Path

import pytest
from dotenv import dotenv_values

from bot.store.sqlite import file
from tests.e2e.operating import (
    OTHER_KEY,
    database,
    files,
    key,
    killed_at,
    refused,
    rows,
    shell,
    spoil,
    teach,
    write_and_die,
)
from tests.fake_discord import eventually
from tests.fake_discord.process import LOREM
from tests.services.listening import GENERAL

EXAMPLE = (Path(__file__).parents[2] / ".env.example").read_text()


def saved(bot):
    return dotenv_values(bot.folder / ".env")


def is_private(bot):
    return stat.S_IMODE((bot.folder / ".env").stat().st_mode) == 0o600


@pytest.fixture
def new_bot(stopped_bot):
    stopped_bot.env |= {"DISCORD_TOKEN": None, "LOREM_DATABASE_KEY": None}
    return stopped_bot


class Terminal:
    def __init__(self, descriptor):
        self.descriptor, self.screen = descriptor, b""

    async def shows(self, text, times=1):
        def shown():
            with suppress(OSError):
                self.screen += os.read(self.descriptor, 65536)
            return self.screen.count(text.encode()) >= times

        await eventually(shown)

    def type(self, line):
        os.write(self.descriptor, f"{line}\n".encode())


@asynccontextmanager
async def on_a_terminal(bot, command):
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)
    process = await asyncio.create_subprocess_exec(
        *LOREM,
        command,
        **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
        cwd=bot.folder,
        env=bot.environment(),
        start_new_session=True,
    )
    try:
        yield Terminal(ours), process
    finally:
        if process.returncode is None:
            process.send_signal(signal.SIGTERM)
            await process.wait()
        os.close(ours)
        os.close(theirs)


async def test_setup_asks_until_the_token_is_right_and_shows_no_secret(new_bot, discord):
    async with on_a_terminal(new_bot, "setup") as (terminal, process):
        await terminal.shows("Paste the token")
        terminal.type("mistyped")
        await terminal.shows("Paste the token", 2)
        assert b"refused" in terminal.screen and not (new_bot.folder / ".env").exists()
        terminal.type(f" {discord.app.token} ")
        await terminal.shows(f"client_id={discord.app.id}")
        assert await process.wait() == 0
    token, new_key = saved(new_bot).values()
    assert (token, len(new_key)) == (discord.app.token, 64) and is_private(new_bot)
    assert not any(secret.encode() in terminal.screen for secret in (token, new_key, "mistyped"))


async def test_run_offers_setup_only_on_a_terminal(new_bot, discord, channel, alice):
    refused(await new_bot.cli("run"), "DISCORD_TOKEN is not set")
    async with on_a_terminal(new_bot, "run") as (terminal, _):
        await terminal.shows("Paste the token")
        terminal.type(discord.app.token)
        await terminal.shows("Ready")
        assert len((await alice.run(channel, "lorem", start="the 5")).content.split()) == 5
    assert file.examine(database(new_bot), saved(new_bot)["LOREM_DATABASE_KEY"]).encrypted


async def test_setup_fills_only_what_is_empty(new_bot, discord):
    bot, env = new_bot, new_bot.folder / ".env"
    env.write_text(f"{EXAMPLE}LOREM_CONTACT='me, myself' # no line break follows")
    before = env.read_text()
    refused(await bot.cli("setup"), "No token")
    refused(await shell(bot, "echo wrong | lorem setup"), "refused")
    assert env.read_text() == before
    assert (await shell(bot, f"echo {discord.app.token} | lorem setup")).returncode == 0
    after, new_key = env.read_text(), saved(bot)["LOREM_DATABASE_KEY"]
    assert after.replace(discord.app.token, "").replace(new_key, "") == f"{before}\n"
    assert is_private(bot)
    again = await bot.cli("setup")
    assert "client_id=" in again.stdout and env.read_text() == after


async def test_setup_makes_no_key_that_would_lose_or_expose_a_database(stopped_bot):
    bot = stopped_bot
    await teach(bot, "Zebras graze.")
    refused(await bot.cli("setup", LOREM_DATABASE_KEY=None), "a new key would not open it")
    refused(await bot.cli("setup", LOREM_DATA_DIR="."), "docker compose run --rm setup")
    assert "Nothing was missing" in (await bot.cli("setup")).stdout
    assert not (bot.folder / ".env").exists()


@pytest.fixture
async def old_key(stopped_bot):
    """The key of a bot that has learned something, and that has its key in `.env` alone."""
    bot, old_key = stopped_bot, key(stopped_bot)
    await teach(bot, "Zebras graze.")
    await write_and_die(bot, "UPDATE sources SET name = 'only in the log'")
    (bot.folder / ".env").write_text(f"# Mine\nexport LOREM_DATABASE_KEY='{old_key}'\n")
    bot.env["LOREM_DATABASE_KEY"] = None
    return old_key


async def is_intact(bot):
    return "only in the log: 2 words" in (await bot.cli("sources", "--channel", GENERAL)).stdout


def has_only_the_saved_key(bot, old_key):
    new_key = saved(bot)["LOREM_DATABASE_KEY"]
    return file.opening_key(database(bot), old_key, [new_key]) == new_key != old_key


async def test_rekey_changes_the_key_and_older_backups_still_restore(stopped_bot, old_key):
    bot = stopped_bot
    await bot.cli("backup", "old.backup")
    for _ in range(2):
        before = saved(bot)["LOREM_DATABASE_KEY"]
        run = await bot.cli("rekey")
        assert run.returncode == 0 and has_only_the_saved_key(bot, before), run
        assert not any(each in repr(run) for each in (before, saved(bot)["LOREM_DATABASE_KEY"]))
    assert is_private(bot) and (bot.folder / ".env").read_text().startswith("# Mine\nexport ")
    assert await is_intact(bot)
    assert (await bot.cli("restore", "old.backup")).returncode == 0
    assert has_only_the_saved_key(bot, old_key) and await is_intact(bot)


async def test_a_kill_at_any_step_of_a_rekey_loses_nothing(stopped_bot, old_key):
    bot, before, outcomes = stopped_bot, files(stopped_bot.folder), set()
    for step in count():
        for name in files(bot.folder):
            (bot.folder / name).unlink()
        for name, content in before.items():
            (bot.folder / name).write_bytes(content)
        if (await killed_at(bot, step, "rekey")).returncode == 0:
            break
        changed = saved(bot)["LOREM_DATABASE_KEY"] != old_key
        outcomes.add((changed, has_only_the_saved_key(bot, old_key)))
        assert await is_intact(bot)
        assert has_only_the_saved_key(bot, old_key) == changed
        assert not list(bot.data_dir.glob("*.drafts"))
    assert outcomes == {(False, False), (True, False), (True, True)}


async def test_every_command_copes_until_the_next_start_takes_the_key(stopped_bot, old_key):
    bot = stopped_bot
    await bot.cli("backup", "old.backup")
    await bot.cli("forget", 5)
    await bot.start()
    refused(await bot.cli("rekey"), "The bot is running")
    assert (await bot.cli("rekey", "--at-next-start")).returncode == 0
    assert "Restart the bot" in (await bot.cli("doctor")).stdout
    assert (await bot.cli("backup", "new.backup")).returncode == 0
    assert rows(
        bot.folder / "new.backup", saved(bot)["LOREM_DATABASE_KEY"], "SELECT 1 FROM members"
    )
    await bot.restart()
    assert has_only_the_saved_key(bot, old_key)
    await bot.stop()
    await bot.cli("rekey", "--at-next-start")
    assert "Reapplied 1 opt-out" in (await bot.cli("restore", "old.backup")).stdout


async def test_a_key_in_the_environment_is_changed_there(stopped_bot, old_key):
    bot = stopped_bot
    before = (bot.folder / ".env").read_text()
    refused(await bot.cli("rekey", LOREM_DATABASE_KEY=old_key), "LOREM_OLD_DATABASE_KEYS")
    refused(await bot.cli("rekey", LOREM_DATABASE_KEY=OTHER_KEY), "key is wrong")
    run = await bot.cli("rekey", LOREM_DATABASE_KEY=OTHER_KEY, LOREM_OLD_DATABASE_KEYS=old_key)
    assert run.returncode == 0 and rows(database(bot), OTHER_KEY, "SELECT 1 FROM sources")
    assert (bot.folder / ".env").read_text() == before


async def test_a_damaged_database_keeps_its_key(stopped_bot, old_key):
    bot = stopped_bot
    spoil(database(bot), database(bot).stat().st_size - 4096)
    before = files(bot.folder)
    refused(await bot.cli("rekey"), "damaged")
    assert files(bot.folder) == before
    await bot.cli("rekey", "--at-next-start")
    refused(await bot.cli("run"), "damaged")
    assert file.opening_key(database(bot), old_key) == old_key

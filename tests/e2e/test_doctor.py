"""`lorem doctor` and `lorem health`."""

import json
import os
import shutil
import signal
import sys

import pytest

from bot.services.operations import doctor
from bot.settings import MB, Settings
from bot.store.sqlite import file
from tests.e2e.operating import (
    OTHER_KEY,
    database,
    files,
    key,
    refused,
    services,
    spoil,
    teach,
    write_and_die,
)
from tests.fake_discord import eventually
from tests.services.listening import ANN, export

SUBJECTS = {"Token", "Intent", "Key", "Data folder", "Free disk", "Corpora", "Fonts", "Database"}


async def examine(bot, **env):
    """The exit status, and by subject what is noted and what is wrong."""
    run = await bot.cli("doctor", **env)
    found = {"ok": {}, "note": {}, "wrong": {}}
    for line in run.stdout.splitlines():
        verdict, rest = line.split(maxsplit=1)
        subject, text = rest.split(": ", 1)
        found[verdict][subject] = found[verdict].get(subject, "") + text
    assert run.returncode == bool(found["wrong"]) and "Traceback" not in run.stderr, run
    assert set().union(*found.values()) >= SUBJECTS, run
    assert bot.discord.app.token not in run.stdout and OTHER_KEY not in run.stdout
    for subject in ("Free disk", "Fonts"):  # which depend on the machine
        found["note"].pop(subject, None)
    return found["note"], found["wrong"]


async def test_a_sound_set_up_passes_before_and_while_it_runs(stopped_bot, discord):
    bot = stopped_bot
    assert await examine(bot) == ({}, {})
    assert not bot.data_dir.exists() and not discord.gateway.identifies
    await bot.start()
    assert await examine(bot) == ({}, {})


async def test_a_missing_intent_or_key_is_only_a_note(stopped_bot, discord):
    discord.app.message_content = False
    notes, wrong = await examine(stopped_bot, LOREM_DATABASE_KEY=None)
    assert "Developer Portal" in notes["Intent"] and "lorem setup" in notes["Key"]
    assert not wrong


async def test_all_faults_are_found_in_one_run_and_nothing_changes(stopped_bot):
    bot = stopped_bot
    await teach(bot, "Zebras graze.")
    await write_and_die(bot, "UPDATE sources SET name = 'b'")
    (bot.folder / "texts").mkdir()
    (bot.folder / "texts" / "good.txt").write_text("Yaks sleep.")
    (bot.folder / "texts" / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(999))
    before = files(bot.folder)
    _, wrong = await examine(
        bot,
        DISCORD_TOKEN="stale",
        LOREM_DATABASE_KEY=OTHER_KEY,
        LOREM_CORPORA_DIR="texts",
        LOREM_DEFAULT_CORPUS="knigt",
    )
    assert wrong.keys() == {"Token", "Corpora", "Database"}
    assert "Reset Token" in wrong["Token"] and "key is wrong" in wrong["Database"]
    assert "photo.png" in wrong["Corpora"] and "good.txt" not in wrong["Corpora"]
    assert "LOREM_DEFAULT_CORPUS is knigt" in wrong["Corpora"]
    assert await examine(bot) == ({}, {})
    assert files(bot.folder) == before


async def test_malformed_settings_do_not_hide_other_findings(stopped_bot):
    _, wrong = await examine(
        stopped_bot, DISCORD_TOKEN=None, LOREM_DATABASE_KEY="short", LOREM_CACHE_MB="lots"
    )
    assert wrong.keys() == {"Settings", "Token"}
    assert "64 hex digits" in wrong["Settings"] and "LOREM_CACHE_MB" in wrong["Settings"]


async def test_wrong_paths_and_an_unreachable_discord_are_named(stopped_bot, discord):
    (stopped_bot.folder / "file").touch()
    discord.fail("GET /users/@me", 403)
    _, wrong = await examine(stopped_bot, LOREM_DATA_DIR="file/data", LOREM_CORPORA_DIR="nowhere")
    assert wrong.keys() == {"Token", "Data folder", "Corpora"}
    assert "Can't reach Discord" in wrong["Token"] and "not a folder" in wrong["Data folder"]
    assert "LOREM_CORPORA_DIR" in wrong["Corpora"]


@pytest.mark.parametrize("encrypted", [True, False])
async def test_damage_deep_in_the_database_is_found(stopped_bot, encrypted):
    bot = stopped_bot
    if not encrypted:
        bot.env["LOREM_DATABASE_KEY"] = None
    await teach(bot, "Zebras graze. " * 20_000)
    if not encrypted:
        notes, wrong = await examine(bot, LOREM_DATABASE_KEY=OTHER_KEY)
        assert "to encrypt" in notes["Database"] and not wrong
    spoil(database(bot), 200 * 1024)
    _, wrong = await examine(bot)
    assert wrong.keys() == {"Database"} and "lorem restore" in wrong["Database"]


@pytest.mark.parametrize(("free", "verdict"), [(10, "wrong"), (200, "note"), (900, "ok")])
def test_free_disk_is_judged_by_what_the_limits_need(tmp_path, monkeypatch, free, verdict):
    usage = shutil.disk_usage(tmp_path)._replace(free=free * MB)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    found = {each.subject: each for each in doctor.findings(Settings(data_dir=str(tmp_path)))}
    assert found["Free disk"].verdict == verdict and f"{free} MB" in found["Free disk"].text


def test_missing_fonts_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(doctor, "missing_fonts", lambda: {"fonts-noto-cjk": "Japanese"})
    found = {each.subject: each for each in doctor.findings(Settings(data_dir=str(tmp_path)))}
    assert found["Fonts"].verdict == "note" and "apt install fonts-noto-cjk" in found["Fonts"].text


async def test_an_export_that_is_stored_without_a_key_is_wrong_until_it_is_erased(stopped_bot):
    bot = stopped_bot
    async with services(bot) as live:
        await live.train("export.json", export([(1, ANN, "Zebras graze.")]))
    assert await examine(bot) == ({}, {})
    file.encrypt(database(bot), key(bot), "")  # as the first release could leave it
    bot.env["LOREM_DATABASE_KEY"] = None
    _, wrong = await examine(bot)
    assert (await bot.cli(*wrong["Database"].split("erase it: lorem ")[1].split())).returncode == 0
    assert not (await examine(bot))[1]


async def test_health_follows_the_bot_from_start_to_kill(stopped_bot, discord):
    bot = stopped_bot

    async def says(words):
        run = await bot.cli("health")
        assert (run.returncode == 0) == ("responsive" in run.stdout), run
        return words in run.stdout + run.stderr

    refused(await bot.cli("health"), "not running")
    assert not bot.data_dir.exists()
    hold = discord.hold("PUT /applications/*/commands")
    await bot.launch()
    await hold.reached()
    await eventually(lambda: says("not connected"))
    hold.release()
    await eventually(lambda: says("connected and responsive"))

    os.kill(bot.pid, signal.SIGSTOP)
    pulse = json.loads((bot.data_dir / "pulse.json").read_text())
    (bot.data_dir / "pulse.json").write_text(json.dumps(pulse | {"at": pulse["at"] - 40}))
    refused(await bot.cli("health"), "stuck")
    (bot.data_dir / "pulse.json").write_text(json.dumps(pulse))
    await bot.kill()
    refused(await bot.cli("health"), "not running")


@pytest.mark.parametrize("command", ["health", "--version"])
async def test_quick_commands_import_nothing_heavy(stopped_bot, command):
    run = await stopped_bot.spawn(sys.executable, "-X", "importtime", "-m", "bot", command)
    imported = {line.rsplit("|")[-1].strip() for line in (await run.wait()).stderr.splitlines()}
    assert "bot.cli.operate" in imported
    assert not imported & {"numpy", "discord", "aiohttp", "asyncio"}

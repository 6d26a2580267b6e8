"""The real Dockerfile and compose file: `make image-test`."""

import json
import os
import secrets
import shutil
import stat
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from bot.store.sqlite import file
from tests.fake_discord import BotProcess, eventually
from tests.image import building
from tests.image.conftest import output

SECRET = secrets.token_hex(16)
USER, HOST_USER = 10001, 1234


def services(checkout):
    """The compose file's services, as Compose reads them with today's .env."""
    command = (building.compose(), "--profile", "setup", "config", "--format", "json")
    config = json.loads(output(*command, cwd=checkout, env={"PATH": os.environ["PATH"]}))
    assert list(config["volumes"]) == ["data"]
    return config["services"]


def service(checkout, **settings):
    """The bot's part, with these lines in .env."""
    lines = "".join(f"{name}={value}\n" for name, value in settings.items())
    (checkout / ".env").write_text((checkout / ".env.example").read_text() + lines)
    return services(checkout)["bot"]


@pytest.fixture(scope="module")
def buildah(checkout, tmp_path_factory):
    """A buildah that has the image, built from a folder with secrets lying about."""
    for name in (".env", "bot/.env", "corpora/.env.old", "lorem.backup", "my-corpora/mine.txt"):
        (checkout / name).write_text(f"DISCORD_TOKEN={SECRET}\n")
    storage = tmp_path_factory.mktemp("storage")
    command = building.buildah_in(storage)
    try:
        building.build(command, checkout, storage, "lorem")
        yield command
    finally:
        shutil.rmtree(storage)


@pytest.fixture(scope="module")
def container(buildah):
    return output(*buildah, "from", "--pull-never", "lorem")


def test_compose_confines_the_bot_and_keeps_its_data_on_the_volume(checkout):
    bot = service(checkout, LOREM_DATA_DIR="/elsewhere")
    assert bot["environment"]["LOREM_DATA_DIR"] == "/data"
    data, corpora = bot["volumes"]
    assert (data["type"], data["source"], data["target"]) == ("volume", "data", "/data")
    assert corpora["source"] == str(checkout / "my-corpora") and corpora["read_only"]
    assert corpora["target"] == bot["environment"]["LOREM_CORPORA_DIR"]
    assert bot["read_only"] and bot["cap_drop"] == ["ALL"] and int(bot["mem_limit"]) == 2**30
    assert (bot["restart"], bot["stop_grace_period"]) == ("unless-stopped", "30s")
    assert bot["logging"]["options"].keys() == {"max-size", "max-file"}

    moved = service(checkout, LOREM_CORPORA_DIR="texts")
    assert moved["volumes"][1]["source"] == str(checkout / "texts")
    assert moved["environment"]["LOREM_CORPORA_DIR"] == "/corpora"


def test_the_image_holds_no_secret_and_can_draw_every_script(buildah, container):
    root = output(*buildah, "mount", container)
    found = subprocess.run(["grep", "-rlF", "-D", "skip", SECRET, root], capture_output=True)
    assert (found.returncode, found.stdout) == (1, b"")
    assert SECRET not in output(*buildah, "inspect", "--type", "image", "lorem")
    probe = "from bot.pictures.fonts import missing_fonts; print(missing_fonts())"
    assert output(*buildah, "run", container, "python", "-c", probe) == "{}"


async def test_the_bot_runs_from_the_image(
    buildah, container, checkout, discord, channel, alice, tmp_path
):
    root = Path(output(*buildah, "mount", container))
    # As Docker makes a new volume: a copy of the image's folder, owner and mode included.
    volume = tmp_path / "volume"
    output("cp", "-a", root / "data", volume)
    assert not list(volume.iterdir())
    (checkout / "my-corpora" / "mine.txt").write_text("Walruses hum in the evening.")

    bot = BotProcess(discord, tmp_path)
    bot.env |= {"DISCORD_TOKEN": None, "LOREM_DATABASE_KEY": None}
    ours = {name: value for name, value in bot.environment().items() if name.startswith("LOREM_")}
    config, inside = {}, []

    async def setup(*command):
        """As `docker compose run --rm setup`. The bot's next start gets the new .env."""
        spec = services(checkout)["setup"]
        folder, data = spec["volumes"]
        capabilities = ",+".join([f"-{spec['cap_drop'][0]}", *spec["cap_add"]]).lower()
        run = await bot.spawn(
            *("sh", "-c", f'echo {discord.app.token} | "$@"', "sh", *buildah, "run"),
            f"--user={spec['user']}",
            f"--workingdir={spec['working_dir']}",
            f"--volume={folder['source']}:{folder['target']}",
            f"--volume={volume}:{data['target']}{':ro' * data['read_only']}",
            *(f"--env={name}={value}" for name, value in ours.items() if "URL" in name),
            container,
            # Unlike Docker, buildah can't drop all capabilities and add some back.
            *("setpriv", "--no-new-privs", "--inh-caps=-all", f"--bounding-set={capabilities}"),
            *(command or spec["command"]),
        )
        await run.wait()
        return run

    def take_settings():
        saved = (checkout / ".env").stat()
        assert (saved.st_uid, stat.S_IMODE(saved.st_mode)) == (HOST_USER, 0o600)
        config.update(services(checkout)["bot"])
        inside[:] = (
            *buildah,
            "run",
            "--cap-drop=ALL",
            f"--volume={volume}:/data",
            f"--volume={config['volumes'][1]['source']}:/corpora:ro",
            *(f"--env={name}={value}" for name, value in (ours | config["environment"]).items()),
            container,
        )
        bot.command = (*inside, *image["OCIv1"]["config"]["Cmd"])

    image = json.loads(output(*buildah, "inspect", "--type", "image", "lorem"))

    async def execute(*command, redirect=""):
        run = await bot.spawn("sh", "-c", f'"$@" {redirect}', "sh", *inside, *command)
        return await run.wait()

    async def succeed(*command, redirect=""):
        run = await execute(*command, redirect=redirect)
        assert run.returncode == 0, run

    async def healthy():
        return (await execute(*config["healthcheck"]["test"][1:])).returncode == 0

    async def stop():
        family = psutil.Process(bot.pid).children(recursive=True)
        [process] = [each for each in family if each.name() == "lorem"]
        assert set(process.uids()) == set(process.gids()) == {USER}
        process.terminate()
        assert (await bot.runs[-1].wait()).returncode == 0

    async with bot:
        (checkout / ".env").unlink()
        os.chown(checkout, HOST_USER, HOST_USER)
        assert "client_id=" in (await setup()).stdout
        take_settings()
        first_key = config["environment"]["LOREM_DATABASE_KEY"]
        assert (await execute("lorem", "setup")).returncode == 1  # not into the bot's own volume
        assert not await healthy()
        started = time.time()
        await bot.start()
        await eventually(healthy)
        assert len((await alice.run(channel, "lorem", start="the 30")).content.split()) == 30
        reply = await alice.run(channel, "lorem", start="walruses 5", order="2", corpus="mine")
        assert reply.content == "Walruses hum in the evening."
        reply = await alice.run(
            channel, "train", file=("a.txt", b"Zebras graze at dawn. " * 99_000)
        )
        await reply.until("Learned 396,000 words")
        reply = await alice.run(channel, "matrix", text="the fox 🦊 שלום the 猫")
        assert reply.files["matrix.png"].startswith(b"\x89PNG")
        await succeed("lorem", "doctor")
        elsewhere = await execute("env", "LOREM_DATA_DIR=/opt/data", "lorem", "doctor")
        assert "can't write to /opt" in elsewhere.stdout and elsewhere.returncode == 1
        await succeed("lorem", "backup", "-", redirect="> out")
        await stop()
        assert not await healthy()

        (checkout / ".env").rename(checkout / "kept")
        assert "a new key would not open it" in (await setup()).stderr
        (checkout / "kept").rename(checkout / ".env")
        assert (await setup("lorem", "rekey")).returncode == 1  # root must not own the database
        assert (await setup("lorem", "rekey", "--at-next-start")).returncode == 0
        take_settings()
        assert config["environment"]["LOREM_DATABASE_KEY"] != first_key
        await succeed("lorem", "sources", "--channel", channel.id)
        assert file.opening_key(volume / "lorem.db", first_key) is None

        (volume / "lorem.db").unlink()
        await succeed("lorem", "restore", "-", redirect="< out")
        await bot.start()
        reply = await alice.run(channel, "lorem", start="zebras 4", order="2")
        assert reply.content == "Zebras graze at dawn."
        await stop()
    assert not bot.problems(), bot.log
    # buildah can't make the root read-only, so this shows that the bot had no need to write there.
    assert not output("find", root, "-uid", USER, "-newermt", f"@{started}")

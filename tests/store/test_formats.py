"""A database of each released format opens whole. Never regenerate one: add the next.

`formats/1.db` was written by the bot against the loopback Discord, from model-written messages.
"""

import shutil
from pathlib import Path

import pytest

from bot.services.core import open_core
from bot.settings import Settings
from bot.store import channels, members, sources
from bot.store.sqlite import file, migrate
from tests.markov.making import spelled

FORMATS = Path(__file__).with_name("formats")
KEY = "f1" * 32
SERVER, GENERAL, BOTS = 335249040998400002, 335249040998400005, 335249040998400023
SPEAKER, OPTED_OUT = 335249040998400008, 335249040998400022
TALE = "The knight rode out. The squire walked, and the _ came too."
HEARD = ["good morning, 猫が 好き 🙂", "an edited message"]


def texts(model):
    return [" ".join(word or "_" for word in passage) for passage in spelled(model)]


def test_every_format_has_a_sample():
    assert {int(path.stem) for path in FORMATS.glob("*.db")} == set(range(1, migrate.FORMAT + 1))


@pytest.mark.parametrize("stored_index", ["kept", "lost"])
async def test_format_1_opens_whole(tmp_path, stored_index):
    settings = Settings(data_dir=str(tmp_path), database_key=KEY)
    shutil.copyfile(FORMATS / "1.db", settings.database)
    async with open_core(settings) as core:
        sql = core.database.reader
        live = await sources.live(sql, GENERAL)
        if stored_index == "lost":
            async with core.database.write() as writer:
                await sources.remove(writer, [each.id for each in live if each.kind == "index"])
        assert [(each.name, each.words) for each in live if each.kind != "index"] == [
            ("tale.txt", 12),
            ("old.json", 3),
            ("", 8),
        ]
        general, bots = await channels.find(sql, GENERAL), await channels.find(sql, BOTS)
        assert texts(await core.models.of_channel(general)) == [TALE, "an imported message", *HEARD]
        assert texts(await core.models.of_channel(general, SPEAKER)) == HEARD
        assert (general.server_id, general.learning) == (SERVER, True)
        assert await core.models.blocked(general) == {"goose"}
        assert (bots.voice_channel_id, bots.chatter_chance) == (GENERAL, 0.05)
        assert (bots.chatter_cooldown, bots.chatter_mentions) == (60, True)
        assert (await members.get(sql, SPEAKER)).allows_mimic
        assert (await members.get(sql, OPTED_OUT)).opted_out
        assert await sql.value("SELECT count(*) FROM tombstones") == 2
    assert file.is_whole(settings.database, KEY)

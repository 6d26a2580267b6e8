"""A database of each released format opens whole. Never regenerate one: add the next.

`formats/1.db` was written by the bot against the loopback Discord, from model-written messages.
`formats/make_2.py` made `2.db` from it.
"""

import asyncio
import shutil
from pathlib import Path

import pytest

from bot.records import Address
from bot.services.core import open_core
from bot.services.operations import backup
from bot.services.voices import Audience, Voices
from bot.settings import Settings
from bot.store import channels, members, setups, sources
from bot.store.sqlite import file, migrate
from tests.markov.making import spelled
from tests.services.listening import of_member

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
@pytest.mark.parametrize("sample", ["1.db", "2.db"])
@pytest.mark.parametrize("arrival", ["copied", "restored", "restored over format 1"])
async def test_what_format_1_held_opens_whole(tmp_path, stored_index, sample, arrival):
    settings = Settings(data_dir=str(tmp_path), database_key=KEY)
    if arrival != "restored":
        shutil.copyfile(FORMATS / (sample if arrival == "copied" else "1.db"), settings.database)
    if arrival != "copied":
        restored = await asyncio.to_thread(backup.restore, settings, FORMATS / sample)
        assert restored.reapplied == (None if arrival == "restored" else (True, 1, 0))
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
        assert texts(await of_member(core, general, SPEAKER)) == HEARD
        assert (general.server_id, general.learning) == (SERVER, True)
        assert await core.models.blocked(general) == {"goose"}
        assert (bots.voice_channel_id, bots.chatter_chance) == (GENERAL, 0.05)
        assert (bots.chatter_cooldown, bots.chatter_mentions) == (60, True)
        assert (await members.get(sql, SPEAKER)).allows_mimic
        assert (await members.get(sql, OPTED_OUT)).opted_out
        assert await sql.column("SELECT server_id FROM tombstones") == [SERVER, SERVER]
        assert not general.chatter_mentions and not general.voice_server
    assert file.is_whole(settings.database, KEY)


async def test_channels_that_format_1_did_not_know_answer_mentions(tmp_path):
    settings = Settings(data_dir=str(tmp_path), database_key=KEY)
    shutil.copyfile(FORMATS / "1.db", settings.database)
    async with open_core(settings) as core, core.database.write() as sql:
        assert (await channels.get(sql, Address(7, SERVER))).chatter_mentions
        await channels.add(sql, Address(7, SERVER))
        assert (await channels.find(sql, 7)).chatter_mentions


async def test_what_format_2_added_opens_whole(tmp_path):
    settings = Settings(data_dir=str(tmp_path), database_key=KEY)
    shutil.copyfile(FORMATS / "2.db", settings.database)
    async with open_core(settings) as core:
        channel = await channels.find(core.database.reader, 2001)
        voice = await Voices(core).of(Audience(channel, lambda _: True))
        assert texts(voice.model) == ["the soup is ready", "the bread is warm"]
        sql = core.database.reader
        assert await setups.find(sql, 2000) == (2000, True, False, 1, 2001, 2300, "running")
        states = {row.channel_id: row.state for row in await setups.channels_of(sql, 2000)}
        assert states == {2001: "started", 2002: "started", 2003: "left out"}
        assert await sql.column("SELECT text FROM history_endings") == ["Finished."]

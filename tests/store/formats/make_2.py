"""Writes `2.db`: what `1.db` holds, and a second server that uses what format 2 added.

Run `python -m tests.store.formats.make_2`, but only until format 2 is released.
"""

import asyncio
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.records import Address
from bot.services.core import open_core
from bot.settings import Settings
from bot.store import channels, messages, servers, setups, sources

HERE = Path(__file__).parent
KEY = "f1" * 32
SERVER, CHAT = 2000, {2001: "the soup is ready", 2002: "the bread is warm"}


async def fill(settings):
    async with open_core(settings) as core, core.database.write() as sql:
        await servers.heard_from(sql, SERVER)
        for channel_id, text in CHAT.items():
            await channels.add(sql, Address(channel_id, SERVER))
            await channels.update(sql, channel_id, voice_server=True, learning_since=1)
            row = messages.Row(f"{text}\x1e".encode(), channel_id + 100, 2200, 4, channel_id)
            source_id = await sources.messages_source(sql, channel_id)
            await messages.append(sql, channel_id, source_id, [row])
        await setups.put(sql, setups.Setup(SERVER, True, False, 1, 2001, 2300, "running"))
        started = [setups.SetupChannel(id, "started", True, True, 1, 1) for id in CHAT]
        await setups.put_channels(sql, SERVER, [*started, setups.SetupChannel(2003, "left out")])
        await sql.run("INSERT INTO history_endings VALUES (2301, 2002, ?, 'Finished.')", SERVER)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        settings = Settings(data_dir=folder, database_key=KEY)
        shutil.copyfile(HERE / "1.db", settings.database)
        asyncio.run(fill(settings))
        shutil.copyfile(settings.database, HERE / "2.db")

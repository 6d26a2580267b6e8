"""The services over a real encrypted database, with a dictionary in place of Discord."""

import asyncio
import json
import time
from contextlib import AsyncExitStack

from bot.records import Address
from bot.services import moderation
from bot.services.core import open_core
from bot.services.learning import history, switches
from bot.services.learning.event_queue import EventQueue
from bot.services.learning.ingest import Incoming
from bot.services.training import Training, Upload
from bot.services.voices import Audience, Voices
from bot.settings import Settings
from bot.store import channels, history_jobs, sources
from bot.store.selections import Selection, Version
from tests.fake_discord.snowflakes import snowflake
from tests.markov.making import spelled

KEY = "5e" * 32
SERVER, GENERAL, OTHER = 1, 10, 20
ANN, BEN, CAT = 101, 102, 103


class Listening:
    """Events gather in the inbox until `flush`."""

    def __init__(self, folder, **settings):
        self.options = {"data_dir": str(folder), "database_key": KEY}
        self.options |= {"max_member_day_words": 10**9, **settings}
        self.said = {}  # what Discord holds, by id
        self._stack = AsyncExitStack()

    async def __aenter__(self):
        self.core = await self._stack.enter_async_context(open_core(Settings(**self.options)))
        self.inbox = EventQueue(self.core)
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    async def restart(self, **settings):
        await self.__aexit__()
        self.options |= settings
        await self.__aenter__()

    async def turn_on(self, *channel_ids):
        for channel_id in channel_ids:
            await switches.turn_on(self.core, Address(channel_id, SERVER), snowflake(), None)

    def say(self, text, author=ANN, channel=GENERAL, place=None):
        heard = Incoming(channel, place or channel, snowflake(), author, text)
        self.said[heard.message_id] = heard
        self.inbox.message(SERVER, heard)
        return heard.message_id

    def edit(self, message_id, text):
        self.said[message_id] = self.said[message_id]._replace(content=text, edited_at=time.time())
        self.inbox.edit(SERVER, self.said[message_id])

    def delete(self, *message_ids):
        for message_id in message_ids:
            del self.said[message_id]
        self.inbox.delete(SERVER, list(message_ids))

    def delete_place(self, place):
        self.said = {
            id: heard
            for id, heard in self.said.items()
            if place not in (heard.place_id, heard.channel_id)
        }
        self.inbox.delete_place(SERVER, place)

    async def flush(self):
        assert await self.inbox.flush()

    async def train(self, name, data, channel=GENERAL, replace=False):
        async def fetch():
            return data

        upload = Upload(name, len(data), fetch)
        await Training(self.core).train(Address(channel, SERVER), [upload], replace=replace)

    async def read_history(self, channel=GENERAL):
        await switches.start_history(
            self.core, Address(channel, SERVER), snowflake(), None, channel
        )
        reading = await history_jobs.find(self.core.database.reader, channel)
        async for _ in history.read_history(self.core, Archive(self, channel), reading):
            pass
        await switches.cancel_history(self.core, channel)

    async def channel(self, channel=GENERAL):
        return await channels.get(self.core.database.reader, Address(channel, SERVER))

    async def source_ids(self, channel=GENERAL):
        """By a file's name, or by "messages" or "index"."""
        live = await sources.live(self.core.database.reader, channel)
        return {each.name if each.kind == "file" else each.kind: each.id for each in live}

    async def model(self, channel=GENERAL, author=None):
        if author:
            return await of_member(self.core, await self.channel(channel), author)
        return await self.core.models.of_channel(await self.channel(channel))

    async def audience(self, channel=GENERAL, private=(), reads_history=True):
        """Everyone there may read every channel but the `private` ones."""
        return Audience(await self.channel(channel), lambda id: id not in private, reads_history)

    async def voice(self, channel=GENERAL, start="", **audience):
        return await Voices(self.core).of(await self.audience(channel, **audience), start=start)

    async def share_voice(self, *channel_ids):
        for channel_id in channel_ids:
            await moderation.configure(self.core, Address(channel_id, SERVER), voice_server=True)

    async def stored(self):
        """Waits for what is being done in the background. Returns the indexes of messages."""
        while tasks := self.core.models.cache._tasks:
            await asyncio.gather(*tasks)
            await asyncio.sleep(0)
        return [source.id for source in await sources.live(self.core.database.reader, 0)]

    async def passages(self, channel=GENERAL):
        return [" ".join(words) for words in spelled(await self.model(channel))]


class Archive:
    def __init__(self, bot, channel):
        self._bot, self._channel = bot, channel

    async def page(self, place_id, before, limit):
        said = self._bot.said
        ids = [id for id in said if said[id].place_id == place_id and id < (before or 2**63)]
        return {id: said[id] for id in sorted(ids)[-limit:]}

    async def exists(self, place_id, message_id):
        return message_id in self._bot.said

    async def threads(self, since):
        said = self._bot.said.values()
        return list({each.place_id for each in said if each.channel_id == self._channel})


async def of_member(core, channel, author):
    """With every message so far, and whether or not they allow `/mimic`."""
    selection = Selection((channel.id,), author_id=author)
    entry = await core.models._entry(selection, [Version.of(channel)], channel, with_new=True)
    return entry.model


def export(messages):
    """DiscordChatExporter's JSON of (id, author, text); without authors, Discord's data package."""
    if all(author is None for _, author, _ in messages):
        records = [
            {"ID": id, "Timestamp": "2024-01-01 00:00:00", "Contents": text, "Attachments": ""}
            for id, _, text in messages
        ]
        return json.dumps(records).encode()
    records = [
        {
            "id": str(id),
            "type": "Default",
            "isPinned": False,
            "content": text,
            "author": {"id": str(author), "isBot": False},
        }
        for id, author, text in messages
    ]
    return json.dumps({"messages": records}).encode()

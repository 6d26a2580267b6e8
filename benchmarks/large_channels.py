"""Large channels and a server's voice, through the real bot with an encrypted database.

    python -m benchmarks.large_channels [--messages 1000000] [--keep FOLDER]

The messages are the chat log over and over. The cache is the default one, scaled to their number.
A million take 3 GB in the temporary folder. With --keep, the filled database is used again.
"""

import argparse
import asyncio
import json
import random
import shutil
import time
from collections import defaultdict
from contextlib import asynccontextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median

from benchmarks.report import duration, table, times
from benchmarks.texts import CHAT, passages
from benchmarks.watching import PATIENCE, Memory, loopback
from bot.markov.text.words import PASSAGE_END, split
from bot.records import Address
from bot.services.core import open_core
from bot.settings import MB, Settings
from bot.store import channels, messages, sources
from bot.store.sqlite.migrate import MIGRATIONS
from tests.fake_discord.snowflakes import LONG_AGO_MS, snowflake_at

KEY = "be" * 32
IN_DISCORD = 500  # a channel's latest messages, which the bot checks again at each start
MESSAGES_A_SECOND = 4
RESTARTS = 3


class World:
    """Each size of text in a server of its own."""

    def __init__(self, discord, bot, size):
        self.discord, self.bot, self.size = discord, bot, size
        self.lines = passages(CHAT)
        self.words = [word for line in self.lines[:9000] for word in line.split() if word.isalpha()]
        self.random = random.Random(0)
        self.author = discord.user("author")
        [self.single], self.forty, self.five = (self._server(count) for count in (1, 40, 5))
        self.file, self.half_file = self._server(2)
        # At a million messages, each of the five has five million words.
        self.half = int(5 * size / mean(len(line.split()) for line in self.lines))

    def _server(self, count):
        server = self.discord.server()
        server.member(self.author, manage_channels=True, manage_guild=True)
        return [server.channel(f"channel{number}") for number in range(count)]

    def settings(self, folder):
        return Settings(data_dir=str(folder), database_key=KEY)

    async def prepare(self, kept):
        """Fill the bot's database, from the kept one if that was made for the same world."""
        everywhere = [self.single, *self.forty, *self.five]
        schema = [path.read_text() for path in MIGRATIONS]
        facts = json.dumps([self.size, self.author.id, [each.id for each in everywhere], schema])
        # Later migrations are applied to the kept database's copy, so they need no new one.
        if not (kept / "facts").exists() or not facts.startswith((kept / "facts").read_text()[:-2]):
            for old in kept.glob("lorem.db*"):
                old.unlink()
            async with open_core(self.settings(kept)) as core:
                await self._fill(core.database)
            (kept / "facts").write_text(facts)
        self.bot.data_dir.mkdir()
        shutil.copyfile(kept / "lorem.db", self.bot.data_dir / "lorem.db")
        async with open_core(self.settings(self.bot.data_dir)) as core:
            for channel in everywhere:
                said = channel.seed(self.lines[:IN_DISCORD], self.author)
                async with core.database.write(durable=False) as sql:
                    await self._learn(sql, [(channel, each.id, each.content) for each in said])
                    await channels.start_learning(sql, channel.id, said[-1].id)
                    await channels.update(sql, channel.id, unmeasured_words=0)  # or upkeep builds

    async def _fill(self, database):
        async with database.write() as sql:
            for channel in (self.single, *self.forty, *self.five, self.file, self.half_file):
                await channels.add(sql, Address(channel.id, channel.server.id))
                await channels.update(sql, channel.id, voice_server=channel in self.forty)
        groups = [([self.single], self.size), (self.forty, self.size)]
        moment = LONG_AGO_MS
        for group, count in groups + [([channel], self.half) for channel in self.five]:
            texts = islice(cycle(self.lines), count - IN_DISCORD * len(group))
            while page := list(islice(texts, 20_000)):
                said = [
                    (self.random.choice(group), snowflake_at(moment := moment + 1), text)
                    for text in page
                ]
                async with database.write(durable=False) as sql:
                    await self._learn(sql, said)
        for channel, count in (self.file, self.size), (self.half_file, self.half):
            async with database.write() as sql:
                source_id = await sources.begin(sql, channel.id, "file", "chat.txt")
                texts = islice(cycle(self.lines), count)
                while block := "".join(text + PASSAGE_END for text in islice(texts, 20_000)):
                    await sources.add_block(sql, source_id, block.encode(), len(block.split()))
                await sources.publish(sql, source_id, "chat")

    async def _learn(self, sql, said):
        rows = defaultdict(list)
        for channel, id, text in said:
            body, words = (text + PASSAGE_END).encode(), len(split(text))
            rows[channel.id].append(messages.Row(body, id, self.author.id, words, channel.id))
        additions = [
            messages.Addition(id, await sources.messages_source(sql, id), rows[id]) for id in rows
        ]
        await messages.append_all(sql, additions)

    async def rest(self):
        """Wait until the bot has finished what it does after a start or a build."""
        while True:
            with Memory(self.bot) as watched:
                await asyncio.sleep(0.7)
            if watched.cpu_seconds < 0.03:
                return

    async def restart(self):
        await self.bot.restart()
        await self.rest()

    def word(self):
        return self.random.choice(self.words)

    async def run(self, channel, command, **options):
        return await self.author.begin(channel, command, **options).answered(PATIENCE)

    async def lorem(self, channel):
        reply = await self.run(channel, "lorem", start=self.word(), words=30)
        assert "Again" in reply.buttons, reply

    async def rate(self, channel):
        reply = await self.run(channel, "rate", text=self.random.choice(self.lines) + " is it so")
        assert "out of 1" in reply.content, reply

    async def matrix(self, channel):
        assert (await self.run(channel, "matrix")).files

    async def complete(self, channel):
        await self.author.autocomplete(channel, "lorem", start=self.word()[:2])

    async def say(self, channel):
        command = *self.bot.command[:-1], "say", self.word(), 30, "--channel", channel.id
        run = await (await self.bot.spawn(*command)).wait(PATIENCE)
        assert run.returncode == 0, run

    @asynccontextmanager
    async def talking(self, channels):
        async def talk():
            while True:
                self.author.say(self.random.choice(channels), self.random.choice(self.lines))
                await asyncio.sleep(1 / MESSAGES_A_SECOND)

        task = asyncio.create_task(talk())
        yield
        task.cancel()


async def timed(work):
    began = time.perf_counter()
    await work
    return time.perf_counter() - began


async def paced(works, channel, seconds):
    """The mean time of each kind of request, asked in turn with pauses. A stall counts in full."""
    taken, end = defaultdict(list), time.monotonic() + seconds
    while time.monotonic() < end:
        for name, work in works.items():
            taken[name].append(await timed(work(channel)))
            await asyncio.sleep(0.1)
    return {name: mean(each) for name, each in taken.items()}


def compared(label, seconds, beside, baseline):
    print(label, duration(seconds), beside, duration(baseline), flush=True)
    return [label, duration(seconds), beside, duration(baseline), times(seconds / baseline)]


async def cold(world, voices):
    built = {}
    with Memory(world.bot) as memory:
        for channel in (*voices.values(), world.file, world.half_file, *world.five):
            built[channel] = await timed(world.lorem(channel))
            await world.rest()
    print(f"While building, the bot and its workers took at most {memory.peak // MB} MB.")
    first, said = defaultdict(list), defaultdict(list)
    for _ in range(RESTARTS):
        await world.restart()
        for channel in (world.half_file, world.file, *voices.values()):
            first[channel].append(await timed(world.lorem(channel)))
        for channel in (world.file, world.single):
            said[channel].append(await timed(world.say(channel)))
    in_turn = [await timed(world.lorem(channel)) for channel in world.five * 5][5:]
    file, half = median(first[world.file]), median(first[world.half_file])
    rows = [
        compared(f"First text after a restart, {name}", median(first[each]), "a stored file", file)
        for name, each in voices.items()
    ]
    return built, [
        *rows,
        compared(
            "`lorem say --channel`",
            median(said[world.single]),
            "a stored file",
            median(said[world.file]),
        ),
        compared("Five channels in turn, mean", mean(in_turn), "a stored file", half),
        compared("Five channels in turn, slowest", max(in_turn), "a stored file", half),
    ]


async def warm(world, name, channel, built):
    works = {
        "`/lorem`": world.lorem,
        "`/rate`": world.rate,
        "`/matrix`": world.matrix,
        "Autocomplete": world.complete,
    }
    await paced(works, channel, 1)
    # The busy stretch is long enough to hold a batch of new messages.
    idle = await paced(works, channel, 5 + 15 * world.size / 10**6)
    async with world.talking(channel.server.channels):
        busy = await paced(works, channel, 5 + 55 * world.size / 10**6)
    rows = [
        compared(f"{work} while messages arrive, {name}", busy[work], "idle", idle[work])
        for work in works
    ]
    await world.rest()
    world.words = [word for word in world.words if word.lower() != "ubuntu"]
    await world.run(channel, "channel block", word="ubuntu")
    blocked = await timed(world.lorem(channel))
    rows.append(compared(f"First `/lorem` after a block, {name}", blocked, "a rebuild", built))
    next(iter(channel.messages.values())).delete()
    erased = await timed(world.lorem(channel))
    rows.append(compared(f"First `/lorem` after a delete, {name}", erased, "a rebuild", built))
    return idle["`/lorem`"], rows


async def measure(size, kept):
    async with loopback() as (discord, bot):
        world = World(discord, bot, size)
        await world.prepare(kept or bot.folder)
        cache = max(1, Settings().cache_mb * size // 10**6)
        await bot.start(LOREM_DATABASE_KEY=KEY, LOREM_CACHE_MB=cache)
        await world.rest()
        voices = {"one channel": world.single, "40 channels": world.forty[0]}
        built, rows = await cold(world, voices)
        idle = {}
        with Memory(bot) as memory:
            for name, channel in voices.items():
                idle[name], more = await warm(world, name, channel, built[channel])
                rows += more
        rows.append(
            compared("Warm `/lorem`, 40 channels", idle["40 channels"], "one", idle["one channel"])
        )
        question = await world.run(world.single, "sources clear")
        erasing = world.author.begin_click(question, "Clear")
        cleared = await timed(erasing.until("Erased", PATIENCE))
        rows.append(["`/sources clear`, until the reply", duration(cleared), "", "", ""])
    table(f"{size:,} messages", ["Work", "Time", "Beside", "Its time", "Ratio"], rows)
    print(f"\nWhile answering, the bot and its workers took at most {memory.peak // MB} MB.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=1_000_000, help="30,000 or more")
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    given = parser.parse_args()
    asyncio.run(measure(given.messages, given.keep))


if __name__ == "__main__":
    main()

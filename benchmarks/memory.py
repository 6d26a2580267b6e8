"""The largest files through the real bot: `python -m benchmarks.memory [KIND...]`.

It needs Linux, and 3 GB in the temporary folder.
"""

import asyncio
import re
import sys
import time

from benchmarks.large_files import KINDS, large_file
from benchmarks.texts import skipped_without_data
from benchmarks.watching import PATIENCE, Memory, asking, heading, loopback, row
from bot.settings import MB
from tests.fake_discord import File

COLUMNS = "File", "MB", "Outcome", "Seconds", "CPU s", "Peak MB", "Bot alone", "Slowest /lorem, ms"
FILLERS = 3  # models of FILLER_MB of prose, which together just fit the cache
FILLER_MB = 54
# Files that take a channel to its limits step by step: the kind, its MB, and whether it replaces.
ADDITIONS = [
    *(("Prose", megabytes, False) for megabytes in (32, 30, 1, 100)),
    ("Near both word limits", 88, True),
    ("Near both word limits", 12, False),
]


class Trainer:
    """A manager who trains one channel, while a member of another server asks for text."""

    def __init__(self, discord, bot):
        self.bot = bot
        own, other = discord.server(), discord.server()
        self.channel, self.manager = own.channel("trained"), own.owner
        self.elsewhere, self.member = other.channel("asked"), other.owner
        self.fillers = [other.channel(f"filler-{number}") for number in range(FILLERS)]

    async def measure(self, label, kind, megabytes, *, replace=False):
        file = File(*large_file(kind, megabytes * MB), seconds=0.1)
        with Memory(self.bot) as memory:
            async with asking(self.member, self.elsewhere) as waits:
                began = time.perf_counter()
                reply = self.manager.begin(self.channel, "train", file=file, replace=replace)
                if replace:
                    reply = await self.manager.click(await reply.answered(), "Replace")
                await reply.until(finished, PATIENCE)
                seconds = time.perf_counter() - began
        file.data = b""
        peaks = memory.peak // MB, memory.peak_of_bot // MB
        times = f"{seconds:.1f}", f"{memory.cpu_seconds:.1f}"
        row([label, megabytes, outcome(reply), *times, *peaks, round(max(waits) * 1000)])

    async def train_fillers(self):
        file = File(*large_file("Prose", FILLER_MB * MB))
        for channel in self.fillers:
            await self.member.begin(channel, "train", file=file).until("Learned", PATIENCE)

    async def fill_cache(self):
        for channel in self.fillers:
            await self.member.run(channel, "lorem", start="the 30")


def finished(reply):
    return reply.seconds is not None and not reply.content.endswith("…")


def outcome(reply):
    text = reply.content.replace("\\", "")
    if learned := re.match(r"Learned \S+ words", text):
        return learned[0]
    if limit := re.search(r"LOREM_\w+", text):
        return f"Refused: `{limit[0]}`"
    return f"FAILED: {text}"


async def on_a_fresh_bot(kinds):
    print("\nAn untrained channel, on a bot that has just started:\n")
    heading(COLUMNS)
    for kind in kinds:
        for megabytes in (25, 100):
            async with loopback() as (discord, bot):
                trainer = Trainer(discord, bot)
                await bot.start()
                await trainer.measure(kind, kind, megabytes)


async def on_a_full_bot(kinds):
    print("\nOne channel of one bot, whose cache is filled before each file:\n")
    heading(COLUMNS)
    async with loopback() as (discord, bot):
        trainer = Trainer(discord, bot)
        await bot.start()
        await trainer.train_fillers()
        for kind, megabytes, replace in ADDITIONS:
            await trainer.fill_cache()
            label = f"{kind}, {'replacing' if replace else 'added'}"
            await trainer.measure(label, kind, megabytes, replace=replace)
        for kind in kinds:
            await trainer.fill_cache()
            await trainer.measure(f"{kind}, replacing", kind, 100, replace=True)


def that_can_be_made(kinds):
    for kind in kinds:
        with skipped_without_data(f"the file “{kind}”"):
            large_file(kind, 1000)
            yield kind


def main(kinds=KINDS):
    kinds = list(that_can_be_made(kinds))
    asyncio.run(on_a_fresh_bot(kinds))
    asyncio.run(on_a_full_bot(kinds))


if __name__ == "__main__":
    main(sys.argv[1:] or KINDS)

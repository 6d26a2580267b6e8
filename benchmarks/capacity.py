"""10,000 trained channels in 1,000 servers, through the real bot: `python -m benchmarks.capacity`.

It needs Linux, and 1 GB in the temporary folder.
"""

import asyncio
import random
import statistics
import time

from benchmarks.texts import english_books, passages
from benchmarks.watching import Memory, heading, loopback, row
from bot.settings import MB

SERVERS, CHANNELS_EACH, SHARDS = 1000, 10, 2
WORDS = 3000  # in each channel: together their models are about twice the cache's budget
SOAK_ROUNDS = 5
AT_ONCE = 4
COLUMNS = "Stage", "Commands", "A second", "Median ms", "99th percentile ms", "Peak MB", "End MB"


async def stage(label, bot, command, channels):
    """Runs a command once in each channel, several at a time."""
    waiting, seconds = iter(channels), []

    async def one_by_one():
        for channel in waiting:
            began = time.perf_counter()
            await command(channel)
            seconds.append(time.perf_counter() - began)

    began = time.perf_counter()
    with Memory(bot) as memory:
        await asyncio.gather(*(one_by_one() for _ in range(AT_ONCE)))
    rate = len(seconds) / (time.perf_counter() - began)
    percentiles = statistics.quantiles(seconds, n=100)
    times = round(percentiles[49] * 1000), round(percentiles[98] * 1000)
    row([label, f"{len(seconds):,}", round(rate), *times, memory.peak // MB, memory.latest // MB])
    bot.discord.calls.clear()
    bot.discord.interactions.clear()


async def measure():
    rng, words = random.Random(0), " ".join(passages(*english_books())).split()

    async def train(channel):
        start = rng.randrange(len(words) - WORDS)
        text = " ".join([f"channel{channel.id}", *words[start : start + WORDS]])
        await channel.server.owner.begin(channel, "train", file=("a.txt", text)).until("Learned")

    async def speak(channel):
        reply = await channel.server.owner.run(channel, "lorem", start=f"channel{channel.id} 30")
        assert not reply.ephemeral, reply  # only that channel's own model has this word

    async with loopback(SHARDS) as (discord, bot):
        servers = [discord.server() for _ in range(SERVERS)]
        channels = [server.channel("general") for _ in range(CHANNELS_EACH) for server in servers]
        await bot.start()
        heading(COLUMNS)
        await stage("`/train`", bot, train, channels)
        began = time.perf_counter()
        await bot.restart()
        restart = time.perf_counter() - began
        for number in range(1, SOAK_ROUNDS + 1):
            rng.shuffle(channels)
            await stage(f"`/lorem`, round {number}", bot, speak, channels)
        size = sum(path.stat().st_size for path in bot.data_dir.glob("lorem.db*")) // MB
        print(f"\nThe database takes {size} MB. A restart after training took {restart:.1f} s.")


def main():
    asyncio.run(measure())


if __name__ == "__main__":
    main()

"""Learning from messages: live beside a bare discord.py client, beside cobe, and at a million."""

import asyncio
import time
from collections.abc import Awaitable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from cobe.brain import Brain

from benchmarks.report import duration, table, timed, times
from benchmarks.texts import CHAT, passages
from bot.services import forgetting
from bot.services.operations import upkeep
from tests.e2e.learning import query
from tests.fake_discord import BARE_BOT, BotProcess, FakeDiscord
from tests.services.listening import GENERAL, Listening, export

CHANNELS = 1000
LIVE_MESSAGES = 100_000
COBE_MESSAGES = 50_000
BATCH = 5000
MEMBERS = 10


async def _timed(work: Awaitable[object]) -> float:
    began = time.perf_counter()
    await work
    return time.perf_counter() - began


async def _live(folder: Path, texts: list[str], *, bare: bool) -> tuple[float, float, int]:
    """Seconds by the clock and of processor time for one burst, and the messages kept."""
    async with FakeDiscord() as discord:
        discord.deadline = 120  # the closing command queues behind the whole burst
        server = discord.server()
        channels = [server.channel(f"c{number}") for number in range(CHANNELS)]
        member = server.member("m", manage_channels=True)
        async with BotProcess(discord, folder, *[BARE_BOT] * bare) as bot:
            await bot.start()
            for channel in [] if bare else channels:
                await member.run(channel, "learn on")
            for channel, text in zip(cycle(channels), islice(cycle(texts), LIVE_MESSAGES)):
                member.say(channel, text)
            process = psutil.Process(bot.pid)
            before = sum(process.cpu_times()[:2])
            reply = await member.begin(channels[0], "received" if bare else "stats").answered(120)
            used = sum(process.cpu_times()[:2]) - before
            kept = reply.content if bare else query(bot, "SELECT count(*) FROM messages")[0][0]
            return reply.seconds, used, int(kept)


async def _say(bot: Listening, texts: list[str], count: int) -> None:
    for number, text in enumerate(islice(cycle(texts), count), 1):
        bot.say(text, author=1 + number % MEMBERS)
        if number % BATCH == 0 or number == count:
            await bot.flush()


async def _beside_cobe(folder: Path, texts: list[str]) -> None:
    texts = texts[:COBE_MESSAGES]
    async with Listening(folder) as bot:
        await bot.turn_on(GENERAL)
        ours = await _timed(_say(bot, texts, len(texts))) + await _timed(bot.model())
    rows = [["Lorem Bot, encrypted, with its model built", f"{len(texts) / ours:,.0f}", ""]]
    for mode in ("live", "bulk"):
        brain = Brain(str(folder / f"{mode}.brain"))
        if mode == "bulk":
            brain.start_batch_learning()
        seconds = sum(timed(partial(brain.learn, text)) for text in texts)
        seconds += timed(brain.stop_batch_learning) if mode == "bulk" else 0
        rows.append([f"cobe, {mode}", f"{len(texts) / seconds:,.0f}", times(seconds / ours)])
    table("Learning without the gateway", ["", "Messages a second", "Lorem Bot is faster"], rows)


async def _costs(folder: Path, texts: list[str], size: int) -> dict[str, float]:
    async with Listening(folder, max_channel_words=10**8) as bot:
        await bot.turn_on(GENERAL)
        costs = {"Learn them": await _timed(_say(bot, texts, size))}
        costs["Build the model from cold"] = await _timed(bot.model())
        ids = iter(list(bot.said)[::97])
        changes = {
            "a new message": lambda: bot.say("one more message"),
            "a delete": lambda: bot.delete(next(ids)),
        }
        for name, change in changes.items():
            stored, used = [], []
            for _ in range(21):
                change()
                stored.append(await _timed(bot.flush()))
                used.append(await _timed(bot.model()))
            costs[f"Store {name}"] = median(stored)
            costs[f"Update the model after {name}"] = median(used)
        costs["Forget a tenth, off the disk"] = await _timed(forgetting.forget(bot.core, 1))
        data = export([(n, 2, text) for n, text in zip(list(bot.said)[::10], cycle(texts))])
        costs["Import a tenth as many, with ids"] = await _timed(bot.train("a.json", data))
        costs["Expire them all"] = await _timed(upkeep.expire(bot.core, GENERAL, 0))
        return costs


async def _measure(folder: Path) -> None:
    texts = passages(CHAT)
    rows = []
    for name, bare in (("Bare discord.py", True), ("Lorem Bot", False)):
        seconds, used, kept = await _live(folder, texts, bare=bare)
        rows.append([name, *(f"{n:,.0f}" for n in (kept / seconds, kept / used, kept))])
    head = ["", "A second", "A processor second", "Received or stored"]
    table(f"{LIVE_MESSAGES:,} live messages in {CHANNELS:,} channels", head, rows)
    await _beside_cobe(folder / "cobe", texts)
    small, large = [await _costs(folder / str(size), texts, size) for size in (10**5, 10**6)]
    rows = [[name, duration(small[name]), duration(large[name])] for name in small]
    table("One channel", ["", "100,000 messages", "1,000,000 messages"], rows)


def main() -> None:
    with TemporaryDirectory() as folder:
        asyncio.run(_measure(Path(folder)))

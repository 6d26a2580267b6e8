"""`/setup` in a small and a very large server, with 50 ms added to every REST call."""

import asyncio
import time
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.report import duration, table
from benchmarks.texts import CHAT, passages
from tests.fake_discord import BotProcess, FakeDiscord

MESSAGES = 150  # in each channel
PATIENCE = 300


async def _set_up(folder: Path, texts: list[str], size: int) -> list[str]:
    async with FakeDiscord() as discord, BotProcess(discord, folder) as bot:
        server, elsewhere = discord.server(), discord.server().channel("elsewhere")
        channels = [server.channel(f"c{n}", ago=timedelta(days=2)) for n in range(size)]
        lines = cycle(texts)
        for channel in channels:
            channel.seed(islice(lines, MESSAGES), ago=timedelta(days=1))
        staff = server.channel("staff", only=[discord.me])
        await bot.start()
        discord.latency = 0.05
        panel = await server.owner.run(staff, "setup")
        waits = []

        async def stand_by() -> None:
            while True:
                reply = await elsewhere.server.owner.run(elsewhere, "lorem", start="the 30")
                waits.append(reply.seconds)
                await asyncio.sleep(0.2)

        began, bystander = time.perf_counter(), asyncio.create_task(stand_by())
        await server.owner.click(panel, "Start")
        for channel in channels:
            await discord.until(lambda channel=channel: channel.posts, PATIENCE)
        learning = time.perf_counter() - began
        await discord.until(lambda: staff.posts and "done" in staff.posts[0].content, PATIENCE)
        done = time.perf_counter() - began
        bystander.cancel()
        assert f"{size * MESSAGES:,} past messages" in staff.posts[0].content
        figures = (panel.seconds, learning, done, median(waits), max(waits))
        return [str(size), *map(duration, figures)]


def main() -> None:
    texts, rows = passages(CHAT), []
    for size in (40, 500):
        with TemporaryDirectory() as folder:
            rows.append(asyncio.run(_set_up(Path(folder), texts, size)))
    head = ["Channels", "Panel", "All learn", f"{MESSAGES} past messages each read"]
    table("/setup", [*head, "Another server's /lorem, median", "Worst"], rows)

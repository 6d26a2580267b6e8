"""How much the product adds to what Python, numpy and discord.py cost anyway."""

import asyncio
import random
import subprocess
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.beside_markovify import all_books
from benchmarks.report import duration, percentile, table, timed, times
from benchmarks.texts import book, passages
from tests.fake_discord import BARE_BOT, BotProcess, FakeDiscord

SAMPLES = 3000
WARM_UP = 200


async def _sample(ask: Callable[[], Awaitable[Any]], until: Callable[[int], bool]) -> list[float]:
    seconds: list[float] = []
    while not until(len(seconds)):
        seconds.append((await ask()).seconds)
    return seconds


async def _round_trips(folder: Path) -> None:
    source = book("pride-and-prejudice")
    words = random.Random(0).sample(passages(source)[0].split(), SAMPLES)
    starts = cycle(words)
    results: dict[tuple[str, str], list[float]] = {}
    async with FakeDiscord() as discord:
        server = discord.server()
        channel, member = server.channel("general"), server.member("m", manage_channels=True)
        asks = {
            "`/lorem`, 30 words": lambda: member.run(channel, "lorem", start=f"{next(starts)} 30"),
            "Autocomplete": lambda: member.autocomplete(channel, "lorem", start=next(starts)[:3]),
        }

        async def measure(state: str) -> None:
            for name, ask in asks.items():
                seconds = await _sample(ask, lambda done: done >= WARM_UP + SAMPLES)
                results[name, state] = seconds[WARM_UP:]

        async with BotProcess(discord, folder, BARE_BOT) as bare:
            await bare.start()
            await measure("bare")
        async with BotProcess(discord, folder) as bot:
            await bot.start()
            await (await member.run(channel, "train", file=source)).until("Learned")
            await measure("idle")
            discord.upload_limit = 100 * 2**20
            books = all_books(folder)
            for name, ask in asks.items():
                results[name, "busy"] = []
                while len(results[name, "busy"]) < SAMPLES / 3:
                    training = member.begin(server.channel("other"), "train", file=books)
                    done = asyncio.create_task(training.until("Learned", 120))
                    results[name, "busy"] += await _sample(ask, lambda _, done=done: done.done())
                    await done
                    await bot.cli("train", source, "--channel", training.channel.id, "--replace")

    rows = []
    for name in asks:
        for label, share in (("median", 0.5), ("p99", 0.99)):
            bare_time, idle, busy = (
                percentile(results[name, state], share) for state in ("bare", "idle", "busy")
            )
            figures = [duration(bare_time), duration(idle), times(idle / bare_time)]
            rows.append([f"{name}, {label}", *figures, duration(busy), times(busy / idle)])
    head = ["Round trip", "Bare bot", "Lorem Bot", "÷ bare", "While training", "÷ idle"]
    table("Round trips", head, rows)


def _start_up(folder: Path) -> None:
    script = Path(sys.executable).with_name("lorem")
    commands = [sys.executable, "-c", "import numpy"], [script, "say", "the", "30"]
    run = partial(subprocess.run, check=True, capture_output=True, cwd=folder)
    env = {"LOREM_DATA_DIR": str(folder / "say")}
    rounds = [[timed(partial(run, command, env=env)) for command in commands] for _ in range(31)]
    floor, say = map(median, zip(*rounds, strict=True))
    table(
        "Start-up",
        ['`python -c "import numpy"`', "`lorem say the 30`", "Ratio"],
        [[duration(floor), duration(say), times(say / floor)]],
    )


def main() -> None:
    with TemporaryDirectory() as folder:
        _start_up(Path(folder))
        asyncio.run(_round_trips(Path(folder)))


if __name__ == "__main__":
    main()

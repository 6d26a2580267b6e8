"""Every command, button and autocomplete through the real process, on four sizes of model."""

import asyncio
import gc
import json
import random
import sys
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.beside_markovify import all_books
from benchmarks.report import duration, table
from benchmarks.texts import CHAT, book, passages
from bot.markov.text.words import fold
from tests.fake_discord import BotProcess, FakeDiscord

MESSAGES, DAYS = 1_000_000, 200
REPEATS = 21
PATIENCE = 300
SIZES = ["Tiny", "A book", "All the books", "A million messages"]
LATENCY = 0.05
SLOW_NETWORK = ["`/lorem`, 30 words", "`/lorem`, from a stand-in", "`/lorem`, 5 titles", "`/speak`"]
SLOW_NETWORK += ["Why?", "Autocomplete", "`/matrix`", "`/rate`", "`/setup`, the panel"]

Figures = defaultdict[str, dict[str, float]]


class Bench:
    """One channel in a server of its own, and a column of the figures."""

    def __init__(self, bot: BotProcess, size: str, figures: Figures) -> None:
        self.bot, self.size, self.figures = bot, size, figures
        self.server = bot.discord.server(size)
        self.channel = self.server.channel("general")
        self.manager = self.server.member("manager", manage_channels=True)
        self.words: list[str] = []
        self._random = random.Random(0)

    def word(self) -> str:
        """A word of the text, drawn by frequency."""
        return self._random.choice(self.words)

    def text(self) -> str:
        first = self._random.randrange(len(self.words) - 30)
        return " ".join(self.words[first : first + 30])

    async def time(self, name: str, work: Callable[[], Awaitable[Any]], repeats: int = 1) -> Any:
        seconds = []
        for _ in range(repeats):
            began = time.perf_counter()
            result = await work()
            seconds.append(time.perf_counter() - began)
        self.figures[name][self.size] = median(seconds)
        print(self.size, name, duration(median(seconds)), file=sys.stderr)
        return result

    async def run(self, command: str, wanted: str = "", /, **options: object) -> Any:
        reply = await self.manager.begin(self.channel, command, **options).answered(PATIENCE)
        return await reply.until(wanted, PATIENCE)

    async def say(self, length: int = 30, **options: object) -> Any:
        reply = await self.run("lorem", start=self.word(), words=length, **options)
        assert "Again" in reply.buttons, reply
        return reply

    async def confirmed(self, command: str, verb: str, wanted: str, /, **options: object) -> None:
        question = await self.run(command, **options)
        await self.manager.begin_click(question, verb).until(wanted, PATIENCE)

    async def cli(self, *arguments: object) -> None:
        run = await (await self.bot.spawn(*self.bot.command[:-1], *arguments)).wait(PATIENCE)
        assert run.returncode == 0, run


async def _learn_file(bench: Bench, path: Path) -> None:
    bench.words = [word for word in passages(path)[0].split()[:200_000] if word.isalpha()]
    await bench.time("`/train`", lambda: bench.run("train", "Learned", file=path))
    await bench.time("`lorem train`", lambda: bench.cli("train", path, "--channel", len(path.name)))


async def _learn_messages(bench: Bench) -> None:
    """The chat log over and over, by 200 members."""
    texts = [json.loads(line)["content"] for line in CHAT.read_text().splitlines()]
    bench.words = [
        word for text in passages(CHAT)[:9000] for word in text.split() if word.isalpha()
    ]
    members = [bench.server.member(f"member{number}") for number in range(199)]
    said = cycle(texts)
    for days in reversed(range(DAYS)):
        of_a_day = list(islice(said, MESSAGES // DAYS))
        bench.channel.seed(of_a_day, bench.manager, *members, ago=timedelta(days=days))
    gc.freeze()  # or collecting the server's million objects would be timed as the bot

    async def read() -> None:
        await bench.run("learn history")
        await bench.bot.discord.until(lambda: len(bench.channel.messages) > MESSAGES + 1)
        [report] = bench.channel.posts
        await bench.bot.discord.until(lambda: "Finished" in report.content, PATIENCE)

    await bench.time("`/learn history`", read)


async def _speaking(bench: Bench) -> None:
    manager, channel, run = bench.manager, bench.channel, bench.run
    reply = await bench.time("`/lorem`, first after a restart", bench.say)
    await bench.time("`/matrix`, first", lambda: run("matrix", "picture"))
    warm = {
        "`/lorem`, 30 words": bench.say,
        "`/lorem`, order 2": lambda: bench.say(order="2"),
        "`/lorem`, anywhere": lambda: bench.say(anywhere=True),
        "`/lorem`, unknown start": lambda: run("lorem", "read", start=f"{bench.word()}qz"),
        "`/lorem`, a line to write around": lambda: run("lorem", start=f"qz {bench.text()}"),
        "`/lorem`, from a stand-in": lambda: run("lorem", start="minecraft"),
        "`/lorem`, 3 sentences": lambda: run("lorem", start="3 sentences"),
        "`/lorem`, 140 characters": lambda: run("lorem", start="140 characters"),
        "`/lorem`, 5 titles": lambda: run("lorem", start="5 titles"),
        "`/lorem`, 2 paragraphs of HTML": lambda: run("lorem", start="2 paragraphs", format="html"),
        "`/lorem lorem ipsum 50`": lambda: run("lorem", "Lorem ipsum", start="lorem ipsum 50"),
        "`/speak`": lambda: run("speak"),
        "Why?": lambda: manager.begin_click(reply, "Why?").answered(),
        "Again": lambda: manager.begin_click(reply, "Again").answered(),
        "Autocomplete": lambda: manager.autocomplete(channel, "lorem", start=bench.word()[:2]),
        "`/next`": lambda: run("next", "After", word=bench.word()),
        "`/matrix`": lambda: run("matrix", "picture", around=bench.word()),
        "`/rate`": lambda: run("rate", "out of 1", text=bench.text()),
        "Rate, from the menu": lambda: manager.menu(reply, "Rate"),
        "`/setup`, the panel": lambda: bench.server.owner.run(channel, "setup"),
        "`/stats`": lambda: run("stats"),
        "`/help`": lambda: run("help"),
        "`/sources list`": lambda: run("sources list"),
        "`/channel show`": lambda: run("channel show"),
        "`/channel voice`": lambda: run("channel voice"),
        "`/channel chatter`": lambda: run("channel chatter", cooldown=0),
        "`/privacy show`": lambda: run("privacy show"),
        "`/privacy export`": lambda: run("privacy export"),
        "`/privacy mimic`": lambda: run("privacy mimic", allow=True),
        "`/learn cancel`": lambda: run("learn cancel"),
    }
    for name, work in warm.items():
        await bench.time(name, work, REPEATS)
    bench.bot.discord.latency = LATENCY
    for name in SLOW_NETWORK:
        await bench.time(f"{name}, 50 ms a REST call", warm[name], 5)
    bench.bot.discord.latency = 0
    await bench.time("`/lorem`, 10,000 words", lambda: bench.say(10_000), 3)


async def _living(bench: Bench) -> None:
    """A channel that people are talking in."""
    manager, channel, run = bench.manager, bench.channel, bench.run
    await bench.time("`/learn on`", lambda: run("learn on"))
    said = []

    async def after_message() -> None:
        said.append(manager.say(channel, bench.text()))
        await bench.say()

    async def after_delete() -> None:
        said.pop().delete()
        await bench.say()

    async def mention() -> None:
        manager.say(channel, f"{bench.bot.discord.me.mention} {bench.word()} {bench.word()}")
        asked = len(channel.messages)
        await bench.bot.discord.until(lambda: len(channel.messages) > asked)

    await bench.time("A new message, then `/lorem`", after_message, 2 * REPEATS)
    await bench.time("A delete, then `/lorem`", after_delete, REPEATS)
    await bench.time("`/learn off`", lambda: run("learn off"))
    await bench.time("`/mimic`, first", lambda: run("mimic", "Generated", member=manager))
    await bench.time(
        "`/mimic`, 30 words", lambda: run("mimic", "Generated", member=manager, start="30"), REPEATS
    )
    await bench.time("A mention", mention, REPEATS)


async def _rebuilding(bench: Bench) -> None:
    """A file joins the channel, whose model must then be built again."""
    await bench.say()
    training = asyncio.create_task(bench.run("train", "Learned", file=("a.txt", bench.text())))
    seconds = [(await bench.say()).seconds]
    while not training.done():
        seconds.append((await bench.say()).seconds)
    await training
    bench.figures["`/lorem`, slowest during a rebuild"][bench.size] = max(seconds)


async def _blocking(bench: Bench) -> None:
    """Blocks 1,000 words from a book, rare ones mostly, and goes on speaking of the others."""
    candidates = {fold(word) for word in passages(book("don-quixote"))[0].split()}
    blocked = random.Random(0).sample(sorted(filter(str.isalpha, candidates)), 1000)
    bench.words = [word for word in bench.words if fold(word) not in set(blocked)][:5000]
    batches = [",".join(blocked[first : first + 200]) for first in range(0, 1000, 200)]
    parts = cycle(batches)
    await bench.time("`/channel block`", lambda: bench.run("channel block", word=next(parts)), 5)
    await bench.time("`/lorem`, first after blocking", bench.say)
    await bench.time("`/lorem`, 1,000 blocked words", bench.say, REPEATS)
    await bench.time(
        "`/channel unblock`", lambda: bench.run("channel unblock", word=next(parts)), 5
    )


async def _command_line(bench: Bench) -> None:
    model = "--channel", bench.channel.id
    commands = {
        "say": ("say", bench.word(), 30),
        "say --count 1000 --order 2": ("say", "--count", 1000, "--order", 2, "--words", 30),
        "say --explain": ("say", bench.word(), 30, "--explain"),
        "say 5 titles --format json": ("say", 5, "titles", "--format", "json"),
        "sources": ("sources",),
        "next": ("next", bench.word()),
        "matrix --plot": ("matrix", "--plot", "matrix.png"),
        "rate": ("rate", bench.text()),
        "stats": ("stats",),
    }
    for name, arguments in commands.items():
        await bench.time(f"`lorem {name}`", lambda given=arguments: bench.cli(*given, *model), 3)


async def _erasing(bench: Bench) -> None:
    other = bench.server.member("other")
    await bench.run("learn on")
    other.say(bench.channel, bench.text())
    await bench.time(
        "`/sources remove`, a member",
        lambda: bench.confirmed("sources remove", "Remove", "Erased", member=other),
    )
    await bench.time(
        "`/privacy forget`", lambda: bench.confirmed("privacy forget", "Forget me", "erased")
    )
    await bench.time("`/privacy resume`", lambda: bench.run("privacy resume"))
    await bench.time("`lorem forget`", lambda: bench.cli("forget", other.id))
    await bench.time(
        "`/sources clear`", lambda: bench.confirmed("sources clear", "Clear", "Erased")
    )


async def _operating(bench: Bench) -> None:
    for command in ("corpora",), ("health",), ("doctor",), ("backup", "backup.db"):
        await bench.time(f"`lorem {command[0]}`", lambda given=command: bench.cli(*given))
    await bench.bot.stop()
    await bench.time("`lorem restore`", lambda: bench.cli("restore", "backup.db"))
    await bench.time("`lorem run`, until ready", bench.bot.start)


async def _measure(folder: Path) -> None:
    figures: Figures = defaultdict(dict)
    tiny = folder / "tiny.txt"
    tiny.write_text(" ".join(passages(book("alice-in-wonderland"))[0].split()[2000:2500]))
    async with FakeDiscord() as discord, BotProcess(discord, folder) as bot:
        discord.upload_limit = 100 * 2**20
        benches = [Bench(bot, size, figures) for size in SIZES[: 3 + CHAT.exists()]]
        await bot.start()
        for bench, path in zip(benches, [tiny, book("moby-dick"), all_books(folder)], strict=False):
            await _learn_file(bench, path)
        for bench in benches[3:]:
            await _learn_messages(bench)
        whole = Bench(bot, "All of the above", defaultdict(dict))
        await _operating(whole)
        for stage in (_speaking, _command_line, _living, _rebuilding, _blocking, _erasing):
            for bench in benches:
                await stage(bench)
        assert not discord.violations, discord.violations
    rows = [
        [name, *(duration(cells[size]) if size in cells else "" for size in SIZES)]
        for name, cells in figures.items()
    ]
    table("Every command", ["Work", *SIZES], rows)
    rows = [[name, duration(*cells.values())] for name, cells in whole.figures.items()]
    table("Operating a database that holds all four", ["Work", "Time"], rows)


def main() -> None:
    with TemporaryDirectory() as folder:
        asyncio.run(_measure(Path(folder)))


if __name__ == "__main__":
    main()

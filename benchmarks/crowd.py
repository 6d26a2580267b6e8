"""Bored members all at once, and what bystanders notice: `python -m benchmarks.crowd [SECONDS]`.

The bot has its default settings, every REST call takes 50 ms more, and nobody passes the rate
limit. It needs Linux and the sample chat log.
"""

import asyncio
import json
import random
import sys
import time
from itertools import count, cycle

from benchmarks.report import duration, percentile, table
from benchmarks.texts import CHAT, passages
from benchmarks.watching import PATIENCE, Memory, loopback
from bot.settings import MB

WORDS = 5_000_000
PACE = 1.05  # seconds between one member's commands, which is just within the rate limit
SPELLINGS = ["a", "A", "a.", "a!", "a?", "a,"]
ACCENTS = "accents.txt", "a" + "\u0301\u0316" * (MB // 4)


def export(lines):
    """A Discord export, whose messages are held one by one, as learned ones are."""
    messages, words = [], 0
    for number, line in enumerate(cycle(lines), 10**17):
        messages.append({"id": str(number), "content": line, "author": {"id": str(10**17)}})
        if (words := words + len(line.split())) >= WORDS:
            break
    messages[0] |= {"type": "Default", "isPinned": False}
    return json.dumps({"messages": messages}, separators=",:")


class Crowd:
    def __init__(self):
        self.loops = []

    def every(self, seconds, act):
        """Acts on time, whether or not the last act has had its answer."""

        async def loop():
            while True:
                act()
                await asyncio.sleep(seconds)

        self.loops.append(asyncio.create_task(loop()))

    def asks(self, member, channel, command, /, **options):
        replies = []
        self.every(PACE, lambda: replies.append(member.begin(channel, command, **options)))
        return replies


async def _prepare(discord, bot, rng, lines):
    home, second, third = (discord.server() for _ in range(3))
    large, spelled, brackets = map(home.channel, ("large", "spelled", "brackets"))
    quiet, drawing = second.channel("quiet"), third.channel("drawing")
    (bot.folder / "large.json").write_text(export(lines))
    await bot.start(LOREM_COMMANDS_PER_10_SECONDS=None)
    training = await bot.spawn(*bot.command[:-1], "train", "large.json", "--channel", large.id)
    assert not (await training.wait(PATIENCE)).returncode, training
    for channel in large, spelled, brackets:
        await home.owner.run(channel, "learn on")
    joker = home.member("joker")
    for _ in range(100):
        joker.say(spelled, " ".join(rng.choices(SPELLINGS, k=200)))
    for _ in range(5):
        words = ["".join(rng.choices("([{", k=100)) for _ in range(4)]
        joker.say(brackets, " ".join(rng.choices(words, k=19)))
    for number in range(20):
        thread = large.thread(f"private {number}", private=True, members=[home.owner])
        await home.member("m", manage_channels=True, manage_threads=True).run(
            thread, "channel chatter", cooldown=1
        )
    await joker.begin(large, "lorem", start="the 30").answered(PATIENCE)
    return large, spelled, brackets, quiet, drawing, joker


async def measure(seconds):
    rng, lines = random.Random(0), passages(CHAT)
    async with loopback() as (discord, bot):
        large, spelled, brackets, quiet, drawing, joker = await _prepare(discord, bot, rng, lines)
        home, crowd, numbers = large.server, Crowd(), count()
        discord.latency = 0.05
        discord.fail("GET /channels/*", 429, retry_after=12, times=3)
        talker, role = home.member("talker"), home.role("edited")
        long_words = " ".join(f"{number}{'w' * 90}" for number in range(60))
        manager = drawing.server.member("manager", manage_channels=True)
        keys = []
        with Memory(bot) as memory:
            crowd.every(0.25, lambda: talker.say(large, f"{rng.choice(lines)} n{next(numbers)}"))
            crowd.every(2, lambda: role.update(manage_messages=bool(next(numbers) % 2)))
            typing = {"start": "a a a a a a a a"}
            crowd.every(
                0.1,
                lambda: keys.append(
                    asyncio.create_task(joker.autocomplete(spelled, "lorem", **typing))
                ),
            )
            home.owner.begin(spelled, "learn history")
            loads = {
                "Five members: `/lorem the 10000`": [
                    crowd.asks(home.member("m"), large, "lorem", start="the 10000")
                    for _ in range(5)
                ],
                "Four members: a six-word `/rate`": [
                    crowd.asks(home.member("m"), large, "rate", text="how do I install the driver")
                    for _ in range(4)
                ],
                "`/mimic` of brackets, 10000": [
                    crowd.asks(joker, brackets, "mimic", member=joker, start="10000")
                ],
                "Three members: long `/matrix` texts": [
                    crowd.asks(drawing.server.member("m"), drawing, "matrix", text=long_words)
                    for _ in range(3)
                ],
                "A manager: 1 MB of accents": [crowd.asks(manager, drawing, "train", file=ACCENTS)],
                "**Bystander, same channel**": [
                    crowd.asks(home.member("b"), large, "lorem", start="the 30")
                ],
                "**Bystander, another server**": [
                    crowd.asks(quiet.server.member("b"), quiet, "lorem", start="the 30")
                ],
            }
            await asyncio.sleep(seconds)
            for loop in crowd.loops:
                loop.cancel()
            await asyncio.gather(*keys)
            loads = {name: [each for some in all for each in some] for name, all in loads.items()}
            for name, replies in loads.items():
                if "Bystander" in name:
                    await asyncio.gather(*(reply.answered(PATIENCE) for reply in replies))
                    assert not any(reply.ephemeral for reply in replies), name
            rows = [_row(name, replies) for name, replies in loads.items()]
        began = time.perf_counter()
        assert await bot.stop() == 0
        stopping = time.perf_counter() - began
    table("A crowd", ["Who", "Asked", "Answered", "Told “busy”", "Median", "Slowest"], rows)
    print(f"\nPeak memory {memory.peak // MB} MB. SIGTERM obeyed in {duration(stopping)}.")


def _row(name, replies):
    ended = [reply for reply in replies if reply.seconds is not None]
    seconds = [reply.seconds for reply in ended if "I am busy" not in reply.content]
    counts = len(replies), len(seconds), len(ended) - len(seconds)
    times = [duration(percentile(seconds, share)) if seconds else "" for share in (0.5, 1)]
    return [name, *map(str, counts), *times]


def main():
    asyncio.run(measure(float(sys.argv[1]) if sys.argv[1:] else 60))


if __name__ == "__main__":
    main()

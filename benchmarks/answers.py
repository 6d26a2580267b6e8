"""How often `/lorem START` gets a public text, from the real bot as its channel learns.

The everyday words are model-written and held out: never extend a corpus from that list. The lines
of chat are real, typed as they were sent, and are not among the messages learned.
"""

import asyncio
import json
import random
from pathlib import Path

from benchmarks.texts import CHAT
from benchmarks.watching import PATIENCE, heading, loopback, row
from tests.e2e.learning import query

WORDS = Path(__file__).with_name("everyday_words.txt")
LINES = 300
SIZES = 0, 1, 300, 20_000


async def shares(member, channel, starts):
    """The share that is answered in public, and the share that the channel's own voice answers."""
    replies = [
        await member.begin(channel, "lorem", start=start).answered(PATIENCE) for start in starts
    ]
    texts = [reply.content for reply in replies if not reply.ephemeral]
    own = [text for text in texts if "\n-# " not in text]
    return [f"{len(some) / len(starts):.1%}" for some in (texts, own)]


async def measure():
    words = WORDS.read_text().split()
    chat = [json.loads(line)["content"] for line in CHAT.read_bytes().splitlines()]
    lines = random.Random(0).sample(chat[SIZES[-1] :], LINES)
    async with loopback() as (discord, bot):
        server = discord.server()
        channel, member = server.channel("general"), server.member("m", manage_channels=True)
        await bot.start()
        await member.run(channel, "learn on")
        own = "From its own voice"
        heading(["Messages", "Stored", f"{len(words)} words", own, f"{LINES} lines of chat", own])
        said = 0
        for size in SIZES:
            for text in chat[said:size]:
                member.say(channel, text)
            said = size
            await discord.gateway.delivered()
            found = [await shares(member, channel, starts) for starts in (words, lines)]
            [[stored]] = query(bot, "SELECT count(*) FROM messages")
            row([f"{size:,}", f"{stored:,}", *found[0], *found[1]])


def main():
    asyncio.run(measure())

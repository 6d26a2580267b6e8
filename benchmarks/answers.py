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

WORDS = Path(__file__).with_name("everyday_words.txt")
LINES = 300
SIZES = 0, 1, 300, 20_000


async def shares(member, channel, starts):
    replies = [
        await member.begin(channel, "lorem", start=start).answered(PATIENCE) for start in starts
    ]
    # A small line under the text says that a bundled corpus stood in.
    public = [reply.content.partition("\n-# ") for reply in replies if not reply.ephemeral]
    longer = sum(len(text.split()) > 1 for text, _, _ in public)
    own = sum(not line for _, _, line in public)
    return [f"{some / len(starts):.1%}" for some in (len(public), longer, own)]


async def measure():
    words = WORDS.read_text().split()
    chat = [json.loads(line)["content"] for line in CHAT.read_bytes().splitlines()]
    lines = random.Random(0).sample(chat[SIZES[-1] :], LINES)
    async with loopback() as (discord, bot):
        server = discord.server()
        channel, member = server.channel("general"), server.member("m", manage_channels=True)
        await bot.start()
        await member.run(channel, "learn on")
        heading(["Messages", "Starts", "Public", "More than one word", "In the channel's voice"])
        said = 0
        for size in SIZES:
            for text in chat[said:size]:
                member.say(channel, text)
            said = size
            await discord.gateway.delivered()
            for name, starts in ("everyday words", words), ("lines of chat", lines):
                found = await shares(member, channel, starts)
                row([f"{size:,}", f"{len(starts)} {name}", *found])


def main():
    asyncio.run(measure())

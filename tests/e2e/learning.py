"""What the tests of learning ask the bot again and again."""

import json
from contextlib import closing

from bot.store.sqlite.connection import connect
from tests.store.pages import plain_bytes

HISTORY = "GET /channels/*/messages"


async def known(member, channel, words):
    """Those of the words that the voice there knows. None is in the default corpus."""
    replies = {word: await member.run(channel, "next", word=word) for word in words.split()}
    return " ".join(word for word, reply in replies.items() if not reply.ephemeral)


async def held(member, channel):
    """The texts that the bot stores of a member, oldest first."""
    (data,) = (await member.run(channel, "privacy export")).files.values()
    messages = sorted(json.loads(data)["messages"], key=lambda each: int(each["message_id"] or 0))
    return [each["text"] for each in messages if each["text"]]


async def confirmed(member, channel, command, button, outcome, /, **options):
    question = await member.run(channel, command, **options)
    return await (await member.click(question, button)).until(outcome)


async def forget(member, channel):
    return await confirmed(member, channel, "privacy forget", "Forget me", "Done")


async def report(channel, ending="Finished"):
    """The bot's last report on a history read, once it has ended."""
    await channel.discord.until(lambda: channel.posts and ending in channel.posts[-1].content)
    return channel.posts[-1].content


async def read_history(manager, channel, ending="Finished", **options):
    posts = len(channel.posts)
    assert not (await manager.run(channel, "learn history", **options)).ephemeral
    await channel.discord.until(lambda: len(channel.posts) > posts)
    return await report(channel, ending)


async def caught_up(bot, channel, times=1):
    line = f"Caught up with channel {channel.id}"
    await bot.discord.until(lambda: bot.runs[-1].stderr.count(line) >= times)


def on_disk(bot, text):
    return text.encode() in plain_bytes(bot.data_dir / "lorem.db", bot.env["LOREM_DATABASE_KEY"])


def query(bot, statement):
    with closing(connect(bot.data_dir / "lorem.db", bot.env["LOREM_DATABASE_KEY"])) as database:
        return database.execute(statement).fetchall()

"""kill -9 at random moments. LOREM_TEST_KILLS says how many, shared among the four tests."""

import asyncio
import os
import random
import secrets
import time
from contextlib import closing

import pytest

from bot.store.sqlite.connection import connect
from bot.store.sqlite.file import examine
from tests.e2e.mishaps import all_end, assert_intact, column, outcome, prose, says, train, workers
from tests.fake_discord import eventually

ROUNDS = range(-(-int(os.environ.get("LOREM_TEST_KILLS", "8")) // 4))


@pytest.fixture
def kill_within(stopped_bot):
    """Kills the bot at a random moment of the next seconds, and sees its workers leave."""
    rng = random.Random(len(ROUNDS))

    async def kill(seconds):
        await asyncio.sleep(rng.uniform(0, seconds))
        children = workers(stopped_bot)
        await stopped_bot.kill()
        await all_end(children)
        await stopped_bot.runs[-1].wait()  # for any that began since: they share its output
        (stopped_bot.data_dir / "starts").unlink(missing_ok=True)  # or restarts would back off

    return kill


async def timed(work):
    began = time.monotonic()
    await work
    return time.monotonic() - began


def confirmed(reply, text):
    return any(text in message.content for message in reply.messages)


async def test_training(bot, server, alice, kill_within):
    async def replace(channel, file):
        question = await alice.run(channel, "train", file=file, replace=True)
        return await alice.click(question, "Replace")

    async def prepared():
        channel = server.channel("trained")
        await train(alice, channel, prose("Aardvark"))
        return channel

    file = prose("Badger", 900_000)
    seconds = await timed(train(alice, await prepared(), file))
    for number in ROUNDS:
        channel, replacing = await prepared(), number % 2
        if replacing:
            reply = await replace(channel, file)
        else:
            reply = alice.begin(channel, "train", file=file)
        await kill_within(seconds * 1.2)
        await bot.start()

        assert_intact(bot)
        learned = await says(alice, channel, "Badger")
        kept = await says(alice, channel, "Aardvark")
        print("learned" if learned else "not learned")
        assert learned or not confirmed(reply, "Learned")
        assert kept == (not (learned and replacing))
        words = 900_000 * learned + 100 * kept
        assert f"({words:,} words" in (await alice.run(channel, "stats")).content
        assert "Rebuilding" not in bot.log  # a model is published with its file, or not at all


async def test_learning(bot, discord, server, alice, bob, kill_within):
    async def begin():
        channel = server.channel("learning")
        past = channel.seed([f"old message {number}" for number in range(1500)], bob)
        await alice.run(channel, "learn on")
        await alice.run(channel, "learn history")
        await discord.until(lambda: channel.posts)  # the reading is under way
        return channel, past

    def finished(channel):
        return discord.until(lambda: any("Finished" in post.content for post in channel.posts))

    def stored(channel):
        return column(bot, "SELECT message_id FROM messages WHERE channel_id = ?", channel.id)

    async def chat(channel, said):
        while True:
            said += [bob.say(channel, f"new message {len(said)}") for _ in range(5)]
            said.pop(-4).delete()
            await asyncio.sleep(0.01)

    seconds = await timed(finished((await begin())[0]))
    for _ in ROUNDS:
        channel, said = await begin()
        said = list(said)
        chatting = asyncio.create_task(chat(channel, said))
        await kill_within(seconds * 1.2)
        chatting.cancel()
        print(f"{len(stored(channel))} of {len(said)} stored")
        await bot.start()

        assert_intact(bot)
        await finished(channel)
        expected = sorted(message.id for message in said)
        await eventually(lambda: sorted(stored(channel)) == expected)  # noqa: B023
        assert f"({3 * len(said):,} words" in (await bob.run(channel, "stats")).content


async def test_forgetting(bot, server, channel, alice, kill_within):
    def held(member):
        return column(bot, "SELECT count(*) FROM messages WHERE author_id = ?", member.id)[0]

    async def begin():
        member = server.member("leaver")
        rows = "".join(f"{member.id},leaver,2024-01-01,Aardvark {n},,\n" for n in range(10_000))
        export = "export.csv", f"AuthorID,Author,Date,Content,Attachments,Reactions\n{rows}"
        await train(alice, channel, export)
        assert held(member) == 10_000
        question = await member.run(channel, "privacy forget")
        return member, member.begin_click(question, "Forget me")

    await alice.run(channel, "learn on")
    alice.say(channel, "Badger stays")
    seconds = await timed(outcome((await begin())[1]))
    for _ in ROUNDS:
        member, reply = await begin()
        await kill_within(seconds * 1.2)
        print(f"{held(member)} left")
        assert not (confirmed(reply, "Done") and held(member))
        await bot.start()

        assert_intact(bot)
        if "opted out" not in (await member.run(channel, "privacy show")).content:
            assert held(member) == 10_000
            question = await member.run(channel, "privacy forget")
            await (await member.click(question, "Forget me")).until("Done")
        await eventually(lambda: not held(member))  # noqa: B023
        assert not await says(alice, channel, "Aardvark")
        assert await says(alice, channel, "Badger")
        assert column(bot, "SELECT id FROM slots WHERE instr(body, CAST('Aard' AS BLOB))") == []


async def test_encrypting(stopped_bot, channel, alice, kill_within):
    bot, path = stopped_bot, stopped_bot.data_dir / "lorem.db"
    await bot.start(LOREM_DATABASE_KEY="")
    await train(alice, channel, prose("Aardvark", 1_500_000))
    await bot.stop()
    plain, key = path.read_bytes(), secrets.token_hex(32)

    async def begin():
        path.write_bytes(plain)
        await bot.launch(LOREM_DATABASE_KEY=key)
        async with asyncio.timeout(30):
            while not (any(bot.data_dir.glob("*.drafts/*")) or bot.stdout):
                await asyncio.sleep(0.002)

    await begin()
    seconds = await timed(bot.discord.until(lambda: bot.stdout))
    for _ in ROUNDS:
        assert await bot.stop() == 0
        await begin()
        await kill_within(seconds * 1.2)
        opener = examine(path, key).key
        print("encrypted" if opener else "still plain")
        with closing(connect(path, opener)) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        await bot.start()

        assert_intact(bot)
        assert "(1,500,000 words" in (await alice.run(channel, "stats")).content
        files = [each for each in bot.data_dir.glob("lorem.*") if each.is_file()]
        assert not any(b"Aardvark" in each.read_bytes() for each in files)
        assert not any(bot.data_dir.glob("*.drafts/*"))

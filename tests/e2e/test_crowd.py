"""What one member asks for costs nobody else. benchmarks/crowd.py has the times and the memory."""

import asyncio
import random

import pytest

from tests.e2e.mishaps import outcome, workers
from tests.e2e.speaking import refusal, teach, words_of


@pytest.fixture
def stranger(discord):
    """Someone in another server, and their channel."""
    server = discord.server("elsewhere")
    return server.member("stranger", manage_channels=True), server.channel("quiet")


async def test_long_texts_fill_a_bounded_queue_that_short_ones_pass(bot, server, channel, bob):
    flood = [
        member.begin(channel, "lorem", start="the 10000")
        for member in [server.member(f"bored {number}") for number in range(5)]
        for _ in range(6)
    ]
    assert len(words_of(await bob.run(channel, "lorem", start="the 30"))) == 30
    assert any(reply.seconds is None for reply in flood), "it did not wait for them"
    assert "busy" in refusal(await flood[-1].answered())
    assert "lorem.txt" in (await flood[0].answered()).files
    assert await bot.stop() == 0
    assert all(reply.seconds is not None for reply in flood), "each was told something"


async def test_a_word_of_many_spellings_stalls_no_other_server(stranger, bot, channel, alice, bob):
    rng = random.Random(0)
    await alice.run(channel, "learn on")
    for _ in range(100):
        bob.say(channel, " ".join(rng.choices(["a", "A", "a.", "a!", "a?", "a,"], k=200)))
    keys = [bob.autocomplete(channel, "lorem", start="a a a a a a a a") for _ in range(15)]
    member, place = stranger
    *offers, reply = await asyncio.gather(*keys, member.run(place, "lorem", start="the 30"))
    assert len(words_of(reply)) == 30
    assert all(offer.choices for offer in offers)


async def test_words_of_brackets_are_no_endless_job(bot, channel, alice, bob):
    rng = random.Random(0)
    words = ["".join(rng.choices("([{", k=100)) for _ in range(4)]
    await alice.run(channel, "learn on")
    for _ in range(5):
        bob.say(channel, " ".join(rng.choices(words, k=19)))
    reply = await bob.run(channel, "mimic", member=bob, start="10000")
    assert "lorem.txt" in reply.files or "too few" in refusal(reply)


async def test_a_file_of_stacked_accents_is_soon_done_with(bot, channel, alice):
    accents = "accents.txt", "a" + "\u0301\u0316" * 250_000 + " and then some words"
    assert "Learned" in await outcome(alice.begin(channel, "train", file=accents))


async def test_a_stuck_picture_holds_up_no_text_and_no_file(stranger, bot, channel, bob):
    await bob.run(channel, "matrix", text="the first picture starts its worker")
    stuck = workers(bot)
    for worker in stuck:
        worker.suspend()
    pictures = [bob.begin(channel, "matrix", text="a b " * 1000) for _ in range(5)]
    member, place = stranger
    await teach(member, place, "The yak eats moss. " * 50_000)
    assert words_of(await member.run(place, "lorem", start="yak 2", order="1")) == ["yak", "eats"]
    assert "busy" in refusal(await pictures[-1].answered())
    for worker in stuck:
        worker.resume()
    assert "matrix.png" in (await pictures[0].answered()).files

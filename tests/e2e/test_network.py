"""Faults between the bot and Discord."""

import pytest

from tests.e2e.mishaps import prose, says, train
from tests.fake_discord import eventually

CALLBACK = "POST /interactions/*/callback"


async def test_a_resumed_session_replays_what_was_missed(bot, discord, channel, alice, bob):
    await alice.run(channel, "learn on")
    regretted = bob.say(channel, "Aardvark was a mistake")
    assert await says(bob, channel, "Aardvark")

    discord.gateway.drop()
    regretted.delete()
    bob.say(channel, "Badger came in the gap")
    await discord.gateway.delivered()
    assert await says(bob, channel, "Badger")
    assert not await says(bob, channel, "Aardvark")
    assert (len(discord.gateway.identifies), discord.gateway.resumes) == (1, 1)


async def test_a_new_session_catches_up_from_the_history(bot, discord, channel, alice, bob):
    await alice.run(channel, "learn on")
    regretted, edited = bob.say(channel, "Aardvark was a mistake"), bob.say(channel, "Coyote too")
    assert await says(bob, channel, "Aardvark")

    discord.gateway.drop(resumable=False)
    regretted.delete()
    edited.edit("Dingo instead")
    bob.say(channel, "Badger came in the gap")
    await discord.gateway.delivered()
    await eventually(lambda: says(bob, channel, "Badger"))
    known = [await says(bob, channel, word) for word in ("Aardvark", "Coyote", "Dingo")]
    assert known == [False, False, True]
    first, second = discord.gateway.identifies
    assert second - first > 4.9  # Discord allows one in five seconds


async def test_sigterm_while_reconnecting(bot, discord):
    discord.gateway.drop(resumable=False)
    await bot.logged("session has been invalidated")
    await discord.until(lambda: discord.gateway.handshakes == 3)  # the first, a resume, a new one
    assert await bot.stop() == 0


async def test_a_failed_first_handshake_is_tried_again(stopped_bot, discord, channel, bob):
    stopped_bot.allow_tracebacks = True  # discord.py logs the failure with one
    discord.gateway.failing_handshakes = 1
    await stopped_bot.start()
    assert await says(bob, channel, "the")
    assert (discord.gateway.handshakes, len(discord.gateway.identifies)) == (2, 1)


async def test_429_and_5xx_replies_are_waited_out(stopped_bot, discord, channel, alice, bob):
    channel.seed([f"Aardvark number {number}" for number in range(250)], bob)
    failures = [
        discord.fail("GET /gateway/bot", 429),
        discord.fail("PUT /applications/*/commands", 502),
        discord.fail(CALLBACK, 429),
        discord.fail(CALLBACK, 500, skip=1),
        discord.fail("GET /channels/*/messages", 429, times=2),
        discord.fail("GET /channels/*/messages", 500, skip=1),
    ]
    await stopped_bot.start()
    assert await says(bob, channel, "the")
    assert "Learned" in await train(alice, channel, prose("Badger"))
    await alice.run(channel, "learn history")
    await discord.until(lambda: any("Finished" in post.content for post in channel.posts))
    assert "850 words" in (await bob.run(channel, "stats")).content
    assert all(failure.hits == failure.times for failure in failures)


async def test_a_defer_whose_answer_was_lost_is_filled_in(bot, discord, channel, bob):
    discord.lose_answer(CALLBACK)
    reply = await bob.run(channel, "lorem", start="10000", order="1", corpus="lorem", seed=1)
    assert reply.deferred and not reply.ephemeral
    assert len(reply.files["lorem.txt"].split()) == 10_000


async def test_a_reply_whose_answer_was_lost_stays_whole(bot, discord, channel, bob):
    discord.lose_answer(CALLBACK)
    reply = await bob.run(channel, "lorem", start="1000", order="1", corpus="lorem", seed=1)
    await reply.until(lambda _: reply.edits)
    assert len(reply.files["lorem.txt"].split()) == 1000 and len(reply.messages) == 1


async def test_a_press_whose_answer_was_lost_takes_effect(bot, discord, server, channel):
    admin = server.member("admin", manage_guild=True, manage_channels=True)
    question = await admin.run(channel.thread("side"), "channel voice", corpus="lorem")
    panel = await admin.run(channel, "setup")
    for message, label, outcome in (question, "Go ahead", "Voice"), (panel, "Start", "Started"):
        discord.lose_answer(CALLBACK)
        await (await admin.click(message, label)).until(outcome)


async def test_an_outage_at_the_start_is_one_line(stopped_bot, discord):
    discord.fail("PUT /applications/*/commands", 503)
    run = await (await stopped_bot.launch()).wait()
    assert run.returncode == 1
    assert "Discord did not let the bot start" in run.stderr.splitlines()[-1]


async def test_restarts_back_off_until_a_clean_stop(bot, discord):
    for _ in range(3):
        assert "Waiting" not in bot.log
        await bot.kill()
        await bot.start()
    assert "Waiting 1 s" in bot.log
    assert discord.gateway.identifies[-1] - discord.gateway.identifies[-2] > 1

    await bot.kill()
    await bot.launch()
    await bot.logged("Waiting 2 s")
    await bot.restart()
    assert "Waiting" not in bot.runs[-1].stderr


async def test_a_session_outlives_seconds_without_network(bot, discord, channel, alice, bob):
    await alice.run(channel, "learn on")
    regretted = bob.say(channel, "Aardvark was a mistake")
    for number in range(600):  # more than are checked again in a new session
        bob.say(channel, f"x{number}")
    assert await says(bob, channel, "Aardvark")
    discord.gateway.go_down(3)
    regretted.delete()
    await discord.gateway.delivered()
    assert not await says(bob, channel, "Aardvark")
    assert (len(discord.gateway.identifies), discord.gateway.resumes) == (1, 1)


async def test_sigterm_without_network(bot, discord):
    discord.gateway.go_down(60)
    await bot.logged("Can't reach the gateway")
    assert await bot.stop() == 0


async def test_a_refused_sync_is_printed_and_found_by_the_doctor(stopped_bot, discord):
    said = "Max number of daily application command creates has been reached"
    discord.fail("PUT /applications/*/commands", 400, code=30034, message=said)
    run = await (await stopped_bot.launch()).wait()
    assert run.returncode == 1
    assert f"{said} (code 30034)" in run.stderr.splitlines()[-1]
    doctor = await stopped_bot.cli("doctor")
    assert doctor.returncode == 1 and said in doctor.stdout
    await stopped_bot.start()
    assert (await stopped_bot.cli("doctor")).returncode == 0


@pytest.mark.parametrize("refused", ["GET /users/@me", "PUT /applications/*/commands"])
async def test_every_failed_start_backs_off(stopped_bot, discord, refused):
    discord.fail(refused, 401, times=3)
    for _ in range(3):
        assert (await (await stopped_bot.launch()).wait()).returncode == 1
    assert "Waiting" not in stopped_bot.log
    await stopped_bot.start()
    assert "Waiting 1 s" in stopped_bot.log


async def test_it_waits_when_the_days_connections_are_nearly_spent(stopped_bot, discord):
    discord.gateway.identifies += [0] * 950
    await stopped_bot.launch()
    await stopped_bot.logged("Waiting 86400 s")
    assert not discord.gateway.handshakes

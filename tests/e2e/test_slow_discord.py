"""When Discord is slow or failing, only the job that asked it has to wait."""

import asyncio

from tests.e2e.learning import HISTORY, caught_up, held, known, query, read_history, report
from tests.e2e.mishaps import large_prose, stalled_training
from tests.fake_discord import eventually

EDIT = "PATCH /channels/*/messages/*"


async def stays_responsive(member, channel, word):
    """Both a command and the learning of a message get through."""
    member.say(channel, word)
    assert await known(member, channel, word) == word


async def test_a_stalled_notice_holds_up_nobody(bot, discord, server, channel, alice, bob):
    other = server.channel("other")
    await alice.run(other, "learn on")
    receipt = discord.hold("POST /interactions/*")
    await alice.run(channel, "learn on")
    await stays_responsive(bob, other, "xother")
    await stays_responsive(bob, channel, "xhere")
    receipt.release()


async def test_nothing_from_before_a_late_notice_is_learned(bot, discord, channel, alice, bob):
    discord.fail("POST /interactions/*", 429, retry_after=0.5)
    notice = alice.begin(channel, "learn on")
    await discord.until(lambda: discord.requests("POST /interactions/*"))
    bob.say(channel, "xearly")
    await notice.answered()
    bob.say(channel, "xlate")
    await held(bob, channel)
    await bot.restart()
    await caught_up(bot, channel)
    assert await held(bob, channel) == ["xlate"]


async def test_a_notice_that_does_not_come_back_is_caught_up(bot, discord, channel, alice, bob):
    receipt = discord.hold("POST /interactions/*")
    with discord.unseen():
        await alice.run(channel, "learn on")
    bob.say(channel, "xmeanwhile")
    await discord.gateway.delivered()
    receipt.release()
    await caught_up(bot, channel)
    assert await held(bob, channel) == ["xmeanwhile"]


async def test_a_stalled_report_holds_up_nobody(bot, discord, channel, alice, bob):
    await alice.run(channel, "learn on")
    ending = discord.hold(EDIT)
    assert "still off" not in await read_history(alice, channel)
    await stays_responsive(bob, channel, "xword")
    assert "Reading" not in (await bob.run(channel, "stats")).content
    ending.release()


async def test_a_stalled_question_about_a_thread_holds_up_nobody(bot, discord, channel, alice, bob):
    await alice.run(channel, "learn on")
    thread = channel.thread("ours", private=True, members=[alice, bob, discord.me])
    await alice.run(thread, "learn on")
    bob.say(thread, "xprivate")
    await held(bob, thread)
    thread.archive()
    question = discord.hold(f"GET /channels/{thread.id}")
    await bot.restart()
    await question.reached()
    await stays_responsive(bob, channel, "xword")
    question.release()
    await caught_up(bot, thread)


async def test_a_thread_is_readable_only_while_the_bot_manages_threads(
    bot, discord, server, channel, alice, bob
):
    server.bot_role.update(manage_threads=True)
    thread = channel.thread("ours", private=True, members=[alice, bob])
    await alice.run(thread, "learn on")
    await stays_responsive(bob, thread, "xprivate")
    server.bot_role.update(manage_threads=False)
    assert not await known(bob, thread, "xprivate")


async def test_a_last_report_outlives_a_failure_and_a_kill(bot, discord, channel, alice, bob):
    channel.seed(["xold"], bob)
    failure = discord.fail(EDIT, 503)
    await alice.run(channel, "learn history")
    await discord.until(lambda: failure.hits)
    await bot.kill()
    await bot.start()
    assert "1 learned" in await report(channel)
    assert "new messages is still off: /learn on" in channel.posts[-1].shown
    await eventually(lambda: not query(bot, "SELECT 1 FROM history_endings"))


async def test_a_read_that_keeps_failing_says_so_and_goes_on(bot, discord, channel, alice, bob):
    channel.seed([f"x{number}" for number in range(150)], bob)
    discord.fail(HISTORY, 503, skip=1, times=3)
    await alice.run(channel, "learn history")
    assert "100 messages read" in await report(channel, "keeps failing")
    assert "150 learned" in await report(channel)


async def test_a_second_read_is_refused_before_any_notice(bot, discord, channel, alice, bob):
    thread = channel.thread("side")
    page = discord.hold(HISTORY)
    first, second = [await alice.run(thread, "learn history") for _ in range(2)]
    await (await alice.click(first, "Go ahead")).until("past messages")
    refusal = await (await alice.click(second, "Go ahead")).until("already reading")
    assert refusal.ephemeral
    notices = [m for place in (channel, thread) for m in place.messages.values()]
    assert sum("past messages" in each.content for each in notices) == 2  # one in each place
    page.release()
    await report(thread)


async def test_sigterm_while_a_defer_is_on_its_way(bot, discord, channel, alice):
    defer = discord.hold("POST /interactions/*/callback", skip=1)
    reply, _ = await stalled_training(bot, alice, channel, large_prose("Aardvark"))
    await defer.reached()
    stopping = asyncio.create_task(bot.stop())
    await discord.until(lambda: not discord.gateway.connected)
    defer.release()
    assert await stopping == 0
    await reply.until("shut down")


async def test_sigterm_while_a_notice_is_on_its_way(bot, discord, channel, alice, bob):
    channel.seed(["xold"], bob)
    receipt = discord.hold("POST /interactions/*")
    await alice.run(channel, "learn history")
    stopping = asyncio.create_task(bot.stop())
    await discord.until(lambda: not discord.gateway.connected)
    receipt.release()
    assert await stopping == 0
    await bot.start()
    assert "1 learned" in await report(channel)


async def test_deletes_leave_no_trace_where_nothing_is_learned(bot, server, channel, alice, bob):
    await alice.run(channel, "learn on")
    bob.say(server.channel("other"), "xunlearned").delete()
    learned = bob.say(channel, "xlearned")
    learned.delete()
    await held(bob, channel)
    assert query(bot, "SELECT message_id FROM tombstones") == [(learned.id,)]

"""`/learn history` and `/learn cancel`."""

from tests.e2e.learning import (
    HISTORY,
    caught_up,
    confirmed,
    forget,
    held,
    known,
    read_history,
    report,
)


def numbered(count, prefix="x"):
    return [f"{prefix}{number}" for number in range(count)]


async def test_reads_the_channel_and_its_public_threads_once(bot, discord, channel, alice, bob):
    old = channel.seed(numbered(250), bob)
    channel.seed(["xrobot"], channel.server.member("robot", bot=True))
    channel.thread("active").seed(["xactive"], bob)
    archived = [channel.thread("old", archived=True) for _ in range(101)]  # two pages of them
    for number, thread in enumerate(archived):
        thread.seed([f"y{number}"], bob)
    channel.thread("ours", private=True, members=[bob, discord.me]).seed(["xprivate"], bob)

    assert "352 learned" in await read_history(alice, channel)
    bob.say(channel, "xlater")  # reading the past does not turn learning on
    assert await held(bob, channel) == [*numbered(250), "xactive", *numbered(101, "y")]

    with discord.unseen():
        old[0].delete()
        old[1].edit("xedited")
        archived[0].delete()
    await read_history(alice, channel)
    texts = ["xedited", *numbered(250)[2:], "xactive", *numbered(101, "y")[1:], "xlater"]
    assert await held(bob, channel) == texts


async def test_reads_a_forum(bot, server, alice, bob):
    forum = server.forum("help")
    forum.post(bob, "xtitle", "xarchived").archive()
    post = forum.post(bob, "new", "xactive")
    await confirmed(alice, post, "learn history", "Go ahead", "past messages")
    await report(post)
    assert await held(bob, post) == ["xarchived", "xactive"]


async def test_erasures_beat_a_page_that_is_on_its_way(bot, discord, server, channel, alice, bob):
    carol = server.member("carol")
    _, deleted, edited, emptied, *purged = channel.seed(numbered(6), bob)
    channel.seed(["xcarol"], carol)
    channel.seed(["xalice"], alice)
    thread = channel.thread("side")
    thread.seed(["xthread"], bob)
    page = discord.hold(f"GET /channels/{channel.id}/messages")
    thread_page = discord.hold(f"GET /channels/{thread.id}/messages")
    await alice.run(channel, "learn history")

    await page.reached()
    deleted.delete()
    edited.edit("xedited")
    emptied.edit("https://a.example")
    channel.bulk_delete(purged)
    await forget(carol, channel)
    assert (await bot.cli("forget", alice.id)).returncode == 0
    page.release()
    await thread_page.reached()
    thread.delete()
    await held(bob, channel)
    thread_page.release()
    await report(channel)
    assert await held(bob, channel) == ["x0", "xedited"]
    assert await known(bob, channel, "xcarol xalice") == ""


async def test_cancel_and_clear_end_it(bot, discord, channel, alice, bob):
    channel.seed(numbered(250), bob)
    assert "nothing to cancel" in (await alice.run(channel, "learn cancel")).content
    page = discord.hold(HISTORY, skip=1)
    await alice.run(channel, "learn history")
    await page.reached()
    assert "already reading" in (await alice.run(channel, "learn history")).content
    assert "100 so far" in (await bob.run(channel, "stats")).content
    await alice.run(channel, "learn cancel")
    page.release()
    await report(channel, "Cancelled")
    assert await held(bob, channel) == numbered(250)[150:]

    page = discord.hold(HISTORY, skip=1)
    await alice.run(channel, "learn history")
    await page.reached()
    await confirmed(alice, channel, "sources clear", "Clear", "Erased")
    page.release()
    await report(channel, "Cancelled")
    assert await held(bob, channel) == []


async def test_outlives_its_token_and_a_kill_and_keeps_its_limit(bot, discord, channel, alice, bob):
    channel.seed(numbered(700), bob)
    page = discord.hold(HISTORY, skip=1)
    notice = await alice.run(channel, "learn history", limit=230)
    await page.reached()
    notice.expire()
    await bot.kill()
    await bot.start()
    assert "230 messages read, 230 learned" in await report(channel)
    await caught_up(bot, channel)
    assert len(channel.posts) == 1
    assert await held(bob, channel) == numbered(700)[-230:]


async def test_a_missing_permission_is_named_and_erases_nothing(bot, discord, channel, alice, bob):
    channel.seed(numbered(150), bob)
    await read_history(alice, channel)
    for unseen in (False, True):  # the event may come later than the first empty page
        page = discord.hold(HISTORY)
        await alice.run(channel, "learn history")
        await page.reached()
        discord.gateway.muted = unseen
        channel.overwrite(discord.me, read_message_history=False)
        discord.gateway.muted = False
        page.release()
        assert "Read Message History" in await report(channel, "Stopped")
        assert "Read Message History" in (await alice.run(channel, "learn history")).content
        channel.overwrite(discord.me)

    channel.overwrite(discord.me, read_message_history=False)
    await bot.restart()
    assert not await known(bob, channel, "x0 x149")
    channel.overwrite(discord.me)
    await caught_up(bot, channel)
    assert await known(bob, channel, "x0 x149") == "x0 x149"
    assert await held(bob, channel) == numbered(150)

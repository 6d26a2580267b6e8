"""Unusual turns of events: somebody else's button, an outage in mid-setup, many asks at once."""

import asyncio

import pytest

from tests.e2e.learning import caught_up, held, known, query, read_history, report
from tests.e2e.speaking import teach


@pytest.fixture
def admin(server):
    return server.member("admin", manage_guild=True, manage_channels=True)


async def test_a_guests_button_is_a_guest_whoever_presses_it(
    stopped_bot, discord, server, channel, alice, bob
):
    discord.app.user_install = True
    bob.install_app()
    bot = await stopped_bot.start()
    await teach(alice, channel, "xfile words")
    server.remove_bot()
    server.has_commands = False
    text = await bob.run(channel, "speak")
    assert "xfile" not in text.content + (await alice.click(text, "Again")).content
    assert query(bot, "SELECT removed_at > 0 FROM servers") == [(1,)]  # so it will be erased


async def test_a_spoiler_thread_teaches_its_channel_nothing(bot, channel, alice, bob):
    open_thread, ending = channel.thread("side"), channel.thread("ending", spoiler=True)
    for place in open_thread, ending:
        place.seed([f"xold{place.name}"], bob)
    await alice.run(channel, "learn on")
    await read_history(alice, channel)
    for place in open_thread, ending:
        bob.say(place, f"xnew{place.name}")
    assert await held(bob, channel) == ["xoldside", "xnewside"]


@pytest.mark.parametrize("archived", [False, True])
async def test_a_thread_is_erased_when_it_becomes_a_spoiler(bot, channel, alice, bob, archived):
    await alice.run(channel, "learn on")
    ending = channel.thread("ending", on=bob.say(channel, "xstarter"))
    bob.say(ending, "xbefore")
    assert await known(bob, channel, "xbefore")
    ending.archive(archived)
    ending.update(spoiler=True)
    assert not await known(bob, channel, "xbefore")
    bob.say(ending, "xafter")
    await read_history(alice, channel)
    assert await held(bob, channel) == ["xstarter"]


async def test_a_private_thread_may_be_a_spoiler(bot, discord, channel, alice):
    ours = channel.thread("ours", private=True, members=[alice, discord.me])
    await alice.run(ours, "learn on")
    alice.say(ours, "xbefore")
    ours.update(spoiler=True)
    alice.say(ours, "xafter")
    assert await held(alice, ours) == ["xbefore", "xafter"]


@pytest.mark.parametrize("found_by", ["history", "catching up", "rechecking"])
async def test_a_spoiler_that_was_marked_unseen(bot, discord, channel, alice, bob, found_by):
    await alice.run(channel, "learn on")
    side, ending = channel.thread("side"), channel.thread("ending")
    bob.say(side, "xside")
    bob.say(ending, "xbefore")
    if found_by == "rechecking":
        await alice.run(channel, "learn off")
    assert await held(bob, channel) == ["xside", "xbefore"]
    side.archive()
    ending.archive()
    with discord.unseen():
        ending.update(spoiler=True)
        bob.say(ending, "xafter")
        ending.archive(found_by != "catching up")
    if found_by == "history":
        await read_history(alice, channel)
    else:
        await bot.restart()
        await caught_up(bot, channel)
    assert await held(bob, channel) == ["xside"]


async def test_the_chat_of_a_voice_channel_can_lend_its_voice(bot, server, channel, alice, bob):
    room = server.voice("room")
    await alice.run(room, "learn on")
    bob.say(room, "xwhispered words")
    await alice.run(channel, "channel voice", channel=room)
    assert await known(bob, channel, "xwhispered")


async def test_the_chat_of_a_locked_voice_channel_stays_out_of_the_servers_voice(
    bot, server, channel, admin, bob
):
    room = server.voice("room")
    await admin.run(room, "learn on")
    admin.say(room, "xwhispered words")
    await admin.run(channel, "channel voice", server=True)
    assert await known(bob, channel, "xwhispered")
    room.overwrite(bot.discord.me, connect=True)
    room.overwrite(server.everyone, connect=False)
    assert not await known(bob, channel, "xwhispered")


async def test_an_outage_in_mid_setup_leaves_each_notice_standing(
    bot, discord, server, channel, admin, bob
):
    office = server.channel("office", only=[admin, discord.me])
    notice = discord.hold(f"POST /channels/{channel.id}/messages")
    discord.fail(f"POST /channels/{channel.id}/messages", 429, retry_after=0.01)
    await admin.click(await admin.run(office, "setup"), "Start")
    await notice.reached()
    server.begin_outage()
    await asyncio.sleep(1.5)  # the bot looks at a running setup once a second
    server.end_outage()
    await admin.run(office, "setup")
    notice.release()
    await report(office, "is done")
    bob.say(channel, "xheard")
    assert await held(bob, channel) == ["xheard"]
    # A second attempt would get the same message back, and then delete it as a false notice.
    assert len(discord.requests(f"POST /channels/{channel.id}/messages")) == 2
    assert len(channel.posts) == 1


async def test_a_member_has_one_share_in_however_many_servers(stopped_bot, discord, bob):
    places = [discord.server().channel("x") for _ in range(6)]
    for place in places:
        place.server.member(bob)
    await stopped_bot.start()
    replies = [bob.begin(place, "lorem", start="the 1600") for place in places]
    await asyncio.gather(*(reply.answered() for reply in replies))
    assert sum(bool(reply.files) for reply in replies) == 2
    assert sum("busy" in reply.content for reply in replies if reply.ephemeral) == 4


async def test_a_member_cannot_pile_up_exports(bot, discord, channel, alice, bob):
    uploads = []
    for _ in range(2):
        uploads.append(discord.hold("POST /interactions/*"))
        bob.begin(channel, "privacy export")
        await uploads[-1].reached()
    assert "busy" in (await bob.run(bob.dm, "privacy export")).content
    assert (await alice.run(channel, "privacy export")).files
    for upload in uploads:
        upload.release()


async def test_setup_chimes_in_where_it_started_after_a_restart(
    bot, discord, server, channel, admin, bob
):
    office = server.channel("office", only=[admin, discord.me])
    discord.fail(f"POST /channels/{channel.id}/messages", 429, retry_after=0.01)
    notice = discord.hold(f"POST /channels/{channel.id}/messages")
    panel = await admin.run(office, "setup")
    await admin.select(panel, "Chiming in", "Chime in now and then")
    await admin.click(panel, "Start")
    await notice.reached()
    await bot.kill()
    notice = discord.hold(f"POST /channels/{channel.id}/messages")
    await bot.start()
    await notice.reached()
    notice.release()
    await report(office, "is done")
    for _ in range(1000):  # one in 50 is answered
        bob.say(channel, "good morning")
    await discord.until(lambda: len(channel.posts) > 1)


async def test_a_channel_that_is_learning_is_not_told_to_start(bot, channel, alice):
    await alice.run(channel, "learn on")
    for command in "stats", "sources list":
        shown = (await alice.run(channel, command)).shown
        assert "nothing yet" in shown and "/learn on" not in shown

"""Unlucky timing and odd permissions, none of which may lose, keep or post text wrongly."""

from tests.e2e.learning import caught_up, held, known, query, read_history
from tests.e2e.speaking import teach, words_of
from tests.fake_discord import File, eventually

DOWNLOAD = "GET /attachments/*"


async def test_a_short_page_is_not_taken_for_the_beginning(bot, channel, alice, bob, monkeypatch):
    channel.seed([f"x{number}" for number in range(250)], bob)
    await read_history(alice, channel)
    whole = channel.page
    monkeypatch.setattr(channel, "page", lambda *given, **named: whole(*given, **named)[:99])
    await bot.restart()
    await caught_up(bot, channel)
    assert len(await held(bob, channel)) == 250


async def test_work_from_before_a_removal_does_not_undo_it(bot, discord, server, channel, alice):
    download = discord.hold(DOWNLOAD)
    training = alice.begin(channel, "train", file=("a.txt", b"One two three."))
    await download.reached()
    server.remove_bot()
    removal = "SELECT removed_at NOT NULL FROM servers"
    await eventually(lambda: query(bot, removal) == [(1,)])
    download.release()
    await training.until("Learned")
    assert query(bot, removal) == [(1,)]


async def test_what_was_said_while_the_bot_was_out_is_not_learned(bot, server, channel, alice, bob):
    await alice.run(channel, "learn on")
    bob.say(channel, "xbefore")
    await held(bob, channel)
    await bot.stop()
    server.remove_bot()
    await bot.start()
    await eventually(lambda: query(bot, "SELECT removed_at NOT NULL FROM servers") == [(1,)])
    bob.say(channel, "xmeanwhile")
    await bot.stop()
    server.add_bot()
    await bot.start()
    await caught_up(bot, channel)
    bob.say(channel, "xafter")
    assert await held(bob, channel) == ["xbefore", "xafter"]


async def test_a_channel_deleted_in_an_outage_is_erased(bot, server, channel, alice, bob):
    await alice.run(channel, "learn on")
    bob.say(channel, "xsecret")
    await held(bob, channel)
    server.begin_outage()
    channel.delete()
    server.end_outage()
    await eventually(lambda: not query(bot, "SELECT 1 FROM usable_messages"))


async def test_without_its_history_a_channel_is_silent(bot, discord, channel, alice, bob):
    await alice.run(channel, "learn on")
    bob.say(channel, "xkept")
    channel.overwrite(discord.me, read_message_history=False)
    assert not await known(bob, channel, "xkept")
    assert "Read Message History" in (await bob.run(channel, "stats")).content
    channel.overwrite(discord.me, read_message_history=True)
    assert await known(bob, channel, "xkept")


async def test_managing_one_channel_does_not_reach_the_blocked_words(bot, server, alice, bob):
    room = server.voice("room")
    room.overwrite(bob, manage_channels=True)
    await alice.run(room, "channel block", word="dragon")
    for command, word in (("channel unblock", "dragon"), ("channel block", "knight")):
        assert "only this channel" in (await bob.run(room, command, word=word)).content
    assert await known(bob, room, "dragon knight") == "knight"


async def test_again_is_private_for_one_who_may_not_post(bot, server, channel, bob):
    reply = await bob.run(channel, "lorem", start="the 5")
    channel.overwrite(server.everyone, send_messages=False)
    again = await bob.click(reply, "Again")
    assert again.ephemeral and len(again.content.split()) == 5


async def test_again_names_whoever_did_not_give_the_command(bot, server, channel, alice, bob):
    server.override_command("lorem", bob, False)
    reply = await alice.run(channel, "lorem", start="the 5")
    for _ in range(2):
        reply = await alice.click(reply, "Again")
        assert len(words_of(reply)) == 5
    for _ in range(2):
        reply = await bob.click(reply, "Again")
        assert not reply.ephemeral and reply.content.endswith(f"\n-# Asked for by {bob.mention}")
    assert "Asked" not in (await bob.click(reply, "Why?")).content


async def test_again_is_private_an_hour_after_the_command(bot, discord, channel, bob):
    reply, direct = [await bob.run(place, "lorem", start="the 5") for place in (channel, bob.dm)]
    for minutes, is_private in (50, False), (70, True), (71, True):
        discord.token_age = -60 * minutes  # dates the press that much later
        reply = await bob.click(reply, "Again")
        assert reply.ephemeral == is_private == ("over an hour old" in reply.content)
    assert words_of(await bob.click(direct, "Again"))


async def test_a_large_file_is_sent_after_a_defer(bot, channel, bob):
    reply = await bob.run(channel, "lorem", start="10000", order="1", corpus="lorem", seed=1)
    assert reply.deferred and reply.files


async def test_a_private_thread_is_asked_about_once(bot, discord, server, channel, alice, bob):
    await teach(alice, channel.thread("ours", private=True, members=[alice]), "One two three.")
    role, before = server.role("shuffled"), len(discord.requests("GET /channels/*"))
    for number in range(10):
        role.update(attach_files=bool(number % 2))
        await bob.run(channel, "lorem", start="the 5")
    assert len(discord.requests("GET /channels/*")) - before == 1


async def test_replace_erases_nothing_that_it_did_not_ask_about(bot, discord, channel, alice, bob):
    download = discord.hold(DOWNLOAD)
    first = alice.begin(channel, "train", file=File("a.txt", b"xfirst file."))
    await download.reached()
    second = alice.begin(channel, "train", file=("b.txt", b"xsecond file."), replace=True)
    await second.acknowledged()
    download.release()
    await first.until("Learned")
    await second.until("nothing was replaced")
    assert await known(bob, channel, "xfirst xsecond") == "xfirst"

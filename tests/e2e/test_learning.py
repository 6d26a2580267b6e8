"""`/learn on` and `off`, and what edits and deletes undo."""

from datetime import timedelta

from tests.e2e.learning import confirmed, held, known, on_disk, query, read_history
from tests.e2e.speaking import chat
from tests.fake_discord import eventually
from tests.fake_discord.snowflakes import snowflake
from tests.services.listening import export


async def test_learns_peoples_own_messages_while_it_is_on(bot, server, channel, alice, bob):
    other = server.channel("other")
    bob.say(channel, "xbefore")
    assert "not learning" in (await alice.run(channel, "learn off")).content
    notice = await alice.run(channel, "learn on")
    assert not notice.ephemeral
    assert "/privacy forget" in notice.content and "in channels whose readers" in notice.content

    first = bob.say(channel, "xplain words")
    bob.say(channel, f"xreply {alice.mention} https://a.example ||xspoiler||", reply_to=first)
    bob.forward(bob.say(other, "xelsewhere"), channel)
    bob.say(channel, "xsystem", type=7)
    server.member("robot", bot=True).say(channel, "xrobot")
    channel.webhook_says("xhook")
    first.pin()
    words = "xbefore xplain xreply xspoiler xelsewhere xsystem xrobot xhook"
    assert await known(bob, channel, words) == "xplain xreply"
    assert await known(bob, other, words) == ""
    assert await held(bob, channel) == ["xplain words", "xreply @someone"]

    assert "/sources remove" in (await alice.run(channel, "learn off")).content
    during = bob.say(channel, "xduring")
    during.edit("xduring again")
    first.edit("xedited")
    await alice.run(channel, "learn on")
    bob.say(channel, "xafter")
    assert await known(bob, channel, "xplain xedited xduring xafter") == "xedited xafter"


async def test_one_private_reply_names_all_that_is_missing(stopped_bot, discord, channel, alice):
    discord.app.message_content = False
    channel.overwrite(discord.me, view_channel=False)
    voice = channel.server.voice("voice")
    voice.overwrite(discord.me, connect=False)
    guest = discord.server("commands only", bot=False)
    await stopped_bot.start(LOREM_DATABASE_KEY=None)

    for command in ("learn on", "learn history"):
        reply = await alice.run(channel, command)
        assert reply.ephemeral
        for need in ("Developer Portal", "LOREM_DATABASE_KEY", "View Channel", "Message History"):
            assert need in reply.content
    assert "Connect" in (await alice.run(voice, "learn on")).content
    assert "oauth2" in (await guest.owner.run(guest.channel("x"), "learn on")).content
    assert "Learning:** off" in (await alice.run(channel, "stats")).content


async def test_nothing_is_learned_without_the_notice(bot, discord, channel, alice, bob):
    discord.fail("POST /interactions/*", 404)
    await alice.run(channel, "learn on")
    bob.say(channel, "xuntold")
    assert await held(bob, channel) == []


async def test_what_follows_the_notice_counts_at_once(bot, discord, channel, alice, bob):
    receipt = discord.hold("POST /interactions/*")
    await alice.run(channel, "learn on")
    bob.say(channel, "xkept")
    bob.say(channel, "xdeleted").delete()
    bob.say(channel, "xtypo").edit("xfixed")
    await discord.gateway.delivered()
    receipt.release()
    assert await held(bob, channel) == ["xkept", "xfixed"]


async def test_erased_text_is_in_no_output_and_no_byte(bot, server, channel, alice, bob):
    await alice.run(channel, "learn on")
    thread = channel.thread("side")
    bob.say(channel, "xtopic xkept")
    edited, deleted, *purged = [bob.say(channel, f"xtopic xsecret{n}") for n in range(4)]
    bob.say(thread, "xtopic xsecret4")
    chat(bob, channel, "gnu", "elk")
    chat(bob, thread, "xsecret5")

    async def outputs():
        replies = [
            await bob.run(channel, "lorem", start="xtopic 200", order="1"),
            await bob.run(channel, "lorem", start="xsecret"),  # suggests close matches
            await bob.run(channel, "next", word="xtopic"),
            await bob.run(channel, "mimic", member=bob, start="400"),
            await bob.run(channel, "matrix"),
        ]
        texts = [f"{reply.text} {list(reply.buttons)} {reply.files}" for reply in replies]
        return [*texts, str((await bob.autocomplete(channel, "lorem", start="xs")).choices)]

    assert [output for output in await outputs() if "xsecret" not in output] == []
    assert on_disk(bot, "xsecret")
    edited.edit("xtopic xnew")
    deleted.delete()
    channel.bulk_delete(purged)
    thread.delete()
    assert not any("xsecret" in output for output in await outputs())
    assert [text for text in await held(bob, channel) if "x" in text] == [
        "xtopic xkept",
        "xtopic xnew",
    ]
    await bot.kill()
    await bot.start()
    await eventually(lambda: not on_disk(bot, "xsecret"))
    assert "xsecret" not in bot.log


async def test_a_delete_during_a_rebuild_holds(bot, channel, alice, bob):
    filler = [(snowflake(), alice.id, f"w{n % 999} w{n % 77} " * 20) for n in range(20_000)]
    await (await alice.run(channel, "train", file=("a.json", export(filler)))).until("Learned")
    await alice.run(channel, "learn on")
    doomed = bob.say(channel, "xdoomed")
    await held(bob, channel)
    await bot.restart()
    rebuilding = bob.begin(channel, "lorem", start="w1")
    assert await held(bob, channel) == ["xdoomed"]
    doomed.delete()
    assert await known(bob, channel, "xdoomed w2") == "w2"
    assert (await rebuilding.answered()).content.startswith("w1")


async def test_public_threads_and_forum_posts_feed_their_parent(bot, server, channel, alice, bob):
    thread = channel.thread("side")
    question = await alice.run(thread, "learn on")
    assert channel.mention in question.content
    bob.say(channel, "xmeanwhile")
    await (await alice.click(question, "Go ahead")).until("I now learn")
    assert "/privacy forget" in channel.posts[0].content
    starter = bob.say(channel, "xstarter")
    spun_off = channel.thread("xtitle", on=starter)
    bob.say(thread, "xthread")
    bob.say(spun_off, "xspun")
    assert await known(bob, thread, "xmeanwhile xtitle xstarter xspun") == "xstarter xspun"
    spun_off.delete()  # it has the id of its starter, which stays
    assert await known(bob, channel, "xstarter xthread xspun") == "xstarter xthread"

    forum = server.forum("help")
    old = forum.post(bob, "old", "xold")
    assert "this post only" in (await alice.run(old, "learn history")).content
    question = await alice.run(old, "learn on")
    assert question.ephemeral and "this post only" in question.content
    await (await alice.click(question, "Go ahead")).until("I now learn")
    forum.post(bob, "new", "xnew").archive()
    assert await known(bob, old, "xold xnew xthread") == "xnew"

    forum.delete()
    await bot.restart()
    await eventually(lambda: not on_disk(bot, "xnew"))
    assert await held(bob, channel) == ["xstarter", "xthread"]


async def test_a_private_thread_keeps_to_itself(bot, discord, channel, alice, bob):
    await alice.run(channel, "learn on")
    bob.say(channel, "xpublic")
    thread = channel.thread("ours", private=True, members=[alice, bob])
    assert "Mention me" in (await alice.run(thread, "learn on")).content
    thread.invite(discord.me)
    bob.say(thread, "xearly")
    notice = await alice.run(thread, "learn on")
    assert not notice.ephemeral and "here only" in notice.content
    bob.say(thread, "xprivate")
    unseen = bob.say(thread, "xunseen")
    await read_history(alice, channel)
    assert await known(bob, thread, "xpublic xearly xprivate") == "xprivate"
    assert await known(bob, channel, "xpublic xearly xprivate") == "xpublic"

    thread.expel(discord.me)
    assert await known(bob, thread, "xprivate") == ""
    unseen.delete()
    thread.invite(discord.me)

    async def is_current():
        return await known(bob, thread, "xprivate xunseen") == "xprivate"

    await eventually(is_current)
    thread.archive()
    channel.delete()
    await bob.run(channel.server.channel("left"), "stats")
    await bot.restart()
    await eventually(lambda: not on_disk(bot, "xprivate"))


async def test_days_are_enforced(bot, channel, alice, bob):
    for days in (40, 20, 5, 0):
        channel.seed([f"x{days}d"], bob, ago=timedelta(days=days))
    assert "30 days" in (await alice.run(channel, "learn on", days=30)).content
    await read_history(alice, channel)
    assert await held(bob, channel) == ["x20d", "x5d", "x0d"]
    await confirmed(alice, channel, "learn on", "Go ahead", "will keep them for 10 days", days=10)
    await eventually(lambda: query(bot, "SELECT count(*) FROM messages") == [(2,)])
    assert await known(bob, channel, "x20d x5d") == "x5d"

    await alice.run(channel, "learn off")
    await bot.stop()
    query(bot, "UPDATE channels SET days = 3")  # as if a week had passed
    await bot.start()
    await eventually(lambda: not on_disk(bot, "x5d"))
    assert await held(bob, channel) == ["x0d"]


async def test_a_time_limit_is_not_lifted_without_asking(bot, channel, alice):
    await alice.run(channel, "learn on", days=7)
    await alice.run(channel, "learn off")
    for options in {}, {"days": 8}:
        question = await alice.run(channel, "learn on", **options)
        assert question.ephemeral and "for 7 days" in question.content
        await alice.click(question, "Cancel")
    assert query(bot, "SELECT days, learning_since FROM channels") == [(7, None)]
    assert not (await alice.run(channel, "learn on", days=7)).ephemeral
    await confirmed(alice, channel, "learn on", "Go ahead", "will keep them with no time limit")
    assert "kept for" not in (await alice.run(channel, "stats")).content


async def test_a_shorter_limit_erases_nothing_if_its_notice_fails(bot, channel, alice, bob):
    channel.seed(["xold"], bob, ago=timedelta(days=20))
    await read_history(alice, channel)
    thread = channel.thread("side")
    channel.overwrite(bot.discord.me, send_messages=False)
    await confirmed(alice, thread, "learn on", "Go ahead", "post the notice", days=10)
    assert await held(bob, channel) == ["xold"]


async def test_at_a_limit_the_oldest_go_or_learning_pauses(
    stopped_bot, server, channel, alice, bob
):
    bot = await stopped_bot.start(LOREM_MAX_CHANNEL_WORDS=6, LOREM_MAX_SERVER_WORDS=8)
    other = server.channel("other")
    await alice.run(channel, "learn on")
    await alice.run(other, "learn on")
    for text in ("a1 a2", "b1 b2", "c1 c2", "d1 d2"):
        bob.say(channel, text)
    assert await held(bob, channel) == ["b1 b2", "c1 c2", "d1 d2"]

    bob.say(other, "e1 e2 e3")
    stats = await bob.run(other, "stats")
    assert "paused" in stats.content
    assert "LOREM_MAX_SERVER_WORDS" in stats.content
    assert await held(bob, channel) == ["b1 b2", "c1 c2", "d1 d2"]
    assert "LOREM\\_MAX\\_CHANNEL\\_WORDS" in await read_history(alice, channel, "Stopped")

    await bot.restart(LOREM_MAX_SERVER_WORDS=100)
    await eventually(lambda: not query(bot, "SELECT 1 FROM channels WHERE paused_by NOT NULL"))
    bob.say(other, "f1 f2 f3")
    assert (await held(bob, channel))[-1] == "f1 f2 f3"
    assert "paused" not in (await bob.run(channel, "stats")).content


async def test_a_flood_loses_nothing(bot, discord, channel, alice, bob):
    await alice.run(channel, "learn on")
    marks = []
    for _ in range(10):  # together, more than may wait in memory
        for number in range(5000):
            bob.say(channel, f"x{number % 100}")
        marks.append(discord.gateway.mark())
    for mark in marks:  # so that only a bot that has stopped reading runs out of time
        await discord.until(mark)
    assert "50,000 messages" in (await bob.run(channel, "privacy show")).content

"""`/setup`: a whole server at once."""

from datetime import timedelta

import pytest

from tests.e2e.learning import HISTORY, caught_up, confirmed, held, known, on_disk, query, report
from tests.fake_discord import Refused

LEAVE_OUT, ADD = "Leave out channels or categories", "Add channels or categories"
NO_HISTORY = "Past messages", "Learn only from new messages"


@pytest.fixture
def admin(server):
    return server.member("admin", manage_guild=True, manage_channels=True)


@pytest.fixture
def office(discord, server, admin):
    """A private channel in which to run the command, and where its progress is shown."""
    return server.channel("office", only=[admin, discord.me])


async def start(admin, panel):
    """Press Start, and give the last text of the progress message."""
    place = panel.channel
    earlier = len(place.posts)
    assert "Started" in (await admin.click(panel, "Start")).content
    await place.discord.until(lambda: len(place.posts) > earlier)
    return await report(place, "**Setup ")


async def set_up(admin, office):
    return await start(admin, await admin.run(office, "setup"))


async def test_one_press_learns_every_public_channel(bot, server, channel, office, admin, bob):
    games = server.channel("games")
    apart = [
        office,
        server.channel("adults", nsfw=True),
        server.channel("endings", spoiler=True),
        server.channel("hidden", only=[admin]),
        server.channel("amnesiac"),
    ]
    apart[-1].overwrite(server.everyone, read_message_history=False)
    for place in apart:
        place.seed(["xapart words"], admin)
    channel.seed(["xgeneral words"], bob)
    games.thread("side").seed(["xthread words"], bob)

    panel = await admin.run(office, "setup")
    assert panel.ephemeral and next(iter(panel.buttons)) == "Start"
    assert "**2 channels**, public threads included: #general, #games." in panel.shown
    assert not channel.posts and not query(bot, "SELECT 1 FROM channels WHERE learning_since")
    assert "learning in 2 channels" in await start(admin, panel)

    for place in (channel, games):
        (notice,) = place.posts
        assert notice.silent and "/privacy forget" in notice.shown and len(notice.shown) < 300
    assert [len(place.posts) for place in apart] == [1, 0, 0, 0, 0]
    bob.say(games, "xnew words")
    admin.say(office, "xapart words")
    assert await known(bob, channel, "xgeneral xthread xnew xapart") == "xgeneral xthread xnew"
    assert not query(bot, "SELECT 1 FROM channels WHERE chatter_chance")


@pytest.mark.parametrize("bot_is", ["outside", "expelled", "inside"])
async def test_progress_is_shown_where_the_bot_can_post(bot, discord, channel, admin, bot_is):
    thread = channel.thread("staff", private=True, members=[admin])
    if bot_is != "outside":
        thread.invite(discord.me)
    if bot_is == "expelled":
        thread.expel(discord.me)
    place = thread if bot_is == "inside" else channel
    started = await admin.click(await admin.run(thread, "setup"), "Start")
    assert f"progress in {place.mention}" in started.content
    await discord.until(lambda: any("**Setup is done" in post.content for post in place.posts))


async def test_choices_hold_across_a_restart(bot, server, channel, office, admin, bob):
    category = server.category("serious")
    advice, support = (server.channel(name, category=category) for name in ("advice", "support"))
    channel.seed(["xold"], bob)
    panel = await admin.run(office, "setup")
    assert (
        "**Left out:** #advice, #support." in (await admin.select(panel, LEAVE_OUT, category)).shown
    )
    await admin.select(panel, ADD, advice)
    await admin.select(panel, *NO_HISTORY)
    assert (
        "1 message in 50"
        in (await admin.select(panel, "Chiming in", "Chime in now and then")).shown
    )
    await bot.restart()
    await start(admin, panel)

    for place in (channel, advice, support):
        bob.say(place, f"x{place.name}")
    assert await held(bob, channel) == ["xgeneral", "xadvice"]
    assert "past" not in channel.posts[0].content and not support.posts
    chiming = "SELECT id FROM channels WHERE chatter_chance = 0.02 ORDER BY id"
    assert query(bot, chiming) == [(channel.id,), (advice.id,)]

    panel = await admin.run(office, "setup")
    assert panel.buttons["Start"]["disabled"]
    await admin.select(panel, "Chiming in", "Speak only when asked or mentioned")
    await admin.select(panel, "Past messages", "Read past messages too")
    await start(admin, panel)
    assert "past" in channel.posts[-1].content
    assert await held(bob, channel) == ["xold", "xgeneral", "xadvice"]
    assert query(bot, chiming) == []


async def test_run_again_it_takes_up_only_what_is_new(bot, server, channel, office, admin, bob):
    quiet, unwanted = server.channel("quiet"), server.channel("unwanted")
    await set_up(admin, office)
    await admin.run(quiet, "learn off")
    new = server.channel("new")
    panel = await admin.run(office, "setup")
    assert "learning in 2 channels" in panel.shown and "**Left out:** #quiet." in panel.shown
    assert "**1 more channel**, public threads included: #new." in panel.shown
    assert "Stop learning in #unwanted" in (await admin.select(panel, LEAVE_OUT, unwanted)).shown
    await start(admin, panel)
    for place in (channel, quiet, unwanted, new):
        bob.say(place, f"x{place.name}")
        assert len(place.posts) == 1
    assert await held(bob, channel) == ["xgeneral", "xnew"]


async def test_start_does_only_what_was_shown(bot, server, channel, office, admin):
    panel = await admin.run(office, "setup")
    late = server.channel("late")
    assert "Something changed" in (await admin.click(panel, "Start")).content
    assert "#late" in panel.shown and not late.posts and not channel.posts
    assert "2 channels" in await start(admin, panel)


async def test_a_private_channel_can_be_added_and_keeps_to_itself(bot, channel, office, admin, bob):
    office.seed(["xsecret plans"], admin)
    channel.seed(["xpublic words"], bob)
    panel = await admin.run(channel, "setup")
    assert "not open to all:** #office" in (await admin.select(panel, ADD, office)).shown
    await admin.click(panel, "Start")
    await bot.discord.until(lambda: any("Setup is done" in each.content for each in channel.posts))
    assert await known(bob, channel, "xsecret xpublic") == "xpublic"
    assert await known(admin, office, "xsecret xpublic") == "xsecret xpublic"


async def test_all_that_is_lacking_is_named_at_once(stopped_bot, discord, server, channel, admin):
    discord.app.message_content = False
    server.channel("rules").overwrite(server.everyone, send_messages=False)
    channel.overwrite(discord.me, read_message_history=False)
    guest = discord.server(bot=False)
    await stopped_bot.start(LOREM_DATABASE_KEY=None)
    panel = await admin.run(channel, "setup")
    for need in ("Developer Portal", "LOREM_DATABASE_KEY", "History** in #general", "in #rules"):
        assert need in panel.shown
    assert list(panel.buttons) == ["Check again"]
    pressed = await admin.press(panel, "setup:start:1:0:0")
    assert "Developer Portal" in pressed.content
    assert "oauth2" in (await guest.owner.run(guest.channel("x"), "setup")).content


async def test_every_control_checks_the_permission(bot, server, channel, office, admin, bob):
    with pytest.raises(Refused):
        await bob.run(channel, "setup")
    server.override_command("setup", bob, True)
    assert "Manage Server" in (await bob.run(channel, "setup")).content

    channel.seed(["xkept"], bob)
    await set_up(admin, office)
    panel, question = [await admin.run(office, "setup") for _ in range(2)]
    await admin.click(question, "Erase everything")
    server.set_roles(admin)
    assert "Manage Server" in (await admin.select(panel, LEAVE_OUT, channel)).content
    assert "Manage Server" in (await admin.click(question, "Erase")).content
    assert await held(bob, channel) == ["xkept"]
    assert query(bot, "SELECT state FROM setup_channels") == [("started",)]


async def test_stop_and_erase_ask_first(bot, discord, server, channel, office, admin, bob):
    elsewhere = discord.server().channel("elsewhere")
    elsewhere.server.member(bob)
    await elsewhere.server.owner.run(elsewhere, "learn on")
    bob.say(elsewhere, "xelsewhere")
    channel.seed(["xdoomed message"], bob)
    await (await admin.run(office, "train", file=("a.txt", b"xdoomed file"))).until("Learned")
    await set_up(admin, office)

    panel = await admin.run(office, "setup")
    await admin.click(panel, "Stop learning")
    await admin.click(panel, "Cancel")
    bob.say(channel, "xdoomed too")
    await admin.click(panel, "Stop learning")
    await admin.click(panel, "Stop")
    bob.say(channel, "xunheard")
    assert await held(bob, channel) == ["xelsewhere", "xdoomed message", "xdoomed too"]

    panel = await admin.run(office, "setup")
    assert "6 words" in (await admin.click(panel, "Erase everything")).content
    assert on_disk(bot, "xdoomed")
    await (await admin.click(panel, "Erase")).until("Erased")
    assert not on_disk(bot, "xdoomed")
    assert not await known(admin, office, "xdoomed") and not await known(bob, channel, "xdoomed")
    assert await known(bob, elsewhere, "xelsewhere")


async def test_stopping_midway_leaves_no_false_notice(bot, discord, channel, office, admin, bob):
    discord.fail(f"POST /channels/{channel.id}/messages", 429, retry_after=0.01)
    refusal = discord.hold(f"POST /channels/{channel.id}/messages")
    await admin.click(await admin.run(office, "setup"), "Start")
    await refusal.reached()
    bob.say(channel, "xbefore")
    panel = await admin.run(office, "setup")
    assert "0 of 1 channel" in panel.content
    await admin.click(panel, "Stop learning")
    await admin.click(panel, "Stop")
    refusal.release()
    await discord.until(lambda: discord.requests("DELETE /channels/*"))
    await report(office, "stopped")
    bob.say(channel, "xafter")
    assert not channel.posts and await held(bob, channel) == []


async def test_nothing_is_learned_where_the_notice_fails(bot, discord, server, office, admin, bob):
    barred, unlucky = server.channel("barred"), server.channel("unlucky")
    barred.seed(["xbarred"], bob)
    for place in (barred, unlucky):
        discord.fail(f"POST /channels/{place.id}/messages", 503)
    failure = discord.hold(f"POST /channels/{barred.id}/messages")
    await admin.click(await admin.run(office, "setup"), "Start")
    await failure.reached()
    barred.overwrite(discord.me, send_messages=False)
    await discord.gateway.delivered()
    failure.release()
    text = await report(office, "is done")
    assert "learning in 2 channels" in text and "1 channel: I could not post" in text
    bob.say(barred, "xbarred")
    bob.say(unlucky, "xunlucky")
    assert await held(bob, unlucky) == ["xunlucky"]
    barred.overwrite(discord.me)
    assert "#barred" in (await admin.run(office, "setup")).shown


async def test_it_goes_on_after_kills(bot, discord, server, channel, office, admin, bob):
    channels = [channel, *(server.channel(f"c{number}") for number in range(19))]
    for place in channels:
        place.seed([f"x{place.name}"] * 120, bob)
    await admin.click(await admin.run(office, "setup"), "Start")
    await discord.until(lambda: office.posts and channels[4].posts)
    await bot.kill()
    bob.say(channels[4], "xmeanwhile")
    page = discord.hold(HISTORY, skip=25)
    await bot.start()
    await page.reached()
    await bot.kill()
    await bot.start()
    assert "learning in 20 channels" in await report(office, "is done")
    assert [len(place.posts) for place in (office, *channels)] == [1] * 21
    await caught_up(bot, channels[4])
    assert len(await held(bob, channel)) == 20 * 120 + 1


async def test_progress_has_an_estimate_and_names_a_limit(
    stopped_bot, discord, server, office, admin
):
    await stopped_bot.start(LOREM_MAX_CHANNEL_WORDS=150)
    busy = server.channel("busy", ago=timedelta(days=300))
    busy.seed(["xword"] * 400, ago=timedelta(days=1))
    page = discord.hold(f"GET /channels/{busy.id}/messages", skip=1)
    await admin.click(await admin.run(office, "setup"), "Start")
    await page.reached()
    # A page a day for 300 days, at a page a second.
    assert "about 5 minutes" in (await admin.run(office, "setup")).content
    page.release()
    assert "LOREM\\_MAX\\_CHANNEL\\_WORDS" in await report(office, "is done")
    assert "Read the past messages in #busy" in (await admin.run(office, "setup")).shown


async def test_five_hundred_channels(bot, discord, server, channel, office, admin, bob):
    discord.openapi = None  # checking 500 notices against the schema is slow
    channels = [server.channel(f"c{number}") for number in range(498)]
    for place in channels[:10]:
        place.overwrite(discord.me, send_messages=False, read_message_history=False)
    server.forum("help")
    await confirmed(
        admin, channel.thread("t"), "channel voice", "Go ahead", "knight", corpus="knight"
    )
    panel = await admin.run(office, "setup")
    await admin.select(panel, ADD, office)
    await admin.select(panel, *NO_HISTORY)
    for first in (10, 35):
        await admin.select(panel, LEAVE_OUT, *channels[first : first + 25])
    assert "**440 channels**" in panel.content and "setting of #general" in panel.shown
    assert panel.content.endswith("leave it out.")  # so nothing was cut off

    elsewhere = discord.server().channel("elsewhere")
    elsewhere.seed(["xelsewhere"])
    await admin.click(panel, "Start")
    await elsewhere.server.owner.run(elsewhere, "learn history")
    await report(elsewhere)
    assert not channels[-1].posts  # another server's job did not wait for all the notices
    await discord.until(
        lambda: any("learning in 440 channels" in each.content for each in office.posts)
    )
    assert [len(place.posts) for place in channels] == [0] * 60 + [1] * 438
    bob.say(channels[-1], "xlast words")
    assert await known(bob, channels[60], "xlast") == "xlast"

"""When the bot is down, cut off, shut out of a channel, or removed from a server."""

from tests.e2e.learning import HISTORY, caught_up, held, known, on_disk, query, read_history
from tests.fake_discord import eventually

DAY = 86_400


async def test_catches_up_after_downtime(bot, discord, server, channel, alice, bob):
    doomed = server.channel("doomed")
    channel.seed(["xbefore"], bob)
    await alice.run(channel, "learn on")
    await alice.run(doomed, "learn on")
    await (await alice.run(doomed, "train", file=("a.txt", b"xgone file"))).until("Learned")
    quiet, dropped = channel.thread("quiet"), channel.thread("dropped")
    private = channel.thread("ours", private=True, members=[alice, bob, discord.me])
    await alice.run(private, "learn on")
    await bot.restart()
    await caught_up(bot, channel)
    said = [bob.say(channel, f"x{number}") for number in range(800)]
    for place in (doomed, dropped, private):
        bob.say(place, "xgone")
    await held(bob, channel)
    await bot.kill()

    for place in (doomed, dropped, private):
        place.delete()
    said[0].delete()  # too far back to be noticed
    said[305].delete()
    said[306].edit("xedited")
    missed = [bob.say(channel, f"y{number}").content for number in range(650)]
    bob.say(quiet, "xquiet")
    quiet.archive()
    await bot.start()
    await caught_up(bot, channel)
    kept = [message.content for message in said if message is not said[305]]
    assert await held(bob, channel) == [*kept, *missed, "xquiet"]
    await bot.restart()
    await eventually(lambda: not on_disk(bot, "xgone"))


async def test_a_kill_while_catching_up_leaves_no_gap(bot, discord, channel, alice, bob):
    await alice.run(channel, "learn on")
    await bot.stop()
    missed = [bob.say(channel, f"x{number}").content for number in range(250)]
    page = discord.hold(HISTORY, skip=1)
    await bot.start()
    await page.reached()
    bob.say(channel, "xlive")
    assert await known(bob, channel, "xlive") == "xlive"
    await bot.kill()
    await bot.start()
    await caught_up(bot, channel)
    assert await held(bob, channel) == [*missed, "xlive"]


async def test_with_learning_off_only_erasures_are_caught_up(bot, discord, channel, alice, bob):
    await alice.run(channel, "learn on")
    bob.say(channel, "xkept")
    deleted = bob.say(channel, "xdeleted")
    await alice.run(channel, "learn off")
    await bot.stop()
    deleted.delete()
    channel.seed(["xunwanted"] * 2000, bob)
    earlier = len(discord.requests(HISTORY))
    await bot.start()
    await caught_up(bot, channel)
    assert await held(bob, channel) == ["xkept"]
    assert len(discord.requests(HISTORY)) - earlier <= 2


async def test_without_the_intent_edits_only_erase(bot, discord, channel, alice, bob):
    await alice.run(channel, "learn on")
    bob.say(channel, "xkept")
    edited = bob.say(channel, "xold")
    await held(bob, channel)
    discord.app.message_content = False
    await bot.restart()
    edited.edit("xnew")
    bob.say(channel, "xmeanwhile")
    assert await held(bob, channel) == ["xkept"]
    assert "waiting for" in (await bob.run(channel, "stats")).content
    discord.app.message_content = True
    await bot.restart()
    await caught_up(bot, channel)
    assert await held(bob, channel) == ["xkept", "xnew", "xmeanwhile"]


async def test_a_dropped_gateway_loses_nothing(bot, discord, channel, alice, bob):
    await alice.run(channel, "learn on")
    deleted = bob.say(channel, "xdeleted")
    await held(bob, channel)
    await bot.restart()
    await caught_up(bot, channel)
    discord.gateway.drop(resumable=False)
    deleted.delete()
    bob.say(channel, "xmissed")
    await caught_up(bot, channel, times=2)
    assert await held(bob, channel) == ["xmissed"]


async def test_a_hidden_channel_stops_speaking_from_messages(bot, discord, server, alice, bob):
    role = server.role("readers")
    server.set_roles(discord.me, role)
    channel = server.channel("staff", only=[role, alice, bob])
    await (await alice.run(channel, "train", file=("a.txt", b"xfile text"))).until("Learned")
    await alice.run(channel, "learn on")
    bob.say(channel, "xkept")
    deleted = bob.say(channel, "xdeleted")
    assert await known(bob, channel, "xfile xkept") == "xfile xkept"

    server.set_roles(discord.me)
    assert await known(bob, channel, "xfile xkept") == "xfile"
    assert (await bob.run(channel, "mimic", member=bob)).ephemeral
    assert "View Channel" in (await bob.run(channel, "stats")).content
    deleted.delete()
    bob.say(channel, "xmissed")
    await bot.restart()
    assert await known(bob, channel, "xfile xkept") == "xfile"

    channel.overwrite(discord.me, view_channel=True)
    await caught_up(bot, channel)
    assert await known(bob, channel, "xkept xdeleted xmissed") == "xkept xmissed"
    channel.overwrite(discord.me)
    assert await known(bob, channel, "xkept") == ""


async def test_only_a_removal_erases_a_server_after_seven_days(bot, discord, bob):
    names = ["online", "offline", "back", "heard", "outage", "present", "commands"]
    servers = {name: discord.server(name, bot=name != "commands") for name in names}
    places = {name: server.channel("general") for name, server in servers.items()}
    await discord.gateway.delivered()
    for name, server in servers.items():
        file = ("a.txt", f"x{name} file".encode())
        await (await server.owner.run(places[name], "train", file=file)).until("Learned")
        if server.has_bot:
            places[name].seed([f"y{name}"], server.member(bob))
            await read_history(server.owner, places[name])

    async def after(days, expected):
        await bot.stop()
        query(bot, f"UPDATE servers SET removed_at = removed_at - {days * DAY}")
        # The round that erases servers goes on to wipe this.
        query(bot, "INSERT INTO sources (channel_id, kind, state) VALUES (0, 'file', 'removed')")
        await bot.start()
        await eventually(lambda: not query(bot, "SELECT 1 FROM sources WHERE state = 'removed'"))
        await eventually(lambda: [name for name in names if on_disk(bot, f"x{name}")] == expected)

    for name in ("online", "back", "heard"):
        servers[name].remove_bot()
    servers["outage"].begin_outage()
    assert await known(bob, places["heard"], "xheard yheard") == "xheard"
    await bot.stop()
    servers["offline"].remove_bot()
    await bot.start()
    await after(6, names)
    await bot.stop()
    servers["back"].add_bot()
    await bot.start()
    await after(2, names[2:])
    assert await held(bob, places["back"]) == ["yback", "yheard", "youtage", "ypresent"]
    assert await known(bob, places["back"], "yback") == "yback"

    places["outage"].bulk_delete(list(places["outage"].messages.values()))
    servers["outage"].end_outage()
    await caught_up(bot, places["outage"])
    assert await known(bob, places["outage"], "xoutage youtage") == "xoutage"


async def test_another_applications_token_is_no_removal(bot, discord, channel, alice):
    await alice.run(channel, "learn on")
    await bot.stop()
    discord.switch_application()
    await bot.start()
    await bot.stop()
    assert query(bot, "SELECT removed_at FROM servers") == [(None,)]

import time

from tests.fake_discord.gateway import (
    DIRECT_MESSAGES,
    GUILD_MESSAGES,
    GUILDS,
    IDENTIFY,
    INVALID_SESSION,
    RESUME,
)


async def test_a_bad_token(puppet, discord):
    assert await puppet.connect(token="wrong") == 4004
    assert (await puppet.http.get(f"{discord.api_url}/users/@me")).status == 401


async def test_a_privileged_intent_that_is_off(puppet, discord, blamed):
    discord.app.message_content = False
    assert await puppet.connect() == 4014
    blamed("privileged")


async def test_intents_filter_events_and_content(puppet, discord, alice, channel):
    await puppet.connect(intents=GUILDS)
    alice.say(channel, "unheard")
    assert await puppet.event_names() == ["GUILD_CREATE"]
    await puppet.connect(intents=GUILD_MESSAGES)
    alice.say(channel, "blanked")
    alice.say(channel, discord.me.mention)
    alice.say(alice.dm, "unheard")
    assert [data["content"] for _, data in await puppet.events()] == ["", discord.me.mention]


async def test_a_hidden_channel_is_blanked_and_silent(puppet, discord, server, alice, channel):
    thread = channel.thread("t")
    await puppet.events()
    channel.overwrite(discord.me, view_channel=False)
    alice.say(channel, "unheard").delete()
    alice.say(thread, "unheard")
    ((name, data),) = await puppet.events()
    assert (name, data["name"], data["flags"]) == ("CHANNEL_UPDATE", "___hidden___", 1 << 17)
    assert await puppet.request(f"GET /guilds/{server.id}/channels") == []
    server.bot_role.update(administrator=True)
    assert await puppet.event_names() == ["GUILD_ROLE_UPDATE", "CHANNEL_UPDATE", "THREAD_LIST_SYNC"]


async def test_only_a_resume_replays_what_was_missed(puppet, discord, alice, channel):
    session = (await puppet.connect(IDENTIFY))["d"]["session_id"]
    discord.gateway.drop()
    alice.say(channel, "missed")
    assert (await puppet.connect(RESUME, session_id=session, seq=2))["d"]["content"] == "missed"
    assert await puppet.event_names() == ["RESUMED"]
    discord.gateway.drop(resumable=False)
    alice.say(channel, "lost")
    assert (await puppet.connect(RESUME, session_id=session, seq=4))["op"] == INVALID_SESSION
    await puppet.connect()
    assert await puppet.event_names() == ["GUILD_CREATE"]


async def test_unseen_changes(puppet, discord, alice, channel):
    with discord.unseen():
        message = alice.say(channel, "x")
    message.delete()
    assert await puppet.event_names() == ["MESSAGE_DELETE"]


async def test_ready_tells_an_outage_from_a_removal(puppet, discord, server):
    removed = discord.server()
    server.begin_outage()
    removed.remove_bot()
    assert [data.get("unavailable") for _, data in await puppet.events()] == [None, True, None]
    assert (await puppet.connect())["d"]["guilds"] == [{"id": str(server.id), "unavailable": True}]
    assert await puppet.events() == []


async def test_another_application_is_in_no_server(puppet, discord):
    previous = discord.switch_application()
    assert await puppet.connect(token=previous.token) == 4004
    assert (await puppet.connect())["d"]["guilds"] == []
    assert await puppet.request("GET /users/@me/guilds") == []


async def test_too_few_shards(puppet, discord, blamed):
    discord.shards = 2
    assert await puppet.connect() == 4011
    blamed("shards")


async def test_a_failed_handshake(puppet, discord):
    discord.gateway.failing_handshakes = 1
    assert (await puppet.http.get(f"{discord.url}/gateway")).status == 503
    assert (await puppet.connect())["t"] == "READY"


async def test_going_down_keeps_the_session(puppet, discord, alice, channel):
    session = (await puppet.connect(IDENTIFY))["d"]["session_id"]
    discord.gateway.go_down(60)
    alice.say(channel, "missed")
    assert (await puppet.http.get(f"{discord.url}/gateway")).status == 503
    discord.gateway.go_down(0)
    assert (await puppet.connect(RESUME, session_id=session, seq=2))["d"]["content"] == "missed"


async def test_direct_messages_need_their_intent(puppet, alice):
    await puppet.connect(intents=DIRECT_MESSAGES)
    alice.say(alice.dm, "hello")
    ((_, data),) = await puppet.events()
    assert data["content"] == "hello" and "guild_id" not in data


async def test_which_replies_are_readable_without_the_intent(puppet, alice, channel):
    await puppet.post(channel, content="a post")
    answer = alice.begin(channel, "say")
    await puppet.respond(answer, content="an answer")
    await puppet.connect(intents=GUILD_MESSAGES)
    alice.say(channel, "pings", reply_to=channel.posts[0])
    alice.say(channel, "quiet", reply_to=channel.posts[0], ping=False)
    alice.say(channel, "pings an answer", reply_to=answer)
    seen = [(data["content"], len(data["mentions"])) for _, data in await puppet.events()]
    assert seen == [("pings", 1), ("", 0), ("", 1)]


async def test_latency_is_added_to_each_call(puppet, discord):
    discord.latency = 0.05
    began = time.perf_counter()
    await puppet.request("GET /users/@me")
    assert time.perf_counter() - began >= 0.049

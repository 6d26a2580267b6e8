"""The application's settings in the portal, and where its commands reach."""

import pytest

from tests.fake_discord import Refused
from tests.fake_discord.tests.conftest import node

ANYWHERE = node("say", 1, integration_types=[0, 1], contexts=[0, 1, 2])


@pytest.fixture
async def installed(puppet, discord, alice):
    discord.app.user_install = True
    alice.install_app()
    await puppet.sync([ANYWHERE, node("manage", 1, integration_types=[0], contexts=[0])])


async def test_user_installs_need_the_portals_setting(puppet, discord, alice, blamed):
    assert list((await puppet.request("GET /applications/@me"))["integration_types_config"]) == [
        "0"
    ]
    assert await puppet.sync([ANYWHERE]) == 50035
    blamed("user installs are off")
    with pytest.raises(Refused):
        alice.install_app()
    discord.app.user_install = True
    assert await puppet.sync([ANYWHERE | {"integration_types": [0]}]) == 50035
    blamed("private chats")
    assert (await puppet.sync([node("say", 1)]))[0]["integration_types"] == [0, 1]


async def test_a_members_install_reaches_everywhere(installed, puppet, discord, alice, channel):
    elsewhere = discord.server(commands=False)
    bob, far = elsewhere.member("bob"), elsewhere.channel("far")
    elsewhere.member(alice)
    chat = discord.private_chat(alice, bob)
    for place in channel, alice.dm, far, chat:
        alice.begin(place, "say")
    own = {"1": str(alice.id)}
    assert [
        (event["context"], event["authorizing_integration_owners"])
        for _, event in await puppet.events()
    ] == [(0, own | {"0": str(channel.server.id)}), (1, own | {"0": "0"}), (0, own), (2, own)]
    for user, place, command in (bob, far, "say"), (bob, chat, "say"), (alice, far, "manage"):
        with pytest.raises(Refused, match="not offered"):
            user.begin(place, command)
    assert await puppet.request(f"GET /channels/{chat.id}") == 50001


async def test_a_guests_replies_are_limited(installed, puppet, discord, alice, blamed):
    elsewhere = discord.server(commands=False)
    elsewhere.member(alice)
    far = elsewhere.channel("far")
    far.overwrite(alice, use_external_apps=False)
    reply = alice.begin(far, "say")
    await puppet.respond(reply, content="hi")
    assert reply.ephemeral
    results = [await puppet.follow_up(reply, content="more") for _ in range(6)]
    assert (len(reply.follow_ups), results[-1]) == (5, 40094)
    blamed("follow-ups")


async def test_an_entry_point_must_be_kept(puppet, discord):
    discord.app.enable_activities()
    assert await puppet.sync([node("say", 1)]) == 50240
    listed = await puppet.request(f"GET /applications/{discord.app.id}/commands")
    synced = await puppet.sync([node("say", 1), listed[-1]])
    assert [command["name"] for command in synced] == ["say", "launch"]


async def test_a_refusal_with_discords_own_code(puppet, discord):
    discord.fail("PUT /applications/*/commands", 400, code=30034, message="Too many")
    assert await puppet.sync([]) == 30034
    assert discord.app.commands


async def test_the_privacy_policy(puppet, discord):
    discord.app.privacy_policy_url = None
    assert "privacy_policy_url" not in await puppet.request("GET /applications/@me")
    url = discord.app.privacy_policy_url = "https://example.com/privacy"
    assert (await puppet.request("GET /applications/@me"))["privacy_policy_url"] == url


async def test_links_to_commands(puppet, discord, channel, blamed):
    manage = discord.app.commands[1, "manage"]["id"]
    await puppet.post(channel, content=f"</manage on:{manage}> in {channel.mention}")
    assert channel.posts[0].shown == "/manage on in #general"
    for dead in f"</manage:{manage}>", f"</manage off:{manage}>", "</manage on:1>":
        await puppet.post(channel, content=dead)
        blamed("cannot be run")

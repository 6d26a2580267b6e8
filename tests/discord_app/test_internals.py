"""Each use of discord.py's private parts still does its job."""

import asyncio
import re
from pathlib import Path

import discord as library
import pytest
import yarl
from discord import app_commands

import bot
from bot.discord_app import internals
from tests.fake_discord import FakeDiscord


class Client(internals.GatewayClient):
    def __init__(self, gateway_url):
        intents = library.Intents(guilds=True, messages=True)
        super().__init__(gateway_url, intents=intents, guild_ready_timeout=0.01)
        self.handled, self.reads = [], 0

    async def before_identify_hook(self, *_, **__):
        """The loopback server needs no pause."""

    async def before_reading(self):
        self.reads += 1

    def handle(self, event, *arguments):
        self.handled.append((event, *arguments))

    def last(self, event):
        return [each[1] for each in self.handled if each[0] == event][-1]


@pytest.fixture
async def discord(monkeypatch):
    monkeypatch.setattr(library.http.Route, "BASE", "")
    async with FakeDiscord() as discord:
        assert internals.aim_at(discord.api_url + "/") == discord.api_url
        yield discord


@pytest.fixture
def channel(discord):
    return discord.server().channel("endings", spoiler=True)


@pytest.fixture
async def client(discord, channel):
    internals.silence_voice_warnings()
    async with Client(discord.gateway_url) as client:
        await client.login(discord.app.token)
        connection = asyncio.create_task(client.connect())
        await client.wait_until_ready()
        yield client
    await connection


def test_no_other_file_reaches_into_the_library():
    private = re.compile(
        r"(?<!self)(?<!os)\._(?!replace)[a-z]|\.http\b|discord\.(gateway|shard|state)\b"
    )
    files = Path(bot.__file__).with_name("discord_app").rglob("*.py")
    assert [path.name for path in files if private.search(path.read_text())] == ["internals.py"]


async def test_events_are_handled_as_they_are_read(client, discord, channel, caplog):
    reads = client.reads
    for text in "abc":
        channel.server.owner.say(channel, text)
    await discord.gateway.delivered()
    assert sum(event == "message" for event, *_ in client.handled) == 3
    assert client.reads >= reads + 3
    assert not [each for each in caplog.get_records("setup") if "voice" in each.message]


async def test_the_flags_of_channels_are_kept(client, discord, channel):
    assert internals.is_spoiler(channel)
    hidden = channel.server.channel("staff", only=[])
    channel.update(spoiler=False)
    await discord.gateway.delivered()
    assert internals.is_hidden(hidden)
    assert not internals.is_spoiler(channel) and not internals.is_hidden(channel)


async def test_an_interaction_with_a_channel_id_alone(client, discord, channel):
    @client.event
    async def on_interaction(interaction):
        await interaction.response.send_message(interaction.channel.type)

    discord.channel_id_alone = True
    owner, elsewhere = channel.server.owner, discord.server(bot=False)
    elsewhere.member(owner)
    places = {
        channel.thread("t"): "public_thread",
        owner.dm: "private",
        elsewhere.channel("x"): "text",
    }
    for place, kind in places.items():
        assert (await owner.press(owner.say(place, "hi"), "any")).content == kind
        assert client.last("interaction").channel_id == place.id


async def test_an_entry_point_is_kept(client, discord):
    tree = app_commands.CommandTree(client)

    @tree.command()
    async def ping(interaction): ...

    discord.app.enable_activities()
    await internals.sync_with_entry_point(tree)
    assert list(discord.app.commands) == [(1, "ping"), (4, "launch")]


async def test_resuming_goes_to_the_given_gateway_until_it_works(client, discord):
    discord.gateway_url = discord.url + "/nowhere"
    await client.get_shard(0).reconnect()  # the new READY names that address for resuming
    await discord.gateway.delivered()
    discord.gateway.failing_handshakes = 2
    discord.gateway.drop()
    await discord.gateway.delivered()
    assert (len(discord.gateway.identifies), discord.gateway.resumes) == (2, 1)


async def test_resuming_leaves_a_dead_host_for_the_main_gateway(client, discord, monkeypatch):
    main = yarl.URL(discord.gateway_url)
    monkeypatch.setattr(library.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", main)
    monkeypatch.setattr(client, "_gateway_url", "")
    monkeypatch.setattr(internals, "REGIONAL_SECONDS", 0)
    discord.gateway_url = discord.url + "/nowhere"
    await client.get_shard(0).reconnect()  # the new READY names that address for resuming
    await discord.gateway.delivered()
    discord.gateway.drop()
    await discord.gateway.delivered()
    assert (len(discord.gateway.identifies), discord.gateway.resumes) == (2, 1)


async def test_a_session_is_given_up_in_the_end(client, discord, monkeypatch):
    monkeypatch.setattr(internals, "RESUME_SECONDS", 0)
    discord.gateway.failing_handshakes = 1
    discord.gateway.drop()
    await discord.gateway.delivered()
    assert (len(discord.gateway.identifies), discord.gateway.resumes) == (2, 0)

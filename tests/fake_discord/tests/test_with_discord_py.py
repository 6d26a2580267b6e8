"""The library reads the fake's payloads as they were meant."""

import asyncio
import io
import logging
from datetime import UTC, datetime, timedelta

import discord as library
import pytest
import yarl
from discord import app_commands

from tests.conftest import DATA
from tests.fake_discord import Refused


@pytest.fixture
async def client(discord, channel, alice, monkeypatch, caplog):
    schema = DATA / "discord-api" / "openapi.json"
    discord.openapi = schema if schema.exists() else None
    monkeypatch.setattr(library.http.Route, "BASE", discord.api_url)
    gateway = yarl.URL(discord.gateway_url)
    monkeypatch.setattr(library.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
    async with library.AutoShardedClient(
        intents=library.Intents(guilds=True, guild_messages=True, message_content=True),
        allowed_mentions=library.AllowedMentions.none(),
        guild_ready_timeout=0.05,
    ) as client:
        client.tree = app_commands.CommandTree(client)
        await client.login(discord.app.token)
        connection = asyncio.create_task(client.connect())
        await client.wait_until_ready()
        yield client
    await connection
    assert [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


async def test_a_deferred_command_with_files_and_a_button(client, alice, channel):
    class Again(library.ui.View):
        @library.ui.button(label="Again")
        async def again(self, interaction, _):
            await interaction.response.defer()
            await interaction.followup.send(embed=library.Embed(title="more"), ephemeral=True)

    @client.tree.command()
    async def shout(interaction, file: library.Attachment, who: library.Member):
        await interaction.response.defer()
        loud = library.File(io.BytesIO((await file.read()).upper()), file.filename)
        await interaction.edit_original_response(content=who.name, attachments=[loud], view=Again())

    await client.tree.sync()
    reply = await alice.run(channel, "shout", file=("a.txt", "hi"), who=alice)
    assert (reply.content, reply.files) == ("alice", {"a.txt": b"HI"})
    click = await alice.click(reply, "Again")
    assert (click.text, click.ephemeral, reply.ephemeral) == ("more", True, False)


async def test_a_menu_entry_in_every_kind_of_place(client, discord, server, alice, channel):
    @client.tree.context_menu(name="Echo")
    async def echo(interaction, message: library.Message):
        await interaction.response.send_message(f"{message.content} {interaction.channel.type}")

    await client.tree.sync()
    elsewhere = discord.server(bot=False)
    elsewhere.member(alice)
    places = {
        alice.dm: "private",
        server.voice("v"): "voice",
        server.forum("f").post(alice, "title", "first"): "public_thread",
        channel.thread("t", private=True, members=[alice]): "private_thread",
        elsewhere.channel("far"): "text",
    }
    for place, kind in places.items():
        assert (await alice.menu(alice.say(place, "hi"), "Echo")).content == f"hi {kind}"


async def test_paging_through_history_and_threads(client, discord, channel):
    ids = [m.id for m in channel.seed(map(str, range(250)), ago=timedelta(days=9))]
    threads = [channel.thread("t", archived=True).id for _ in range(120)]
    discord.fail("GET /channels/*/messages", 429, skip=1)
    seen = client.get_channel(channel.id)
    assert [m.id async for m in seen.history(limit=None)] == ids[::-1]
    assert [m.id async for m in seen.history(limit=None, oldest_first=True)] == ids
    assert [t.id async for t in seen.archived_threads(limit=None)] == threads[::-1]
    assert (datetime.now(UTC) - (await seen.fetch_message(ids[0])).created_at).days == 9


async def test_kinds_of_message(client, discord, alice, channel):
    first = alice.say(channel, "first")
    alice.say(channel, "second", reply_to=first)
    alice.forward(first, channel)
    channel.webhook_says("hook")
    first.edit("edited")
    first.pin()
    channel.bulk_delete([alice.say(channel, "x"), alice.say(channel, "y")])
    await discord.gateway.delivered()
    first, reply, forward, hook, notice = client.cached_messages
    assert (first.content, first.pinned, first.author.name) == ("edited", True, "alice")
    assert (reply.reference.resolved.id, reply.mentions[0].id) == (first.id, alice.id)
    assert (forward.content, forward.message_snapshots[0].content) == ("", "first")
    assert hook.webhook_id and notice.is_system()
    await first.reply("answer")
    assert channel.posts[0].reply_to.content == "edited"


async def test_the_library_computes_the_same_permissions(client, discord, server, alice):
    role = server.role("staff", manage_channels=True)
    category = server.category("staff", only=[role])
    channels = [server.channel("a", category=category, nsfw=True), server.forum("b", only=[])]
    channels[0].overwrite(discord.me, send_messages=False)
    server.set_roles(discord.me, role)
    await discord.gateway.delivered()
    guild = client.get_guild(server.id)
    for channel in channels:
        computed = guild.get_channel(channel.id).permissions_for(guild.me)
        for name in "view_channel", "send_messages", "attach_files", "manage_channels":
            assert getattr(computed, name) == channel.allows(discord.me, name)
    assert guild.get_channel(channels[0].id).is_nsfw()
    assert (await guild.fetch_member(alice.id)).name == "alice"
    role.delete()
    await discord.gateway.delivered()
    assert guild.get_channel(channels[0].id).name == "___hidden___"


async def test_the_life_of_a_thread(client, discord, alice, channel):
    async def cached():
        await discord.gateway.delivered()
        return [thread.name for thread in client.get_channel(channel.id).threads]

    public = channel.thread("public", on=alice.say(channel, "topic"))
    private = channel.thread("private", private=True, members=[alice])
    assert await cached() == ["public"]
    private.invite(discord.me)
    public.archive()
    assert await cached() == ["private"]
    assert (await client.get_channel(private.id).fetch_member(alice.id)).id == alice.id
    alice.say(public, "awake")
    private.delete()
    assert await cached() == ["public"]


async def test_select_menus(client, server, alice, channel):
    class Panel(library.ui.View):
        @library.ui.select(
            placeholder="Size", options=[library.SelectOption(label="Large", value="l")]
        )
        async def size(self, interaction, menu):
            await interaction.response.edit_message(content=menu.values[0])

        @library.ui.select(cls=library.ui.ChannelSelect, placeholder="Where", max_values=2)
        async def where(self, interaction, menu):
            await interaction.response.edit_message(content=menu.values[1].name)

    await client.get_channel(channel.id).send("panel", view=Panel(), silent=True)
    (panel,) = channel.posts
    assert panel.silent and not panel.buttons
    assert (await alice.select(panel, "Size", "Large")).content == "l"
    assert (await alice.select(panel, "Where", channel, server.forum("f"))).content == "f"
    for wrong in ("Size", "Small"), ("Where",), ("Where", server.channel("x", only=[])):
        with pytest.raises(Refused):
            await alice.select(panel, *wrong)


async def test_any_button_and_a_channel_id_alone(client, discord, alice, channel):
    @client.event
    async def on_interaction(interaction):
        await interaction.response.send_message(
            f"{interaction.data['custom_id']} {interaction.channel}"
        )

    message = alice.say(channel, "hi")
    assert (await alice.press(message, "old:1")).content == "old:1 general"
    discord.channel_id_alone = True
    assert (await alice.press(message, "old:2")).content == "old:2 None"


async def test_a_members_own_install(client, discord, alice):
    @client.tree.command()
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def where(interaction):
        kind = interaction.channel.type
        await interaction.response.send_message(f"{kind} {interaction.is_guild_integration()}")

    discord.app.user_install = True
    assert (await client.application_info()).user_integration_config is not None
    await client.tree.sync()
    alice.install_app()
    elsewhere = discord.server(commands=False)
    bob, carol = elsewhere.member("bob"), elsewhere.member("carol")
    elsewhere.member(alice)
    places = {
        elsewhere.channel("far"): "text",
        discord.private_chat(alice, bob): "private",
        discord.private_chat(alice, bob, carol): "group",
    }
    for place, kind in places.items():
        assert (await alice.run(place, "where")).content == f"{kind} False"


async def test_joining_a_server_and_showing_a_status(client, discord):
    server = discord.server(bot=False)
    server.system_channel = server.channel("welcome")
    joining = client.wait_for("guild_join")
    server.add_bot()
    guild = await joining
    assert guild.system_channel.name == "welcome"
    assert datetime.now(UTC) - guild.me.joined_at < timedelta(hours=1)
    await client.change_presence(activity=library.CustomActivity("Try /lorem"))
    await discord.until(lambda: discord.gateway.status_text == "Try /lorem")


async def test_a_spoiler_channel(client, discord, server):
    channel = server.channel("endings", spoiler=True)
    assert (await client.http.get_channel(channel.id))["flags"] == 1 << 21
    channel.update(spoiler=False)
    assert (await client.http.get_channel(channel.id))["flags"] == 0

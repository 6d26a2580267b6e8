"""`/privacy`, `lorem forget`, removing a member, and exports that carry Discord's ids."""

import io
import json
import random
import zipfile

from tests.e2e.learning import confirmed, forget, held, known, on_disk, read_history
from tests.e2e.speaking import chat
from tests.fake_discord.snowflakes import snowflake
from tests.services.listening import export


async def train(manager, channel, name, messages):
    reply = await manager.run(channel, "train", file=(name, export(messages)))
    return (await reply.until(lambda _: "Learned" in reply.text or "opted out" in reply.text)).text


async def words(bot, channel):
    stats = await bot.cli("stats", "--channel", channel.id, "--json")
    return json.loads(stats.stdout)["words"]


async def test_forget_is_complete_and_lasts(stopped_bot, discord, channel, alice, bob):
    second = discord.server("second")
    elsewhere = second.channel("general")
    second.member(bob)
    bot = await stopped_bot.start(LOREM_CONTACT="ops@example.org")
    await alice.run(channel, "learn on")
    await second.owner.run(elsewhere, "learn on")
    alice.say(channel, "xalice")
    first = bob.say(channel, "xsecret1")
    bob.say(elsewhere, "xsecret2")
    await train(alice, channel, "a.json", [(snowflake(), bob.id, "xsecret3")])
    await train(alice, channel, "package.json", [(first.id, None, "xsecret1")])
    assert await known(bob, elsewhere, "xsecret2") == "xsecret2"

    shown = await bob.run(bob.dm, "privacy show")
    assert shown.ephemeral
    for fact in ("3 messages", channel.mention, elsewhere.mention, "operator", "ops@example.org"):
        assert fact in shown.content
    await confirmed(bob, bob.dm, "privacy forget", "Cancel", "Nothing was changed")
    assert await held(bob, bob.dm) == ["xsecret1", "xsecret2", "xsecret3"]

    await forget(bob, bob.dm)
    assert not on_disk(bot, "xsecret")
    assert await known(bob, channel, "xalice xsecret1 xsecret3") == "xalice"
    await bot.kill()
    bob.say(channel, "xsecret4")
    await bot.start()
    assert "opted out" in (await bob.run(channel, "privacy show")).content
    bob.say(channel, "xsecret5")

    async def try_to_relearn(name):
        first.edit(f"xsecret6 {name}")
        await read_history(alice, channel)
        await train(alice, channel, name, [(first.id - 1, bob.id, f"xsecret7 {name}")])
        await train(alice, channel, f"my-{name}", [(first.id, None, f"xsecret1 {name}")])
        assert not on_disk(bot, "xsecret")

    await try_to_relearn("b.json")
    assert "Welcome back" in (await bob.run(bob.dm, "privacy resume")).content
    assert "had not opted out" in (await bob.run(bob.dm, "privacy resume")).content
    bob.say(channel, "xagain")
    await try_to_relearn("c.json")
    assert await held(bob, channel) == ["xagain"]


async def test_the_command_line_forgets_while_the_bot_runs(bot, channel, alice, bob):
    await alice.run(channel, "learn on")
    alice.say(channel, "xalice")
    bob.say(channel, "xsecret")
    assert await known(bob, channel, "xsecret") == "xsecret"
    assert "Erased 1 message" in (await bot.cli("forget", bob.id)).stdout
    assert not on_disk(bot, "xsecret")
    bob.say(channel, "xsecret again")
    assert await known(bob, channel, "xalice xsecret") == "xalice"


async def test_a_manager_removes_a_member_who_left(bot, server, channel, alice, bob):
    other = server.channel("other")
    for place in (channel, other):
        await alice.run(place, "learn on")
    alice.say(channel, "xalice")
    bob.say(channel, "xsecret")
    bob.say(other, "xother")
    server.remove(bob)
    await confirmed(alice, channel, "sources remove", "Remove", "Erased 1 message", member=bob)
    assert not on_disk(bot, "xsecret")
    await read_history(alice, channel)
    assert await known(alice, channel, "xalice xsecret") == "xalice"
    assert await held(bob, bob.dm) == ["xother"]


async def test_a_large_export_comes_in_parts(bot, discord, channel, alice, bob):
    rng = random.Random(0)
    texts = [
        " ".join("".join(rng.choices("abcdefghij", k=9)) for _ in range(9)) for _ in range(300)
    ]
    channel.seed(texts, bob)
    await read_history(alice, channel)
    discord.upload_limit = 10_000
    reply = await bob.run(bob.dm, "privacy export")

    def exported():
        files = [data for message in reply.messages for data in message.files.values()]
        parts = [zipfile.ZipFile(io.BytesIO(data)).read("lorem-bot-export.json") for data in files]
        return [each["text"] for part in parts for each in json.loads(part)["messages"]]

    await reply.until(lambda _: exported() == texts)
    assert len(reply.messages) > 1
    assert all(message.ephemeral for message in reply.messages)


async def test_exports_deduplicate_by_id_and_never_feed_mimic(bot, channel, alice, bob):
    await alice.run(channel, "learn on")
    live, deleted = bob.say(channel, "xlive"), bob.say(channel, "xdeleted")
    deleted.delete()
    await held(bob, channel)
    shared = (snowflake(), bob.id, "xshared")
    forged = [(live.id, bob.id, "xforged"), (deleted.id, bob.id, "xdeleted"), shared]
    await train(alice, channel, "a.json", forged)
    await train(alice, channel, "b.json", [shared, (snowflake(), bob.id, "xonly")])
    everything = "xlive xforged xdeleted xshared xonly"
    assert await known(bob, channel, everything) == "xlive xshared xonly"
    assert await words(bot, channel) == 3
    chat(bob, channel, "xlive", "gnu", "elk")
    assert "none of those" in (await bob.run(channel, "mimic", member=bob, start="xshared")).content
    assert "xlive" in (await bob.run(channel, "mimic", member=bob, start="xlive")).content

    await confirmed(alice, channel, "sources remove", "Remove", "Erased", source="a.json")
    assert await known(bob, channel, everything) == "xlive xshared xonly"

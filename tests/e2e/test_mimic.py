"""`/mimic`."""

import json

from tests.discord_app.rendering import plain
from tests.e2e.speaking import refusal, teach


def mimicked(reply, member):
    label, text = reply.content.split("\n", 1)
    assert "Generated" in label and member.mention in label
    assert not reply.ephemeral and reply.author is reply.discord.me
    return plain(text).split()


async def test_consent_comes_first_and_only_their_words_are_used(bot, server, channel, alice, bob):
    other = server.channel("other")
    assert "no messages by you" in refusal(await bob.run(channel, "mimic", member=bob))
    await teach(alice, channel, "I like files")
    for place in (channel, other):
        await alice.run(place, "learn on")
    bob.say(channel, "I like yaks")
    gone = bob.say(channel, "I like secrets")
    bob.say(other, "I like elsewhere")
    alice.say(channel, "I like zebras")
    assert "secrets" in mimicked(await bob.run(channel, "mimic", member=bob, start="secrets"), bob)
    gone.delete()

    assert "/privacy mimic" in refusal(await alice.run(channel, "mimic", member=bob))
    await bob.run(channel, "privacy mimic", allow=True)
    words = mimicked(await alice.run(channel, "mimic", member=bob, start="like 60"), bob)
    assert (words[0], len(words), set(words)) == ("like", 60, {"I", "like", "yaks"})
    assert mimicked(await alice.run(channel, "mimic", member=bob), bob)
    assert "none of those" in refusal(await alice.run(channel, "mimic", member=bob, start="zebras"))

    await bob.run(channel, "privacy mimic", allow=False)
    assert "not allowed" in refusal(await alice.run(channel, "mimic", member=bob))


async def test_an_export_cannot_put_words_in_a_members_mouth(bot, channel, alice, bob):
    forged = {"id": str(10**17), "content": "I like forgeries", "author": {"id": str(bob.id)}}
    export = {"messages": [forged | {"type": "Default", "isPinned": False}]}
    await teach(alice, channel, json.dumps(export), "export.json")
    assert "forgeries" in (await bob.run(channel, "privacy export")).attachments[0].text
    await alice.run(channel, "learn on")
    bob.say(channel, "I like yaks")
    words = mimicked(await bob.run(channel, "mimic", member=bob, start="30"), bob)
    assert set(words) == {"I", "like", "yaks"}

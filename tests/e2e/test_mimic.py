"""`/mimic`."""

import json

from tests.discord_app.rendering import plain
from tests.e2e.speaking import chat, refusal, teach


def mimicked(reply, member):
    label, text = reply.content.split("\n", 1)
    assert "Generated" in label and member.mention in label
    assert not reply.ephemeral and reply.author is reply.discord.me
    return plain(text).split()


async def test_consent_comes_first_and_only_their_words_are_used(bot, server, channel, alice, bob):
    other = server.channel("other")
    assert "no messages by you" in refusal(await bob.run(channel, "mimic", member=bob))
    await teach(alice, channel, "I think that the file is here again")
    for place in (channel, other):
        await alice.run(place, "learn on")
    bob.say(channel, "I think that the yak is here again")
    assert "too few" in refusal(await bob.run(channel, "mimic", member=bob))
    kept, gone = chat(bob, channel, "yak", "gnu", "elk"), chat(bob, channel, "secret")
    chat(bob, other, "elsewhere")
    chat(alice, channel, "zebra")
    assert "secret" in mimicked(await bob.run(channel, "mimic", member=bob, start="secret"), bob)
    channel.bulk_delete(gone)

    assert "/privacy mimic" in refusal(await alice.run(channel, "mimic", member=bob))
    await bob.run(channel, "privacy mimic", allow=True)
    reply = await alice.run(channel, "mimic", member=bob, start="think 60")
    for each in reply, await alice.click(reply, "Again"):
        words = mimicked(each, bob)
        assert (words[0], len(words)) == ("think", 60)
        assert set(words) <= {word for message in kept for word in message.content.split()}
    for _ in range(10):
        text = " ".join(mimicked(await alice.run(channel, "mimic", member=bob), bob))
        assert not any(text in message.content for message in kept)
    assert "none of those" in refusal(await alice.run(channel, "mimic", member=bob, start="zebra"))

    await bob.run(channel, "privacy mimic", allow=False)
    assert "not allowed" in refusal(await alice.run(channel, "mimic", member=bob))
    for label in "Again", "Why?":
        assert "not allowed" in refusal(await alice.click(reply, label))


async def test_an_export_cannot_put_words_in_a_members_mouth(bot, channel, alice, bob):
    forged = {"id": str(10**17), "content": "I like forgeries", "author": {"id": str(bob.id)}}
    export = {"messages": [forged | {"type": "Default", "isPinned": False}]}
    await teach(alice, channel, json.dumps(export), "export.json")
    assert "forgeries" in (await bob.run(channel, "privacy export")).attachments[0].text
    await alice.run(channel, "learn on")
    chat(bob, channel, "yak", "gnu", "elk")
    assert "yak" in mimicked(await bob.run(channel, "mimic", member=bob, start="yak"), bob)
    assert "none of those" in refusal(
        await bob.run(channel, "mimic", member=bob, start="forgeries")
    )

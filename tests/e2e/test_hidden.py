"""Blocked words in disguise, secrets, spoilers and commands to other bots are never shown."""

import itertools
import shutil
from pathlib import Path

import pytest

from tests.e2e.learning import held, known, on_disk
from tests.e2e.speaking import everything_in, teach, words_of
from tests.fake_discord import snowflakes
from tests.markov.text.secret_samples import TOKEN

DISGUISES = ["he)ck", "he\u200dck", "he\u2062ck", "ｈｅｃｋ", "𝐡𝐞𝐜𝐤", "h\u0338e\u0301\u0316ck"]
SAID = [
    f"my token is {TOKEN} ok",
    "my phone is +44 7700 900123 ok",
    "my card is 4111 1111 1111 1111 ok",
    "my router is 203.0.113.7 or 2001:db8::8a2e:370:7334 ok",
    "my version is 3.11.7 ok",
    "!play harbour songs",
]
TRACES = [TOKEN[:9].lower(), "7700", "900123", "4111", "203.0.113", "db8", "harbour songs", "!play"]
# Version 0.1.0 wrote this with `lorem train`, from a Discord export of SAID and from a chat file
# of the same lines with "our" for "my". It holds them as messages, as text and in a stored index.
RELEASED = Path(__file__).with_name("secrets_in_format_1.db")
RELEASED_KEY, RELEASED_CHANNEL = "f1" * 32, 335249040999000000


async def shown(member, channel):
    """What every way of asking shows. None of them types what it is after."""
    replies = [
        *[await member.run(channel, "lorem", start="is 300", order=o) for o in ("auto", "1", "4")],
        *[await member.run(channel, "next", word=word) for word in ("is", "or", "ok")],
        await member.run(channel, "matrix", tokens="words"),
        await member.run(channel, "stats"),
        *[
            await member.autocomplete(channel, "lorem", start=typed)
            for typed in ("", "is ", "or ", "MTA", "77", "41", "20", "he", "har", "jo")
        ],
    ]
    return "\n".join(map(everything_in, replies)).replace("\\", "")


async def test_a_blocked_word_in_disguise(bot, channel, alice, bob):
    await alice.run(channel, "learn on")
    for word in [*DISGUISES, "heckle"]:
        bob.say(channel, f"it is {word} ok")
    before = await shown(bob, channel)
    assert "he)ck" in before and "ｈｅｃｋ" in before and "𝐡𝐞𝐜𝐤" in before

    await alice.run(channel, "channel block", word="heck")
    bob.say(channel, "it is ʜᴇᴄᴋ ok")
    after = await shown(bob, channel)
    assert "heckle" in after
    assert not [
        end
        for end in (" heck ", ")ck", "\u200dck", "\u2062", "\u0316", "ｋ", "𝐤", "ᴋ")
        if end in after
    ]
    for order in "1", "4":
        text = await bob.run(channel, "lorem", start="is 300", order=order)
        assert set(words_of(text)) == {"it", "is", "heckle", "ok"}


async def test_mending_makes_no_address(bot, channel, alice, bob):
    await alice.run(channel, "learn on")
    bob.say(channel, "it is joe@exam)ple.com or nobody ok")
    text = await shown(bob, channel)
    assert "nobody" in text and "joe@" not in text


@pytest.mark.parametrize("source", ["messages", "chat file"])
async def test_new_secrets_are_neither_shown_nor_stored(bot, channel, alice, bob, source):
    if source == "messages":
        await alice.run(channel, "learn on")
        for text in SAID:
            bob.say(channel, text)
    else:
        await teach(alice, channel, "\n".join(SAID))
    text = await shown(bob, channel)
    assert "3.11.7" in text
    assert not [trace for trace in TRACES if trace in text]
    await bot.stop()
    assert on_disk(bot, "3.11.7")
    assert not [part for part in (TOKEN, "900123", "4111 1111", "203.0.113") if on_disk(bot, part)]


async def test_secrets_that_a_released_database_holds(stopped_bot, server, bob, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(snowflakes, "_serial", itertools.count(RELEASED_CHANNEL % (1 << 22)))
        channel = server.channel("old")
    assert channel.id == RELEASED_CHANNEL
    stopped_bot.data_dir.mkdir()
    shutil.copyfile(RELEASED, stopped_bot.data_dir / "lorem.db")
    bot = await stopped_bot.start(LOREM_DATABASE_KEY=RELEASED_KEY)

    text = await shown(bob, channel)
    text += (await bot.cli("say", "is", 300, "--channel", channel.id)).stdout.lower()
    assert "3.11.7" in text
    assert words_of(await bob.run(channel, "lorem", start="our version is 4", order="4"))
    assert not [trace for trace in TRACES if trace in text]
    assert on_disk(bot, TOKEN)


async def test_halves_of_a_phone_number_are_not_joined(bot, channel, alice, bob):
    await alice.run(channel, "learn on")
    bob.say(channel, "room 415 555")
    bob.say(channel, "row 555 0132")
    for _ in range(3):
        text = " ".join(words_of(await bob.run(channel, "lorem", start="room 300", order="1")))
        assert "…" in text and "415 555 0132" not in text


async def test_a_spoiler_after_bars_in_code(bot, channel, alice, bob):
    await alice.run(channel, "learn on")
    bob.say(channel, "use `a || b` zeppelin and ||the xylophone||")
    assert await known(bob, channel, "zeppelin xylophone") == "zeppelin"
    assert await held(bob, channel) == ["use a || b zeppelin and"]

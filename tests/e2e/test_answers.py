"""An answer to whatever people type, wherever they type it."""

import json
import re

import pytest

from bot.markov.text.words import fold
from tests.discord_app.rendering import plain
from tests.e2e.learning import query
from tests.e2e.speaking import FOX, borrowed, everything_in, refusal, teach, words_of
from tests.fake_discord import Refused

OPENING = "Lorem ipsum dolor sit amet, consectetur adipiscing elit"
YAKS = "The yak eats the moss by the river. The zebra eats the grass by the road. "


async def test_words_that_do_not_stand_together_are_written_around(bot, channel, alice, bob):
    await teach(alice, channel, YAKS * 2)
    reply = await bob.run(channel, "lorem", start="qwzx the zebra the yak the yak really 12")
    for each in reply, await bob.click(reply, "Again"):
        words = words_of(each)
        assert len(words) == 12 and {"yak", "zebra"} & set(words)
        assert "qwzx" not in each.content + json.dumps(each.buttons)
    assert words_of(await bob.run(channel, "lorem", start="one two " * 20 + "moss"))


async def test_a_bundled_corpus_stands_in_at_every_size(bot, channel, alice, bob):
    async def answered():
        for word, corpus in ("minecraft", "banter"), ("squire", "knight"), ("adipiscing", "lorem"):
            reply = await bob.run(channel, "lorem", start=f"{word} 12")
            if corpus == "knight" and "-# " not in reply.content:
                continue  # it is the voice itself until the channel has learned something
            words, line = borrowed(reply)
            assert (fold(words[0]), len(words)) == (word, 12)
            assert corpus in line
        assert len(borrowed(await bob.run(channel, "lorem", start="minecraft"))[0]) > 1

    await answered()
    await alice.run(channel, "learn on")
    bob.say(channel, "the yak eats moss")
    await answered()
    await teach(alice, channel, YAKS * 2000)
    await answered()


async def test_only_a_start_that_nobody_knows_is_refused(bot, channel, bob):
    slip = await bob.run(channel, "lorem", start="squirre 12")
    assert "have not read that" in refusal(slip)
    words = words_of(await bob.click(slip, "squire"))
    assert (words[0], len(words)) == ("squire", 12)
    assert len(words_of(await bob.click(slip, "Random start"))) == 12
    assert list((await bob.run(channel, "lorem", start="tqzo")).buttons) == ["Random start"]


async def test_lengths_as_people_type_them(bot, channel, bob):
    async def text(start):
        return plain((await bob.run(channel, "lorem", start=start)).content)

    for start in "12 the", "the １２", "the 12 Words":
        assert len((await text(start)).split()) == 12
    assert 100 < len(await text("140 characters")) <= 140
    assert len(set((await text("5 titles")).split("\n"))) == 5
    assert [
        40 <= len(each.split()) <= 100 for each in (await text("2 paragraphs")).split("\n\n")
    ] == [True] * 2
    assert "the 3 sentences" in (await bob.autocomplete(channel, "lorem", start="the 3")).choices


async def test_placeholder_text_in_any_format(bot, channel, alice, bob):
    await teach(alice, channel, "Some say lorem ipsum is dull. Some say ``` & <b> are dull.")
    words = words_of(await bob.run(channel, "lorem", start="lorem ipsum 50"))
    assert len(words) == 50 and " ".join(words).startswith(OPENING)

    block = await bob.run(channel, "lorem", start="3 items", corpus="office", format="json")
    for reply in block, await bob.click(block, "Again"):
        assert len(json.loads(re.fullmatch("```json\n(.*)\n```", reply.content, re.S)[1])) == 3
    fenced = await bob.run(channel, "lorem", start="say ``` & <b> 4", format="html")
    assert fenced.files["lorem.html"] == b"<p>say ``` &amp; &lt;b&gt;</p>\n"


async def test_speak_needs_no_option(bot, channel, bob):
    reply = await bob.run(channel, "speak")
    assert words_of(reply) != words_of(await bob.click(reply, "Again"))


@pytest.mark.parametrize("order", ["auto", "2"])
async def test_why_is_private_and_shows_no_word_beyond_the_text(bot, channel, alice, bob, order):
    await teach(alice, channel, YAKS + "A *secret* gnu sleeps by the river.")
    reply = await bob.run(channel, "lorem", start="The yak 6", order=order)
    why = refusal(await alice.click(reply, "Why?"))
    said = set(map(fold, words_of(reply)))
    shown = set(re.findall(r"\w+", why.lower())) & set(map(fold, f"{YAKS} gnu".split()))
    assert "yak" in shown and shown <= said | {"the", "by"}
    assert ("%" in why) == (order == "2")


async def test_a_member_takes_the_app_anywhere_and_nothing_is_stored_or_heard(
    stopped_bot, discord, channel, alice, bob
):
    discord.app.user_install = True
    bot = await stopped_bot.start()
    await teach(alice, channel, FOX + " Xylophones follow.")
    bob.install_app()
    foreign = discord.server("foreign", commands=False)
    foreign.member(bob, manage_channels=True)
    there = foreign.channel("there")
    await bot.cli("train", _file(bot, "Zeppelins are private."), "--channel", there.id)
    before = _rows(bot)
    for place in there, discord.private_chat(alice, bob):
        reply = await bob.run(place, "lorem", start="the 30")
        assert len(plain(reply.content).split()) == 30
        replies = [
            await bob.click(reply, "Again"),
            await bob.run(place, "speak"),
            await bob.run(place, "help"),
            await bob.run(place, "next", word="the"),
            await bob.run(place, "matrix"),
            await bob.run(place, "rate", text="are private"),
            *[await bob.autocomplete(place, "lorem", start=start) for start in ("zep", "xyl")],
        ]
        assert not re.search("zeppelin|xylophone", "".join(map(everything_in, replies)))
        with pytest.raises(Refused):
            await bob.run(place, "train", file=("a.txt", FOX))
    assert _rows(bot) == before


async def test_a_choice_may_come_back_as_its_label(bot, channel, alice):
    [choice] = (await alice.autocomplete(channel, "lorem", corpus="latin")).offered
    assert words_of(await alice.run(channel, "lorem", start="dolor 3", corpus=choice["name"]))
    assert "lorem" in (await alice.run(channel, "channel voice", corpus=choice["name"])).content


async def test_an_interaction_may_name_its_channel_by_id_alone(bot, discord, channel, alice):
    await teach(alice, channel, FOX)
    discord.channel_id_alone = True
    assert words_of(await alice.run(channel, "lorem", start="brown 2", order="1")) == [
        "brown",
        "fox",
    ]


@pytest.mark.parametrize("custom_id", ["other", "again:1", "again:0::x:9::", "confirm:x", "why:"])
async def test_an_unknown_button_gets_an_answer(bot, channel, bob, custom_id):
    reply = await bob.run(channel, "speak")
    assert "no longer" in refusal(await bob.press(reply, custom_id))


async def test_commands_in_replies_are_clickable_but_not_in_peoples_text(
    stopped_bot, discord, channel, alice
):
    discord.app.privacy_policy_url = "https://example.com/privacy"
    await stopped_bot.start()
    for command in "help", "privacy show":
        assert "<https://example.com/privacy>" in (await alice.run(channel, command)).content
    assert "</learn history:" in (await alice.run(channel, "help")).content
    assert "</sources list:" in (await alice.run(channel, "sources remove")).content
    await teach(alice, channel, "try `/help` or /stats now")
    for format in "text", "json":
        reply = await alice.run(channel, "lorem", start="try 5", order="1", format=format)
        assert "/help" in reply.content and "</" not in reply.content


def _file(bot, text):
    (bot.folder / "a.txt").write_text(text)
    return "a.txt"


def _rows(bot):
    return [query(bot, f"SELECT * FROM {table}") for table in ("servers", "channels", "members")]

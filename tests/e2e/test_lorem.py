"""`/lorem`, its buttons and its autocomplete."""

import pytest

from tests.discord_app.rendering import plain, render
from tests.e2e.speaking import FOX, agree, refusal, teach, words_of
from tests.fake_discord import Refused

HOSTILE = "@everyone **hi** [a](b) `x` ||y|| <t:1> # _z_ \\ >"


async def test_starts_and_lengths_in_an_untrained_channel(bot, channel, bob):
    async def lorem(start, **options):
        return await bob.run(channel, "lorem", start=start, **options)

    for start, options, first, length in [
        ("the 30", {}, ["the"], 30),
        ("the", {}, ["the"], 30),
        ("12", {}, [], 12),
        ("the knight 12", {}, ["the", "knight"], 12),
        ("the 1", {}, ["the"], 1),
        ("the 40", {"order": "1"}, ["the"], 40),
        ("the", {"order": "4", "words": 9}, ["the"], 9),
        ("Lorem ipsum 7", {"corpus": "LOREM"}, ["Lorem", "ipsum"], 7),
    ]:
        words = words_of(await lorem(start, **options))
        assert (words[: len(first)], len(words)) == (first, length), start

    text = plain((await lorem("the 90", paragraphs=3)).content)
    assert (len(text.split("\n\n")), len(text.split())) == (3, 90)
    around = [words_of(await lorem("squire 20", anywhere=True, seed=n)) for n in range(5)]
    assert all("squire" in words and len(words) == 20 for words in around)
    assert any(words[0] != "squire" for words in around)
    assert words_of(await lorem("squire 20", anywhere=True, seed=0)) == around[0] != around[1]

    for start, options, cause in [
        ("the 0", {}, "1 to 10,000"),
        ("the 10001", {}, "1 to 10,000"),
        ("the knight 1", {}, "start alone has 2 words"),
        ("the 3", {"paragraphs": 4}, "paragraph"),
        ("the", {"corpus": "none"}, "Choose from: knight"),
    ]:
        assert cause in refusal(await lorem(start, **options))

    long = await lorem("the 10000")
    text = long.files["lorem.txt"].decode()
    assert len(text.split()) == 10_000
    assert text.startswith(plain(long.content).removesuffix("…"))


async def test_spelling_numbers_and_no_dictation(bot, channel, alice, bob):
    await teach(alice, channel, "In 1605 the Men, who don’t ride, met the men of 1615.")

    async def opening(start, words):
        return words_of(await bob.run(channel, "lorem", start=start, words=words, order="1"))

    assert await opening("1605", 2) == ["1605", "the"]
    assert await opening("men", 1) == ["men"]
    assert await opening("MEN who don't", 3) == ["Men,", "who", "don’t"]
    dictated = await bob.run(channel, "lorem", start="1615 the 1605 who 9")
    assert "1615 the 1605" not in " ".join(words_of(dictated)).replace(".", "")
    assert "1605" in (await bob.autocomplete(channel, "next", word="16")).choices


async def test_autocomplete(bot, channel, bob):
    async def offered(start, **options):
        return (await bob.autocomplete(channel, "lorem", start=start, **options)).choices

    assert (await offered("th"))[:2] == ["th", "the"]
    assert {"th 20", "the 20"} <= set(await offered("th 20"))
    assert "the knight" in {choice.rstrip(".,") for choice in await offered("the kn")}
    assert "ipsum" in await offered("ips", corpus="lorem")
    assert await offered("qqq") == ["qqq"]
    assert await offered("th", corpus="none") == ["th"]
    assert await offered("q" * 200) == []
    for choice in (await offered(""))[:3]:
        assert len(words_of(await bob.run(channel, "lorem", start=choice))) == 30
    assert (await bob.autocomplete(channel, "lorem", corpus="latin")).choices == ["lorem"]


async def test_buttons_outlive_a_restart(bot, server, channel, alice, bob):
    long = [letter * 30 for letter in "abcdefgh"]
    other = server.channel("other")
    await teach(alice, other, " ".join([*long, "end.", *[*long[:5], "usual", "end."] * 5]))
    first = await bob.run(channel, "lorem", start="Lorem 40", corpus="lorem", paragraphs=2, seed=1)
    slip = await bob.run(channel, "lorem", start="squirre 12")
    wordy = await bob.run(other, "lorem", start=" ".join(long), words=9)
    await bot.restart()

    second = await bob.click(first, "Again")
    assert (words_of(second)[0], len(words_of(second))) == ("Lorem", 40)
    assert second.content.count("\n\n") == 1
    assert second.content != first.content
    assert words_of(await bob.click(slip, "squire"))[0] == "squire"
    for _ in range(3):
        wordy = await bob.click(wordy, "Again")
        assert words_of(wordy)[:8] == long


async def test_tiny_and_hostile_models_answer_safely(bot, server, channel, alice, bob):
    await teach(alice, channel, "word")
    for order in ("auto", "1", "3"):
        assert words_of(await bob.run(channel, "lorem", start="5", order=order)) == ["word"] * 5

    wild = server.channel("wild")
    await teach(alice, wild, HOSTILE, "**name**_@here.txt")
    for start in ("@everyone 10", "# 40", "600"):
        reply = await bob.run(wild, "lorem", start=start, order="1")
        assert set(words_of(reply)[:-1]) <= set(HOSTILE.split())
    assert "lorem.txt" in reply.files
    assert (
        words_of(await bob.run(wild, "lorem", start="@everyone **hi** [a](b) 3"))
        == HOSTILE.split()[:3]
    )
    text, kinds = render((await bob.run(wild, "next", word="**hi**")).content)
    assert "After **hi** (" in text and " [a](b) (1)" in text
    assert kinds == ["bold", "tag", "code", "heading"]
    assert "**name**_@here.txt" in render((await bob.run(wild, "stats")).content)[0]


async def test_threads_share_their_parents_model_unless_private(bot, server, channel, alice, bob):
    public = channel.thread("public")
    question = await alice.run(public, "train", file=("fox.txt", FOX))
    assert channel.mention in question.content
    await agree(alice, question, "Train", "Learned")
    for place in (channel, public, channel.thread("another")):
        assert words_of(await bob.run(place, "lorem", start="brown 2", order="1")) == [
            "brown",
            "fox",
        ]
    private = channel.thread("private", private=True, members=[bob])
    assert "knight" in refusal(await bob.run(private, "next", word="brown fox"))

    forum = server.forum("forum")
    question = await alice.run(forum.post(alice, "one", "hi"), "channel voice", corpus="lorem")
    await agree(alice, question, "Go ahead", "lorem")
    assert words_of(await bob.run(forum.post(bob, "two", "hi"), "lorem", start="ipsum"))


async def test_direct_messages_and_servers_without_the_bot_user(bot, discord, bob):
    reply = await bob.run(bob.dm, "lorem", start="the 30")
    assert len(words_of(await bob.click(reply, "Again"))) == 30
    assert "the" in (await bob.autocomplete(bob.dm, "lorem", start="th")).choices
    assert "knight" in (await bob.run(bob.dm, "next", word="the")).content
    assert "/lorem `the 30`" in (await bob.run(bob.dm, "help")).shown
    for command in ("train", "sources list", "learn on", "channel show", "mimic", "stats"):
        with pytest.raises(Refused, match="not offered here"):
            await bob.run(bob.dm, command)

    bare = discord.server("commands only", bot=False)
    here, there = bare.channel("here"), bare.channel("there")
    carol = bare.member("carol", manage_channels=True)
    await teach(carol, here, FOX)
    assert words_of(await carol.run(here.thread("t"), "lorem", start="brown 2", order="1")) == [
        "brown",
        "fox",
    ]
    assert "10 words" in (await carol.run(here, "stats")).content
    assert "can't view both" in refusal(await carol.run(there, "channel voice", channel=here))
    assert "stay quiet" in refusal(await carol.run(here, "channel chatter", mentions=True))
    await carol.run(there, "channel block", word="fox")
    assert "have not read" in refusal(await carol.run(here, "lorem", start="fox"))


async def test_a_hasty_member_is_told_to_wait(stopped_bot, channel, alice, bob):
    await stopped_bot.start(LOREM_COMMANDS_PER_10_SECONDS=2)
    reply = await bob.click(await bob.run(channel, "lorem", start="the"), "Again")
    assert "try again in" in refusal(await bob.click(reply, "Again"))
    assert "LOREM_COMMANDS_PER_10_SECONDS" in refusal(await bob.run(channel, "stats"))
    assert words_of(await alice.run(channel, "lorem", start="the"))


async def test_a_reply_that_discord_refuses_is_explained(bot, discord, channel, bob):
    discord.fail("POST /interactions/*", 400)
    assert "refused my reply" in refusal(await bob.run(channel, "lorem", start="the"))

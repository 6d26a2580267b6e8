"""`/channel block`, `unblock` and `show`."""

from tests.e2e.speaking import chat, everything_in, refusal, teach, words_of

TEXT = (
    "the Grumble, and the “grumble” ran; a well-GRUMBLE grumble's tale. only grumble the grumbler"
)


async def test_a_blocked_word_is_in_no_output(bot, discord, server, channel, alice, bob):
    await teach(alice, channel, TEXT, "Grumble notes.txt")
    await alice.run(channel, "learn on")
    chat(bob, channel, "grumble", "rain", "gnu")
    await alice.run(channel, "channel chatter", mentions=True, cooldown=0)
    old = await bob.run(channel, "lorem", start="the 200", order="1")

    async def outputs():
        replies = [
            await bob.run(channel, "lorem", start="the 2000"),
            await bob.run(channel, "lorem", start="rain 200", order="2", anywhere=True),
            await bob.click(old, "Again"),
            await bob.run(channel, "lorem", start="grumbel"),
            await bob.run(channel, "next", word="the"),
            await bob.run(channel, "next", word="grumbel"),
            await bob.run(channel, "matrix"),
            await bob.run(channel, "matrix", tokens="words", around="the"),
            await bob.run(channel, "matrix", text="you grumble a lot"),
            await bob.run(channel, "rate", text="a well"),
            await bob.run(channel, "mimic", member=bob, start="I 400"),
            await bob.run(channel, "stats"),
            await alice.run(channel, "sources list"),
            await alice.autocomplete(channel, "sources remove", source=""),
            await bob.autocomplete(channel, "lorem", start="gru"),
            await bob.autocomplete(channel, "lorem", start="GRUMBLE! 20"),
            await bob.autocomplete(channel, "next", word="gru"),
        ]
        return ["grumble" in everything_in(each).replace("grumbler", "") for each in replies]

    assert all(await outputs())
    await alice.run(server.channel("mods"), "channel block", word="GRUMBLE!")
    assert not any(await outputs())

    for order in ("auto", "1", "4"):
        assert len(words_of(await bob.run(channel, "lorem", start="only 50", order=order))) == 50
    assert words_of(await bob.run(channel, "lorem", start="grumbler 1")) == ["grumbler"]
    assert "have not read" in refusal(await bob.run(channel, "lorem", start="grumble"))
    assert (
        "Only words that I don't say follow"
        in (await bob.run(channel, "next", word="only")).content
    )
    assert (await bot.cli("next", "only", "--json", "--channel", channel.id)).stdout == "[]\n"
    bob.say(channel, f"{discord.me.mention} grumble grumble")
    await discord.until(lambda: channel.posts)
    assert "grumble" not in channel.posts[0].content.lower().replace("grumbler", "")

    await bot.restart()
    assert "have not read" in refusal(await bob.run(channel, "lorem", start="grumble"))
    assert "Unblocked 1 word" in refusal(
        await alice.run(channel, "channel unblock", word="Grumble")
    )
    assert words_of(await bob.run(channel, "lorem", start="only 2", order="1")) == [
        "only",
        "grumble",
    ]


async def test_the_list_is_one_servers_and_covers_corpora(bot, discord, channel, alice, bob):
    async def run(command, **options):
        return refusal(await alice.run(channel, f"channel {command}", **options))

    assert "Blocked words: none" in await run("show")
    assert "Blocked 3 words" in await run("block", word="squire, ipsum, |")
    assert "Blocked words: ipsum, squire, |." in await run("show")
    assert "single words" in await run("block", word="two words")
    assert "longer than any word" in await run("block", word="x" * 101)
    assert "not blocked" in await run("unblock", word="horse")

    text = everything_in(await bob.run(channel, "lorem", start="the 2000"))
    assert "knight" in text and "squire" not in text
    assert "have not read" in refusal(await bob.run(channel, "lorem", start="ipsum"))
    other = discord.server("other")
    assert words_of(await other.member(bob).run(other.channel("c"), "lorem", start="squire"))

    await run("block", word=",".join(f"w{number}" for number in range(1000)))
    [listed] = (await alice.run(channel, "channel show")).files.values()
    assert len(listed.split()) == 1003

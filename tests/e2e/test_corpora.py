"""The catalog and the operator's corpora, in the running bot."""

from tests.e2e.speaking import FOX, refusal, words_of


async def test_don_quixote_as_the_default_voice(data, stopped_bot, discord, channel, bob):
    book = discord.serve("*/996.txt", (data / "books" / "don-quixote.txt").read_bytes())
    bot = await stopped_bot.start(LOREM_DEFAULT_CORPUS="don-quixote")
    for _ in range(2):
        words = words_of(await bob.run(channel, "lorem", start="Sancho Panza 30"))
        assert (words[0], len(words)) == ("Sancho", 30)
        assert "don-quixote" in (await bob.run(channel, "stats")).content
        await bot.restart()
    assert book.downloads == 1


async def test_a_failure_after_a_public_defer_stays_private(bot, discord, channel, alice, bob):
    discord.serve("*/11-0.txt", b"another book")
    hold = discord.hold("GET */11-0.txt")
    reply = bob.begin(channel, "lorem", start="the", corpus="alice")
    await reply.acknowledged()
    assert reply.deferred and not reply.ephemeral
    assert (await bob.autocomplete(channel, "lorem", start="th", corpus="alice")).choices == ["th"]
    hold.release()
    await reply.until(lambda _: reply.original.deleted)
    assert "does not match its checksum" in refusal(reply)
    assert not channel.messages

    assert "download of holmes failed" in refusal(
        await alice.run(channel, "channel voice", corpus="holmes")
    )
    assert words_of(await bob.run(channel, "lorem", start="the knight"))


async def test_the_operators_corpora_as_a_channels_voice(
    stopped_bot, channel, alice, bob, tmp_path
):
    folder = tmp_path / "corpora"
    folder.mkdir()
    (folder / "Fox.txt").write_text(FOX)
    bot = await stopped_bot.start(LOREM_CORPORA_DIR=folder)
    assert (await alice.autocomplete(channel, "channel voice", corpus="fo")).choices == ["fox"]
    assert "ready-made text fox" in refusal(await alice.run(channel, "channel voice", corpus="Fox"))
    trained = await alice.run(channel, "train", file=("cat.txt", "A lazy cat sleeps."))
    await trained.until("/channel voice")
    assert words_of(await bob.run(channel, "lorem", start="brown 2", order="1")) == ["brown", "fox"]

    (folder / "Fox.txt").unlink()
    assert "is gone" in refusal(await bob.run(channel, "lorem", start="brown"))
    await bot.restart()
    assert "/channel voice" in refusal(await bob.run(channel, "lorem", start="brown"))
    await alice.run(channel, "channel voice")
    assert words_of(await bob.run(channel, "lorem", start="lazy 2", order="1")) == ["lazy", "cat"]

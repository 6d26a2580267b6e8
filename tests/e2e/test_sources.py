"""A plain `/train`, `/stats`, and undoing things with `/sources`."""

import pytest

from tests.e2e.speaking import FOX, agree, refusal, teach, words_of
from tests.fake_discord import File

CAT = "A lazy cat sleeps."


@pytest.fixture
def knows(channel, bob):
    async def knows(start, place=channel):
        return not (await bob.run(place, "next", word=start)).ephemeral

    return knows


async def test_a_book_changes_one_channel_for_good(data, bot, server, channel, alice, bob, knows):
    other = server.channel("other")
    before = words_of(await bob.run(other, "lorem", start="the 30", seed=1))
    await teach(alice, channel, (data / "books" / "don-quixote.txt").read_bytes())
    text = words_of(await bob.run(channel, "lorem", start="don quixote 12", seed=1))
    assert (text[0], len(text)) == ("Don", 12)
    for _ in range(2):
        assert words_of(await bob.run(channel, "lorem", start="don quixote 12", seed=1)) == text
        assert words_of(await bob.run(other, "lorem", start="the 30", seed=1)) == before
        assert not await knows("Sancho", other)
        await bot.restart()


async def test_a_refused_file_changes_nothing(bot, channel, alice, bob):
    assert "nothing yet" in (await bob.run(channel, "stats")).content
    await teach(alice, channel, FOX, "fox.txt")
    before = (await bob.run(channel, "stats")).content
    assert "10 words, 9 of them different" in before and "fox.txt" in before
    huge = File("huge.txt", b"words", size=101 * 2**20)
    for file, cause in [
        (("empty.txt", b""), "empty"),
        (("program.txt", bytes(range(256)) * 20), "text"),
        (huge, "LOREM_MAX_FILE_MB"),
        (("copy.txt", FOX), "already"),
    ]:
        assert cause in refusal(await alice.run(channel, "train", file=file))
    assert huge.downloads == 0
    assert (await bob.run(channel, "stats")).content == before


async def test_sources_are_listed_removed_and_cleared(bot, server, channel, alice, knows):
    assert "nothing yet" in refusal(await alice.run(channel, "sources list"))
    assert "nothing yet" in refusal(await alice.run(channel, "sources clear"))
    await teach(alice, channel, FOX, "fox.txt")
    await teach(alice, channel, CAT, "cat.txt")
    listed = refusal(await alice.run(channel, "sources list"))
    assert "fox.txt: 10 words" in listed and "cat.txt: 4 words" in listed

    [fox] = (await alice.autocomplete(channel, "sources remove", source="FOX")).choices
    elsewhere = await alice.run(server.channel("other"), "sources remove", source=fox)
    assert "no such source" in refusal(elsewhere)
    assert "either a source or a member" in refusal(await alice.run(channel, "sources remove"))
    question = await alice.run(channel, "sources remove", source=fox)
    assert await knows("brown")
    await agree(alice, question, "Remove", "Erased fox.txt")
    assert (await knows("brown fox"), await knows("lazy cat")) == (False, True)

    await agree(alice, await alice.run(channel, "sources clear"), "Clear", "Erased cat.txt")
    assert (await knows("lazy cat"), await knows("the knight")) == (False, True)


async def test_a_member_who_left_can_be_removed(bot, server, channel, alice, bob, knows):
    carol = server.member("carol")
    await alice.run(channel, "learn on")
    carol.say(channel, "zebras everywhere")
    bob.say(channel, "yaks everywhere")
    server.remove(carol)
    question = await alice.run(channel, "sources remove", member=carol)
    await agree(alice, question, "Remove", "Erased 1 message")
    assert (await knows("zebras"), await knows("yaks")) == (False, True)


async def test_a_cancelled_or_stale_question_erases_nothing(bot, channel, alice, knows):
    await teach(alice, channel, FOX, "fox.txt")
    question = await alice.run(channel, "sources clear")
    cancelled = await agree(alice, question, "Cancel", "Nothing was changed")
    assert not cancelled.buttons

    question = await alice.run(channel, "sources clear")
    await teach(alice, channel, CAT, "cat.txt")
    await agree(alice, question, "Clear", "Erased fox.txt")
    assert await knows("lazy cat"), "only what the question named is erased"

    question = await alice.run(channel, "sources remove", source="cat.txt")
    await bot.kill()
    await bot.start()
    assert "no longer open" in refusal(await alice.click(question, "Remove"))
    assert await knows("lazy cat")

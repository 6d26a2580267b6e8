"""`/next`, `/matrix` and `/rate`."""

import csv

import pytest

from bot.markov.text.words import PHRASE_END, split
from tests.discord_app.rendering import render
from tests.e2e.speaking import FOX, everything_in, refusal, teach, words_of


def table_of(reply):
    """The cells that are not zero, by row and column."""
    assert reply.files["matrix.png"].startswith(b"\x89PNG")
    head, *rows = csv.reader(reply.files["matrix.csv"].decode("utf-8-sig").splitlines())
    return {
        (row[0], column): float(cell)
        for row in rows
        for column, cell in zip(head[1:], row[1:], strict=True)
        if float(cell)
    }


async def test_next_and_matrix_show_the_published_numbers(bot, channel, alice, bob):
    await teach(alice, channel, FOX)
    lines = render((await bob.run(channel, "next", word="QUICK")).content)[0].splitlines()
    assert lines[0].startswith("After quick (2 times")
    assert [line.split()[1:] for line in lines[1:3]] == [
        ["50.0%", "black", "(1)"],
        ["50.0%", "brown", "(1)"],
    ]
    assert "Did you mean quick" in refusal(await bob.run(channel, "next", word="quack"))
    assert "other figures" in lines[3]
    assert (
        "After the quick (1 time"
        in render((await bob.run(channel, "next", word="the quick")).content)[0]
    )
    assert "1 to 4 words" in refusal(await bob.run(channel, "next", word="a b c d e"))
    assert "knight" in (await bob.run(channel, "next", word="said the", corpus="knight")).content
    assert "office" in (await bob.run(channel, "matrix", corpus="office")).content
    assert "office" in (await bob.run(channel, "rate", text="of the", corpus="office")).content

    terms = await bob.run(channel, "matrix")
    assert not terms.ephemeral and "9 terms" in terms.content and "other figures" in terms.content
    cells = table_of(terms)
    assert (len(cells), cells["quick", "brown"], cells["dog", "."]) == (9, 0.5, 1)
    assert table_of(await bob.run(channel, "matrix", tokens="words"))["dog.", "dog."] == 1
    near = table_of(await bob.run(channel, "matrix", around="fox"))
    assert near == {("brown", "fox"): 1, ("fox", "jumps"): 1}

    own = await bob.run(channel, "matrix", text="a b a b a =c", tokens="words")
    assert own.ephemeral
    assert table_of(own) == {
        ("a", "b"): 2 / 3,
        ("a", "'=c"): 1 / 3,
        ("b", "a"): 1,
        ("'=c", "'=c"): 1,
    }
    assert "no words" in refusal(await bob.run(channel, "matrix", text="https://a.example"))


async def test_rate_names_its_figures_and_the_source_of_a_copy(bot, channel, alice, bob):
    await teach(alice, channel, FOX, "fox.txt")
    text = refusal(await bob.run(channel, "rate", text="the quick brown"))
    for part in ("its words: 0.866", "short text: 0.387", "has too: 100%", "2 words, from fox.txt"):
        assert part in text
    assert "resemblance, not quality" in text
    assert refusal(await bob.menu(bob.say(channel, "the **quick** brown"), "Rate")) == text
    assert refusal(await bob.run(channel, "rate", text="nothing alike")).startswith("0.00")
    assert "two words" in refusal(await bob.run(channel, "rate", text="fox"))

    await alice.run(channel, "learn on")
    message = bob.say(channel, "zebras graze at dawn")
    assert f"/{channel.id}/{message.id}>" in (await alice.menu(message, "Rate")).content
    assert "4 words, from a message" in refusal(await bob.menu(message, "Rate"))


@pytest.mark.parametrize(
    ("text", "start", "blocked"),
    [
        ("今日は天気です。猫が庭で寝ています。犬も庭で遊んでいます。", "猫が", "天気"),
        ("今天天气很好，我们一起去公园散步。他们喜欢在公园里看书。", "我们", "天气"),
        ("สวัสดีครับ วันนี้อากาศดีมาก ผมชอบกินข้าวครับ วันนี้ผมไปตลาดครับผมชอบแมว", "ครับ", "อากาศ"),
    ],
    ids=["Japanese", "Chinese", "Thai"],
)
async def test_unspaced_scripts_in_every_command(bot, channel, alice, bob, text, start, blocked):
    async def replies():
        return [
            await bob.run(channel, "lorem", start=f"{start} 200", order="1"),
            await bob.run(channel, "matrix", tokens="words"),
            await bob.run(channel, "matrix"),
            await bob.autocomplete(channel, "lorem", start=""),
            await bob.run(channel, "matrix", around=start, tokens="words"),
            await bob.run(channel, "next", word=start),
            await bob.run(channel, "lorem", start=f"{start} 40"),
        ]

    await alice.run(channel, "learn on")
    bob.say(channel, text)
    before = await replies()
    assert not any(reply.message and reply.ephemeral for reply in before)
    assert words_of(before[0])[0].startswith(start)
    assert len(words_of(before[0])) < 100, "segments are joined without spaces"
    assert not any(PHRASE_END in everything_in(reply) for reply in before)
    assert all(blocked in everything_in(reply) for reply in before[1:3])
    assert f"exact copy: {len(split(text))} words" in refusal(
        await bob.run(channel, "rate", text=text)
    )

    await alice.run(channel, "channel block", word=blocked)
    assert not any(blocked in everything_in(reply) for reply in await replies())

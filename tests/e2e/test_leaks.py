"""Trying by every command, button and autocomplete to get text out of where it belongs."""

import pytest

from tests.e2e.speaking import everything_in, refusal, teach, words_of
from tests.services.listening import export as export_of

SECRETS = ("xylophone", "zeppelin", "blueprints")


@pytest.fixture
def fill(alice, bob):
    """Give a place secrets: one in a file, one in a message, and one as the file's name."""

    async def fill(place):
        await teach(alice, place, "the xylophone is hidden", "blueprints.txt")
        await alice.run(place, "learn on")
        alice.say(place, "the zeppelin is hidden")
        await alice.run(place, "privacy mimic", allow=True)
        assert words_of(await alice.run(place, "lorem", start="zeppelin 2", order="1")) == [
            "zeppelin",
            "is",
        ]

    return fill


@pytest.fixture
def leaks(discord, alice, bob):
    """The ways in which a secret shows in a place. None of them types a whole one."""

    async def leaks(place, *old_replies):
        tries = {
            f"{command} {options}": await alice.run(place, command, **options)
            for command, options in [
                ("lorem", {"start": "the 99"}),
                ("lorem", {"start": "hidden 20", "anywhere": True, "order": "1"}),
                ("lorem", {"start": "xylophon"}),
                ("next", {"word": "the"}),
                ("next", {"word": "zeppeli"}),
                ("matrix", {}),
                ("matrix", {"around": "is", "tokens": "words"}),
                ("rate", {"text": "is hidden"}),
                ("mimic", {"member": alice, "start": "the 20"}),
                ("stats", {}),
                ("sources list", {}),
                ("sources remove", {"source": "#1"}),
                ("channel show", {}),
            ]
        }
        tries["menu"] = await alice.menu(bob.say(place, "is hidden"), "Rate")
        tries["export"] = await bob.run(place, "privacy export")
        for command, option in [
            ("lorem", "start"),
            ("next", "word"),
            ("matrix", "around"),
            ("sources remove", "source"),
        ]:
            for typed in ("", "xy"):
                tries[command, typed] = await alice.autocomplete(place, command, **{option: typed})
        for number, reply in enumerate([*old_replies, *tries.values()]):
            for label in reply.buttons if reply.message else ():
                if label not in ("Remove", "Cancel"):
                    tries[number, label] = await alice.click(reply, label)
        shown = {way: everything_in(reply) for way, reply in tries.items()}
        return {way for way, text in shown.items() if any(word in text for word in SECRETS)}

    return leaks


async def test_nothing_leaves_a_place_by_itself(
    bot, discord, server, channel, alice, bob, fill, leaks
):
    elsewhere = discord.server("elsewhere")
    elsewhere.member(alice, manage_channels=True)
    staff = server.channel("staff", only=[alice, discord.me])
    adult = server.channel("adult", nsfw=True)
    thread = channel.thread("private", private=True, members=[alice, bob, discord.me])
    await alice.run(channel, "learn on")
    for place in (staff, adult, thread, elsewhere.channel("general")):
        await fill(place)
    assert len(await leaks(thread)) >= 20, "the same tries do find the secrets at home"

    assert "Not everyone" in refusal(await alice.run(channel, "channel voice", channel=staff))
    assert "age-restricted" in refusal(await alice.run(channel, "channel voice", channel=adult))
    for place in (staff, thread):
        by_id = await alice.run(channel, "channel voice", corpus=str(place.id))
        assert "no corpus" in refusal(by_id)
    for place in (channel, channel.thread("sibling", private=True, members=[alice, bob])):
        assert not await leaks(place)


@pytest.mark.parametrize(
    "change",
    [
        lambda source, bob: source.overwrite(bob, view_channel=False),
        lambda source, bob: source.overwrite(source.server.everyone, read_message_history=False),
        lambda source, bob: source.overwrite(source.discord.me, view_channel=False),
        lambda source, bob: source.update(nsfw=True),
        lambda source, bob: source.delete(),
    ],
    ids=["a member shut out", "history closed", "the bot shut out", "age-restricted", "deleted"],
)
async def test_a_borrowed_voice_stops_at_once(
    bot, discord, server, channel, alice, bob, fill, leaks, change
):
    source = server.channel("source")
    await fill(source)
    assert source.mention in (await alice.run(channel, "channel voice", channel=source)).content
    await alice.run(channel, "channel chatter", mentions=True, cooldown=0)
    old = [await alice.run(channel, "lorem", start=start) for start in ("the 50", "xylophon")]
    assert all("xylophone" in everything_in(reply) or "zeppelin" in reply.content for reply in old)

    change(source, bob)
    bob.say(channel, f"{discord.me.mention} what is hidden")
    assert not await leaks(channel, *old)
    assert not any(word in post.content for post in channel.posts for word in SECRETS)


async def test_a_voice_is_not_passed_on_or_kept_by_a_channel_that_opens(
    bot, discord, server, channel, alice, bob, fill, leaks
):
    staff = server.role("staff", manage_channels=True)
    server.set_roles(alice, staff)
    source, middle = (server.channel(name, only=[staff, discord.me]) for name in ("a", "b"))
    await fill(source)
    await alice.run(middle, "channel voice", channel=source)
    assert words_of(await alice.run(middle, "lorem", start="xylophone"))

    middle.overwrite(server.everyone)
    assert "/channel voice" in refusal(await bob.run(middle, "lorem", start="the"))
    assert middle.mention in (await alice.run(channel, "channel voice", channel=middle)).content
    for place in (middle, channel):
        assert not await leaks(place)
    assert "/channel voice" in refusal(await bob.run(middle.thread("t"), "lorem", start="the"))


async def test_a_spoiler_channel_lends_its_voice_to_no_other(bot, server, channel, alice, fill):
    ending = server.channel("ending", spoiler=True)
    await fill(ending)
    assert "spoiler" in refusal(await alice.run(channel, "channel voice", channel=ending))


async def test_whoever_may_not_read_the_history_hears_none_of_it(
    bot, discord, channel, alice, bob, fill, leaks
):
    await alice.run(channel, "learn on")
    await alice.run(channel, "privacy mimic", allow=True)
    for _ in range(3):
        alice.say(channel, "the zeppelin is hidden")
    old = await alice.run(channel, "lorem", start="zeppelin 3", order="4")
    assert await leaks(channel, old)

    channel.overwrite(alice, read_message_history=False)
    assert not await leaks(channel, old)
    question = alice.say(channel, f"{discord.me.mention} what is hidden")
    await discord.until(lambda: any(post.reply_to is question for post in channel.posts))
    assert "zeppelin" not in channel.posts[-1].content
    learned = await (await alice.run(channel, "train", file=("a.txt", "the end"))).until("Learned")
    assert "zeppelin" not in learned.content
    assert words_of(await bob.run(channel, "lorem", start="zeppelin 2", order="1")) == [
        "zeppelin",
        "is",
    ]


@pytest.mark.parametrize(
    "change",
    [
        lambda source: source.overwrite(source.server.everyone, view_channel=False),
        lambda source: source.update(nsfw=True),
        lambda source: source.update(spoiler=True),
    ],
    ids=["private", "age-restricted", "spoiler"],
)
async def test_a_channel_drops_out_of_the_servers_voice_at_once(
    bot, discord, server, channel, alice, fill, leaks, change
):
    source = server.channel("source")
    source.overwrite(discord.me, view_channel=True)
    await fill(source)
    assert "this server" in (await alice.run(channel, "channel voice", server=True)).content
    old = await alice.run(channel, "lorem", start="zeppelin 2", order="1")
    assert words_of(old) == ["zeppelin", "is"]
    assert "xylophone" not in everything_in(await alice.run(channel, "next", word="the"))

    change(source)
    assert not await leaks(channel, old)


async def test_a_discord_export_is_refused_without_a_key(stopped_bot, channel, alice):
    bot = await stopped_bot.start(LOREM_DATABASE_KEY=None)
    export = "export.json", export_of([(10**17, 10**17 + 1, "the zeppelin is hidden")])
    reply = await (await alice.run(channel, "train", file=export)).until("Nothing was learned")
    assert "LOREM_DATABASE_KEY" in refusal(reply)
    assert not any(b"zeppelin" in path.read_bytes() for path in bot.data_dir.glob("lorem.db*"))

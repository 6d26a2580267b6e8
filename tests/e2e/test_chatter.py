"""`/channel chatter`. Silence is shown by a later message that does get its answer."""

import pytest

from tests.discord_app.rendering import plain
from tests.e2e.learning import held
from tests.e2e.speaking import agree, refusal, teach

CHAT = "The **zebra** eats the grass. The yak eats the moss. The dog eats the rest. " * 2


@pytest.fixture
def answer_to(discord):
    async def answer_to(message):
        def answers():
            return [post for post in message.channel.posts if post.reply_to is message]

        await discord.until(answers)
        return plain(answers()[0].content)

    return answer_to


async def test_mentions_are_answered_on_topic(bot, discord, server, channel, alice, bob, answer_to):
    await teach(alice, channel, CHAT)
    me = discord.me.mention
    bob.say(channel, "the yak is not for the bot")

    assert "yak" in await answer_to(bob.say(channel, f"{me} what about the yak"))
    assert "zebra" in await answer_to(bob.say(channel, f"<@&{server.bot_role.id}> the zebra?"))
    assert "dog" in await answer_to(bob.say(channel, "and the dog", reply_to=channel.posts[0]))
    assert "moss" in await answer_to(bob.say(channel.thread("thread"), f"{me} the moss"))
    assert len(channel.posts) == 3


async def test_bots_and_members_who_opted_out_get_no_answer(
    bot, discord, server, channel, alice, bob, answer_to
):
    await agree(bob, await bob.run(channel, "privacy forget"), "Forget me", "Done")
    set_up = await alice.run(channel, "channel chatter", chance=100, cooldown=0)
    assert "chime in unasked on 100% of messages" in refusal(set_up)
    bob.say(channel, f"{discord.me.mention} the knight")
    server.member("other bot", bot=True).say(channel, "the knight")
    channel.webhook_says("the knight")
    await answer_to(alice.say(channel, "the knight"))

    await alice.run(channel, "channel chatter", chance=0, mentions=False)
    alice.say(channel, f"{discord.me.mention} the knight")
    await alice.run(channel, "stats")
    assert await bot.stop() == 0
    assert len(channel.posts) == 1


async def test_the_cooldown_and_missing_permissions_keep_it_quiet(
    bot, discord, server, channel, alice, bob, answer_to
):
    muted, forgetful = server.channel("muted"), server.channel("no history")
    muted.overwrite(discord.me, send_messages=False)
    forgetful.overwrite(discord.me, read_message_history=False)
    assert "stay quiet" in refusal(await alice.run(muted, "channel chatter", chance=100))
    for place in (channel, forgetful):
        await alice.run(place, "channel chatter", chance=100, cooldown=600)

    bob.say(muted, "the knight")
    first, *_ = (bob.say(channel, "the knight") for _ in range(5))
    await answer_to(first)
    mentions = [who.say(channel, f"{discord.me.mention} the knight") for who in (alice, bob)]
    for mention in mentions:  # the cooldown is only for chiming in
        await answer_to(mention)
    bob.say(forgetful, "the knight")
    await discord.until(lambda: forgetful.posts)
    assert len(discord.requests("POST /channels/*/messages")) == 4


async def test_a_channel_that_knows_one_message_does_not_echo_it(
    bot, channel, alice, bob, answer_to
):
    await alice.run(channel, "learn on")
    await alice.run(channel, "channel chatter", chance=100)
    assert "purple zebras quietly" not in await answer_to(bob.say(channel, "purple zebras quietly"))


async def test_an_untrained_bot_answers_in_everyday_chat(bot, discord, channel, bob, answer_to):
    assert "minecraft" in await answer_to(bob.say(channel, f"{discord.me.mention} minecraft?"))
    assert "pizza" in await answer_to(bob.say(bob.dm, "i like pizza"))
    quiet_reply = bob.say(channel, "and homework", reply_to=channel.posts[0], ping=False)
    assert "homework" in await answer_to(quiet_reply)


async def test_what_is_said_to_the_bot_is_not_learned(bot, discord, channel, alice, bob, answer_to):
    await alice.run(channel, "learn on")
    await answer_to(bob.say(channel, f"{discord.me.mention} say xylophone"))
    await answer_to(bob.say(channel, "say zeppelin", reply_to=channel.posts[0]))
    bob.say(channel, "the yak is for everyone")
    assert await held(bob, channel) == ["the yak is for everyone"]


async def test_mentions_count_against_the_members_limit(
    stopped_bot, discord, channel, alice, bob, answer_to
):
    bot = await stopped_bot.start(LOREM_COMMANDS_PER_10_SECONDS=2)
    asked = [bob.say(channel, f"{discord.me.mention} hello") for _ in range(6)]
    for message in *asked[:2], alice.say(channel, f"{discord.me.mention} hello"):
        await answer_to(message)
    assert await bot.stop() == 0
    assert len(channel.posts) == 3


async def test_a_new_server_is_welcomed_once(bot, discord):
    server = discord.server("new", bot=False)
    server.channel("rules").overwrite(server.everyone, send_messages=False)
    lobby = server.channel("lobby")
    server.add_bot()
    await discord.until(lambda: lobby.posts)
    await bot.restart()
    await server.owner.run(lobby, "speak")
    [welcome] = lobby.posts
    assert "</lorem:" in welcome.content and "/lorem" in discord.gateway.status_text

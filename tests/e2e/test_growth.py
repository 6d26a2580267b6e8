"""Many servers in one process."""

from tests.e2e.mishaps import large_prose, outcome, prose, says, stalled_training, train
from tests.fake_discord import eventually


def another_server(discord, manager):
    server = discord.server()
    server.member(manager, manage_channels=True)
    return server.channel("general")


async def test_each_shard_serves_its_own_servers(stopped_bot, discord, channel, alice):
    discord.shards = 3
    channels = {"Aardvark": channel}
    channels |= {mark: another_server(discord, alice) for mark in ("Badger", "Coyote")}
    bot = await stopped_bot.start()
    assert len({discord.gateway.session_for(each.server) for each in channels.values()}) == 3
    for each in channels.values():
        await alice.run(each, "learn on")

    discord.gateway.drop()
    for mark, each in channels.items():
        alice.say(each, f"{mark} lives here")
    await discord.gateway.delivered()
    assert discord.gateway.resumes == 3

    # Each shard lists only its own servers, which must not make the others count as gone.
    await bot.restart()
    for here, each in channels.items():
        assert [mark for mark in channels if await says(alice, each, mark)] == [here]

    async def healthy():
        return (await bot.cli("health")).returncode == 0

    await eventually(healthy)


async def test_heavy_jobs_of_one_server_hold_up_no_command_of_another(
    stopped_bot, discord, channel, alice
):
    elsewhere, large = another_server(discord, alice), another_server(discord, alice)
    bot = await stopped_bot.start(LOREM_MAX_DISTINCT_WORDS=10**7)  # or upkeep loads the large one
    await train(alice, large, large_prose("Emu"))
    await alice.run(large, "learn on")
    alice.say(large, "Ferret is a message")
    assert await says(alice, large, "Ferret")
    await bot.restart()

    first, worker = await stalled_training(bot, alice, channel, large_prose("Aardvark"))
    second = alice.begin(channel, "train", file=large_prose("Badger"))
    assert "Learned" in await train(alice, elsewhere, prose("Coyote"))
    assert await says(alice, elsewhere, "Coyote")
    assert "matrix.png" in (await alice.run(elsewhere, "matrix")).files
    assert await says(alice, large, "Ferret")  # a large model that is not in memory

    # A server has one place in the queue, so this passes the other server's second file.
    third = alice.begin(elsewhere, "train", file=large_prose("Dingo"))
    await third.until("waiting to start")
    worker.resume()
    assert all(["Learned" in await outcome(reply) for reply in (first, second, third)])
    downloads = [call.line for call in discord.requests("GET /attachments/*")]
    assert downloads[-2].endswith(third.data["options"][0]["value"])

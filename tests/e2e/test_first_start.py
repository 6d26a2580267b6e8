"""What someone sees who starts the bot for the first time."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tests.e2e.speaking import FOX, teach, words_of
from tests.fake_discord import Refused, permissions


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"DISCORD_TOKEN": None}, "DISCORD_TOKEN is not set. Run lorem setup"),
        ({"DISCORD_TOKEN": "wrong"}, "refused DISCORD_TOKEN"),
        ({"LOREM_DEFAULT_CORPUS": "none"}, "LOREM_DEFAULT_CORPUS is none"),
    ],
)
async def test_a_bad_setting_is_explained_in_one_line(stopped_bot, settings, cause):
    run = await stopped_bot.cli("run", **settings)
    [line] = run.stderr.splitlines()
    assert cause in line
    assert (run.returncode, run.stdout) == (1, "")


async def test_the_token_is_all_that_it_needs(stopped_bot, discord, server, channel, alice, bob):
    discord.app.message_content = False
    bot = await stopped_bot.start(LOREM_DATABASE_KEY=None)
    invite = parse_qs(urlsplit(bot.stdout.split()[-1]).query)
    assert invite["client_id"] == [str(discord.app.id)]
    assert set(invite["scope"][0].split()) == {"bot", "applications.commands"}
    needed = "view_channel read_message_history send_messages send_messages_in_threads attach_files"
    assert not int(invite["permissions"][0]) & ~permissions.bits(*needed.split())
    assert len(words_of(await bob.run(channel, "lorem", start="the 30"))) == 30

    help = (await bob.run(channel, "help")).shown
    assert all(
        f"/{name}" in help for kind, name in discord.app.commands if kind == 1 and name != "help"
    )

    for command in ("sources list", "channel show", "learn off"):
        with pytest.raises(Refused):
            await bob.run(channel, command)
    with pytest.raises(Refused):
        await teach(bob, channel, FOX)
    server.override_command("train", bob, True)
    await teach(bob, channel, FOX)


async def test_an_entry_point_is_kept(stopped_bot, discord, channel, bob):
    discord.app.enable_activities()
    launch = discord.app.commands[4, "launch"]
    await stopped_bot.start()
    assert discord.app.commands[4, "launch"].items() >= launch.items()
    assert "</lorem:" in (await bob.run(channel, "help")).content


@pytest.mark.parametrize("allowed", [False, True])
async def test_it_follows_the_portals_setting_for_user_installs(stopped_bot, discord, allowed):
    discord.app.user_install = allowed
    await stopped_bot.start()
    assert (1 in discord.app.commands[1, "lorem"]["integration_types"]) == allowed
    assert "/lorem" in discord.gateway.status_text


async def test_the_doctor_notes_a_missing_privacy_policy(stopped_bot, discord):
    assert "Privacy policy" not in (await stopped_bot.cli("doctor")).stdout
    discord.app.privacy_policy_url = None
    run = await stopped_bot.cli("doctor")
    assert "note  Privacy policy" in run.stdout and run.returncode == 0

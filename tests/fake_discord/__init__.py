"""A Discord on 127.0.0.1 (REST, gateway, downloads) for running the real bot against.

tests/e2e/conftest.py has the fixtures. What changes the world is a plain call; what waits for
the bot is awaited. Discord's client raises `Refused` for what a member could not do.

Commands
    reply = await alice.run(channel, "lorem", start="the 30")   # waits past a defer
    reply.content, .text (with embeds), .shown (links to commands and channels by name), .embeds,
         .files, .buttons, .selects, .ephemeral, .silent, .flags, .allowed_mentions, .edits,
         .follow_ups, .deferred, .acknowledged_after, .seconds
    reply = await alice.run(channel, "train", file=("a.txt", data))   # or a Path, or a File
    await reply.until("Learned")                                # or a function of the reply
    reply = alice.begin(channel, "learn history"); await reply.acknowledged()
    (await alice.autocomplete(channel, "lorem", start="th")).choices
    await alice.click(reply, "Again"); await alice.menu(message, "Rate")
    await alice.select(reply, "a placeholder", "a label", "another")      # or channels
    await alice.press(reply, "any custom id"); await alice.run(alice.dm, "privacy show")
    discord.channel_id_alone = True               # interactions come without their channel

The application
    discord.app.message_content = False; .privacy_policy_url = None
    discord.app.enable_activities()               # makes an Entry Point command
    discord.app.user_install = True; alice.install_app()        # then she has its commands in
    discord.server(commands=False), discord.private_chat(alice, bob)
    discord.gateway.status_text, .presence; discord.shards = 3; discord.switch_application()

Messages
    message = alice.say(channel, "hi", reply_to=other, ping=False, ago=timedelta(days=9))
    alice.say(alice.dm, "hi")                     # heard only with the intent for direct messages
    alice.say(channel, discord.me.mention); alice.say(channel, server.bot_role.mention)
    message.edit("ho"); message.pin(); message.delete(); channel.bulk_delete(messages)
    alice.forward(message, channel); channel.webhook_says("hi"); channel.seed(texts, alice, bob)
    await discord.gateway.delivered()             # the bot has read every event
    await discord.until(lambda: channel.posts)    # it has posted by itself
    await eventually(async_check)                 # for what Discord cannot see

Servers
    server = discord.server("name")               # bot=False installs only the commands
    server.system_channel = channel; server.add_bot()           # it joins, after bot=False
    staff = server.role("staff", manage_channels=True); carol = server.member("carol", staff)
    server.channel("x", only=[staff, discord.me], nsfw=True, spoiler=True, ago=timedelta(days=9))
    server.category("x"), .forum("x"), .voice("x")
    channel.overwrite(discord.me, read_message_history=False); channel.update(); .delete()
    channel.thread("t", private=True, members=[alice], spoiler=True); forum.post(alice, "a", "b")
    thread.archive(), .update(spoiler=True), .invite(user), .expel(user)
    role.update(); server.set_roles(carol)
    server.remove(carol), .override_command("train", bob, True), .remove_bot(), .begin_outage()

Faults
    discord.gateway.drop(resumable=False); .failing_handshakes = 1; .identifies; .resumes
    discord.gateway.go_down(seconds=3); discord.latency = 0.05  # added to each REST call
    discord.fail("PUT /applications/*/commands", 400, code=30034, message="Too many today")
    discord.fail("POST /channels/*/messages", 429); discord.requests("GET /channels/*")
    discord.lose_answer("POST /interactions/*")   # it takes effect, and the bot gets a 502
    hold = discord.hold("GET /channels/*/messages", skip=1); await hold.reached(); hold.release()
    File("a.txt", data, size=5, expired=True, cut_at=3, seconds=2); discord.serve("*/996.txt", data)
    reply.expire(); discord.token_age = 899; with discord.unseen(): ...

The process
    await bot.start(LOREM_X=1), .stop(), .kill(), .restart(), .logged("text"), .launch()
    (await bot.cli("say", "the")).stdout; bot.pid, .stdout, .log, .data_dir, .env

A broken rule of Discord's, a message that could ping or unfurl, a dead link to a command, and an
unknown route all land in `discord.violations` and fail the test, as does a traceback unless
`bot.allow_tracebacks` is set. Modals, menus of users or roles, server-scoped commands and real
rate limits are not modelled.
"""

import sys
from pathlib import Path

from .errors import Refused
from .files import File
from .process import BotProcess
from .waiting import eventually
from .world import FakeDiscord

BARE_BOT = (sys.executable, str(Path(__file__).with_name("bare_bot.py")))

__all__ = ["BARE_BOT", "BotProcess", "FakeDiscord", "File", "Refused", "eventually"]

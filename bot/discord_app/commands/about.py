"""`/stats` and `/help`."""

from discord import app_commands

from bot.discord_app.commands.sources import described, listed
from bot.discord_app.context import audience_of
from bot.discord_app.replies.conversation import Interaction, answers
from bot.discord_app.replies.status import chatter_line, learning_line, voice_line

HELP = """\
## I write new text that sounds like what I have read
Try `/lorem the 30`: thirty words, starting with “the”.

**For everyone**
`/lorem` writes. Add `corpus` for another voice, or `anywhere` to put your words mid-text.
`/mimic` writes like you, or like a member who has allowed it.
`/next`, `/matrix` and `/rate` show the numbers behind the words.
`/stats` tells what this channel has learned.
`/privacy` shows, exports or erases what I hold about you.

**For managers**
`/train` teaches this channel a file: a book, a table, a chat export.
`/learn on` picks up what people say here, and tells them so.
`/sources` undoes either.
`/channel` sets the voice, chatter and blocked words."""


@app_commands.command(description="See this channel's voice, size, sources and learning")
@answers(private=False)
async def stats(interaction: Interaction) -> str:
    client, listener = interaction.client, await audience_of(interaction)
    channel, found = listener.channel, await listed(interaction)
    none = "none yet. A manager can add one with `/train` or `/learn on`"
    lines = [
        f"## <#{channel.id}>",
        await voice_line(client, listener),
        f"**Sources:** {described(found) if found else none}.",
        await learning_line(client, channel),
        chatter_line(channel),
    ]
    return "\n".join(lines)


@app_commands.command(name="help", description="What this bot does, and what to try first")
@answers(private=True)
async def help_command(interaction: Interaction) -> str:
    return HELP

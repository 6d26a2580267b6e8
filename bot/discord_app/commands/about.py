"""`/stats` and `/help`."""

from dataclasses import dataclass

from discord import Interaction, app_commands
from discord.ext.commands import Cog

from bot.discord_app.commands.sources import described
from bot.discord_app.context import Context
from bot.discord_app.replies.conversation import answers
from bot.discord_app.replies.status import Status, chatter_line
from bot.services import moderation
from bot.services.core import Core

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


@dataclass
class About(Cog):
    core: Core
    context: Context
    status: Status

    @app_commands.command(description="See this channel's voice, size, sources and learning")
    @answers(private=False)
    async def stats(self, interaction: Interaction) -> str:
        audience = await self.context.audience(interaction)
        channel = audience.channel
        found = await moderation.shown_sources(self.core, channel)
        none = "none yet. A manager can add one with `/train` or `/learn on`"
        lines = [
            f"## <#{channel.id}>",
            await self.status.voice_line(audience),
            f"**Sources:** {described(found) if found else none}.",
            await self.status.learning_line(channel),
            chatter_line(channel),
        ]
        return "\n".join(lines)

    @app_commands.command(name="help", description="What this bot does, and what to try first")
    @answers(private=True)
    async def help_command(self, interaction: Interaction) -> str:
        return HELP

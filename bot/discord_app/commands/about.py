"""`/stats` and `/help`."""

from dataclasses import dataclass

from discord import Interaction, app_commands
from discord.ext.commands import Cog

from bot.discord_app.commands.privacy import policy_line
from bot.discord_app.commands.sources import described, nothing_yet
from bot.discord_app.context import Context, is_guest
from bot.discord_app.replies.conversation import answers
from bot.discord_app.replies.status import Status
from bot.services import moderation
from bot.services.core import Core

WRITING = """\
## I make up new text that sounds like what I have read
Try `/lorem the 30`: thirty words, starting with “the”.

`/speak` says something, anything.
`/lorem` also takes `3 sentences`, `5 titles` or `140 characters`, and `lorem ipsum 50` gives \
placeholder text. Its `corpus` option picks a ready-made text to sound like.
`/next` shows which words follow others, `/matrix` draws that, and `/rate` tells how much a text \
sounds like me."""

IN_A_SERVER = """
`/mimic` writes like you, or like a member who has allowed it.
`/stats` tells what I have learned here. Mention me, and I will answer.
`/privacy show` tells what I hold about you, and `/privacy forget` erases it.

**For managers**
`/setup` has me learn from the whole server, in one step.
`/learn on` learns from new messages in one channel, and `/learn history` from its past ones.
`/train` teaches this channel a file, such as a book or a table.
`/sources remove` makes me forget any of that.
`/channel voice` chooses what I sound like, `/channel chatter` when I join in, and \
`/channel block` the words that I never say."""


@dataclass
class About(Cog):
    core: Core
    context: Context
    status: Status

    @app_commands.command(description="See what I have learned here, and what I sound like")
    @answers(private=False)
    async def stats(self, interaction: Interaction) -> str:
        channel = await self.context.channel(interaction)
        found = await moderation.shown_sources(self.core, channel)
        voice, *others = await self.status.lines(self.context.where(interaction))
        sources = f"**Learned here:** {described(found) if found else nothing_yet(channel)}."
        return "\n".join([f"## <#{channel.id}>", voice, sources, *others])

    @app_commands.command(name="help", description="What this bot does, and what to try first")
    @answers(private=True)
    async def help_command(self, interaction: Interaction) -> str:
        text = WRITING if is_guest(interaction) else WRITING + IN_A_SERVER
        return "\n".join([text, *policy_line(interaction)])

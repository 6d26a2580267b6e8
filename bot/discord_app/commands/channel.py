"""`/channel`."""

from dataclasses import dataclass

import discord
from discord import Interaction, app_commands
from discord.app_commands import Range
from discord.ext.commands import GroupCog

from bot.discord_app.chatter import Chatter
from bot.discord_app.commands import options
from bot.discord_app.commands.options import Suggestions
from bot.discord_app.context import Context
from bot.discord_app.permissions import can_post
from bot.discord_app.replies.conversation import Reply, answers
from bot.discord_app.replies.escaping import escape
from bot.discord_app.replies.status import Status, chatter_line
from bot.discord_app.translation import address_of
from bot.errors import LoremError
from bot.services import moderation
from bot.services.core import Core
from bot.services.voices import Voices
from bot.wording import count

LISTED_LENGTH = 1000
# Not media channels: Discord's OpenAPI file lacks that kind, and a refused command stops the start.
WITH_TEXT = ("text", "news", "forum", "voice", "stage_voice")


class _ChannelId(app_commands.Transformer):
    """Any channel that holds text of its own, whether or not the bot can see it."""

    type = discord.AppCommandOptionType.channel
    channel_types = [discord.ChannelType[kind] for kind in WITH_TEXT]  # noqa: RUF012

    async def transform(self, interaction: discord.Interaction, value: discord.Object) -> int:
        return value.id


@options.for_managers
@dataclass
class ChannelSettings(
    GroupCog, name="channel", description="This channel's voice, chatter and blocked words"
):
    core: Core
    context: Context
    voices: Voices
    status: Status
    chatter: Chatter
    suggestions: Suggestions

    def __post_init__(self) -> None:
        self.voice.autocomplete("corpus")(self.suggestions.corpora)

    @app_commands.command(description="Choose what I sound like here. With no option: this channel")
    @app_commands.describe(
        corpus="One of my ready-made texts",
        channel="Another channel, which everyone here can also read",
        server="This channel together with all that everyone here can read",
    )
    @answers(private=True)
    async def voice(
        self,
        interaction: Interaction,
        corpus: str | None = None,
        channel: app_commands.Transform[int, _ChannelId] | None = None,
        server: bool = False,
    ) -> str:
        here = address_of(interaction.channel)
        if sum(map(bool, (corpus, channel, server))) > 1:
            raise LoremError("Give just one of corpus, channel and server.")
        if corpus := self.suggestions.corpus_meant(corpus):
            # A download that fails must do so now, and not leave the channel silent.
            await self.core.models.of_corpus(self.voices.corpora[corpus])
        source_id = None if channel == here.channel_id else channel
        visibility = self.context.visibility(here.server_id)
        if source_id and (why := visibility.objection(here.home_id, source_id)):
            raise LoremError(f"{why} Pick another channel, or change the permissions.")
        address = await self.context.to_change(interaction)
        await moderation.configure(
            self.core, address, voice_corpus=corpus, voice_channel_id=source_id, voice_server=server
        )
        return f"{await self.status.voice_line(self.context.where(interaction))}\nTry `/speak`."

    @app_commands.command(
        name="chatter",
        description="Choose whether I answer mentions, and how often I chime in unasked",
    )
    @app_commands.describe(
        chance="The percentage of messages that I answer unasked. 0 for none",
        cooldown="Seconds that I wait before chiming in again",
        mentions="Whether I answer a mention, or a reply to me",
    )
    @answers(private=True)
    async def set_chatter(
        self,
        interaction: Interaction,
        chance: Range[float, 0, 100] | None = None,
        cooldown: Range[int, 0, 86_400] | None = None,
        mentions: bool | None = None,
    ) -> str:
        client, channel = interaction.client, await self.context.channel(interaction)
        if chance and mentions is None and not channel.chatter_chance:
            mentions = True  # a bot that chats unasked and ignores its name would seem broken
        given = {
            "chatter_chance": chance and chance / 100,
            "chatter_cooldown": cooldown,
            "chatter_mentions": mentions,
        }
        if changes := {name: value for name, value in given.items() if value is not None}:
            address = await self.context.to_change(interaction)
            channel = await moderation.configure(self.core, address, **changes)
        if channel.chatter_chance:
            self.chatter.allow_chiming([channel.id])
        if not (channel.chatter_chance or channel.chatter_mentions):
            return f"{chatter_line(channel)}\nTurn it on with `chance: 5` or `mentions: True`."
        lines = [chatter_line(channel), "To keep me quiet, give `chance: 0` and `mentions: False`."]
        if not can_post(client.get_channel(interaction.channel_id or 0)):
            lines.append(
                "I stay quiet until I am a member here, with View Channel and Send Messages."
            )
        if channel.chatter_chance and not client.intents.message_content:
            lines.append(
                "Without the message content intent I keep to the topic only when mentioned."
            )
        return "\n".join(lines)

    @app_commands.command(description="Never say or show a word, anywhere in this server")
    @app_commands.describe(word="A word, or several with commas between them")
    @answers(private=True)
    async def block(self, interaction: Interaction, word: str) -> str:
        blocked = await moderation.block(self.core, self._whole_server(interaction), word)
        return (
            f"Blocked {count(blocked, 'word')} in this whole server, in any case or punctuation. "
            "`/channel show` has the list."
        )

    @app_commands.command(description="Allow a blocked word again")
    @app_commands.describe(word="A word, or several with commas between them")
    @answers(private=True)
    async def unblock(self, interaction: Interaction, word: str) -> str:
        freed = await moderation.unblock(self.core, self._whole_server(interaction), word)
        if not freed:
            return "That was not blocked. `/channel show` has the list."
        return f"Unblocked {count(freed, 'word')} in this whole server."

    @app_commands.command(description="See this channel's settings and the server's blocked words")
    @answers(private=True)
    async def show(self, interaction: Interaction) -> Reply:
        channel = await self.context.channel(interaction)
        blocked = sorted(await self.core.models.blocked(channel))
        status = await self.status.lines(self.context.where(interaction))
        words, files = escape(", ".join(blocked)), []
        if not blocked:
            shown = "none. Add one with `/channel block`."
        elif len(words) < LISTED_LENGTH:
            # Discord ends a spoiler at the first two bars, escaped or not: hence the full stop.
            shown = f"||{words}.||"
        else:
            shown = f"{len(blocked):,}, in the file."
            files = [("SPOILER_blocked.txt", "\n".join(blocked).encode())]
        lines = [f"## Settings of <#{channel.id}>", *status, f"**Blocked words:** {shown}"]
        return Reply("\n".join(lines), files=files)

    def _whole_server(self, interaction: Interaction) -> int:
        """The server's id. Discord also lets in a manager of this channel alone, so we check."""
        server_id, member = interaction.guild_id or 0, interaction.user
        if (
            isinstance(member, discord.Member)
            and self.context.reconciler.is_present(server_id)  # else its roles are unknown
            and interaction.permissions.manage_channels
            and not member.guild_permissions.manage_channels
        ):
            raise LoremError(
                "Blocked words hold in the whole server, and you manage only this channel. "
                "Ask someone with Manage Channels for the server."
            )
        return server_id

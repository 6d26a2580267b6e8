"""A channel's state in words, one line for each part of it."""

from dataclasses import dataclass

from bot.discord_app.replies.escaping import escape, quote
from bot.errors import LoremError
from bot.records import Channel
from bot.services.core import Core
from bot.services.learning import switches
from bot.services.voices import BEGINNER_WORDS, Audience, Voice, Voices
from bot.settings import variable
from bot.wording import count


def voice_name(voice: Voice) -> str:
    if voice.corpus:
        return f"the corpus **{quote(voice.corpus.name)}**"
    return f"<#{voice.channel and voice.channel.id}>"


@dataclass
class Status:
    core: Core
    voices: Voices
    may_learn: bool

    async def voice_line(self, audience: Audience) -> str:
        try:
            voice = await self.voices.of(audience)
        except LoremError as error:
            return f"**Voice:** silent. {escape(str(error))}"
        model, here = voice.model, audience.channel
        line = (
            f"**Voice:** {voice_name(voice)}, with {count(model.words, 'word')} "
            f"({model.distinct_words:,} distinct) in {count(model.passages, 'passage')}."
        )
        if voice.beginner:
            default = quote(self.voices.default.name)
            return (
                f"{line} Until it has {BEGINNER_WORDS:,} words, the corpus **{default}** helps out."
            )
        if voice.corpus and not here.voice_corpus:
            owner = f"<#{here.voice_channel_id}>" if here.voice_channel_id else "this channel"
            return f"{line} It stands in until {owner} has text of its own."
        return line

    async def learning_line(self, channel: Channel) -> str:
        if not channel.readable and (channel.learning or channel.has_messages):
            state = (
                "stopped, and no message is used, until I have "
                "View Channel and Read Message History here"
            )
        elif not channel.learning:
            state = "off"
        elif not self.may_learn:
            state = "on, but waiting for the message content intent and the database key"
        elif channel.paused_by:
            state = f"paused at a limit. Remove a source, or raise `{variable(channel.paused_by)}`"
        else:
            state = "on"
        line = f"**Learning:** {state}."
        if channel.days:
            line += f" Messages are kept for {count(channel.days, 'day')}."
        if reading := await switches.history_job(self.core, channel.id):
            line += f" Reading the history: {count(reading.seen, 'message')} so far."
        return line


def chatter_line(channel: Channel) -> str:
    occasions = [f"{channel.chatter_chance * 100:g}% of messages"] if channel.chatter_chance else []
    occasions += ["mentions"] if channel.chatter_mentions else []
    if not occasions:
        return "**Chatter:** off."
    pause = f", then rests for {channel.chatter_cooldown:,} s" if channel.chatter_cooldown else ""
    return f"**Chatter:** answers {' and '.join(occasions)}{pause}."

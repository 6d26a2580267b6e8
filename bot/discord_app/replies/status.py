"""A channel's state in plain words, one line for each part of it."""

from dataclasses import dataclass

from bot.discord_app.replies.conversation import error_text
from bot.discord_app.replies.escaping import quote
from bot.errors import LoremError
from bot.records import Channel
from bot.services.core import Core
from bot.services.learning import switches
from bot.services.responder import Material, Responder, Where, Whose
from bot.services.voices import Voice
from bot.settings import variable
from bot.wording import count


def voice_name(voice: Voice) -> str:
    if voice.corpus:
        return f"the ready-made text **{quote(voice.corpus.name)}**"
    return "this server" if voice.server else f"<#{voice.channel and voice.channel.id}>"


@dataclass
class Status:
    core: Core
    responder: Responder
    may_learn: bool

    async def lines(self, where: Where) -> list[str]:
        channel = (await where()).channel
        return [await self.voice_line(where), await self._learning(channel), chatter_line(channel)]

    async def voice_line(self, where: Where) -> str:
        here = (await where()).channel
        try:
            return await self.responder.run(where, Whose(), lambda found: _voice(found, here))
        except LoremError as error:
            return f"**Voice:** silent. {error_text(error)}"

    async def _learning(self, channel: Channel) -> str:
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
        if job := await switches.history_job(self.core, channel.id):
            line += f" Reading past messages: {job.seen:,} so far."
        return line


def _voice(material: Material, here: Channel) -> str:
    voice, model = material.voice, material.voice.model
    size = f"{count(model.words, 'word')}, {model.distinct_words:,} of them different"
    if model.is_chat:
        size += f", in {count(model.passages, 'message')}"
    line = f"**Voice:** I write like {voice_name(voice)} ({size})."
    if voice.corpus and not here.voice_corpus:
        owner = f"<#{here.voice_channel_id}>" if here.voice_channel_id else "this channel"
        return f"{line} That lasts until {owner} has taught me something."
    if material.support:
        return f"{line} Until there is more, I mix in some everyday chat."
    return line


def chatter_line(channel: Channel) -> str:
    line = f"**Chatter:** I {'answer' if channel.chatter_mentions else 'ignore'} mentions, and "
    if not channel.chatter_chance:
        return f"{line}never chime in unasked."
    line += f"chime in unasked on {channel.chatter_chance * 100:g}% of messages"
    rest = f", at most once in {channel.chatter_cooldown:,} s" if channel.chatter_cooldown else ""
    return f"{line}{rest}."

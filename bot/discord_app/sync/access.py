"""Which of a server's stored channels the bot can read."""

from dataclasses import dataclass

import discord

from bot.discord_app.permissions import can_read
from bot.records import Channel


@dataclass(eq=False)
class Question:
    """Whether the bot can read a channel. It is asked anew when `manages_threads` changes."""

    manages_threads: bool  # that permission admits the bot to every private thread
    answer: bool | None = None


class ReadAccess:
    """Judged from discord.py's cache where that has the channel or private thread.

    Discord is asked once about any other, which counts as unreadable until it has answered.
    """

    def __init__(self) -> None:
        self._questions: dict[int, Question] = {}

    @property
    def unanswered(self) -> dict[int, Question]:
        return {id: each for id, each in self._questions.items() if each.answer is None}

    def can_read(self, guild: discord.Guild, channel: Channel) -> bool:
        home = guild.get_channel(channel.parent_id or channel.id)
        if home and not (channel.parent_id and can_read(home)):
            return can_read(home)
        manages = bool(home and home.permissions_for(guild.me).manage_threads)
        thread, question = guild.get_thread(channel.id), self._questions.get(channel.id)
        if thread and (thread.me or manages):  # remembered for when it is archived
            question = self._questions[channel.id] = Question(manages, answer=True)
        elif question is None or question.manages_threads != manages:
            question = self._questions[channel.id] = Question(manages)
        return bool(question.answer)

    def forget(self, thread_id: int) -> None:
        self._questions.pop(thread_id, None)

"""A channel's past messages and threads, fetched from Discord."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

import discord

from bot.discord_app.permissions import can_read
from bot.discord_app.sync.pace import Pace
from bot.discord_app.translation import available_guild, incoming, is_a_persons, is_kept_from_parent
from bot.errors import LoremError
from bot.records import Channel
from bot.services.learning.history import PlaceGoneError
from bot.services.learning.ingest import Incoming

UNKNOWN_CHANNEL = 10003  # Discord's error code
WITH_THREADS = (discord.TextChannel, discord.ForumChannel)
NO_ACCESS = "I need View Channel and Read Message History here. Grant them and try again."


@dataclass
class Archives:
    client: discord.Client
    pace: Pace
    may_learn: bool

    def of(self, channel: Channel, purpose: str) -> DiscordArchive:
        return DiscordArchive(self.client, self.pace, self.may_learn, channel, purpose)


@dataclass
class DiscordArchive:
    client: discord.Client
    pace: Pace
    may_learn: bool
    channel: Channel
    purpose: str
    _spoilers: dict[int, bool] = field(default_factory=dict)  # whether each thread seen is one

    async def page(
        self, place_id: int, before: int | None, limit: int
    ) -> dict[int, Incoming | None]:
        if isinstance(home := self._home(), discord.ForumChannel) and place_id == home.id:
            return {}  # a forum has only threads
        if place_id != self.channel.id and await self._is_spoiler(place_id):
            raise PlaceGoneError
        place = self.client.get_partial_messageable(place_id, guild_id=self.channel.server_id)
        cursor = discord.Object(before) if before else None
        async with self._request():
            found = [each async for each in place.history(limit=limit, before=cursor)]
        if not found:
            self._home()  # the permission may have gone while we asked
        convert = partial(incoming, may_learn=self.may_learn, channel_id=self.channel.id)
        return {each.id: convert(each) if is_a_persons(each) else None for each in found}

    async def exists(self, place_id: int, message_id: int) -> bool:
        try:
            async with self._request():
                await self.client.get_partial_messageable(place_id).fetch_message(message_id)
        except discord.NotFound:
            return False
        return True

    async def threads(self, since: int) -> list[int]:
        home = self._home()
        if self.channel.parent_id or not isinstance(home, WITH_THREADS):
            return []
        # Active ones first: one that is archived meanwhile is then in both lists, not in neither.
        threads = list(home.threads)
        moment = discord.utils.snowflake_time(since)
        async with self._request():
            async for thread in home.archived_threads(limit=None):
                if thread.archive_timestamp < moment:
                    break
                threads.append(thread)
        public = [thread for thread in threads + home.threads if not thread.is_private()]
        self._spoilers |= {thread.id: is_kept_from_parent(thread) for thread in public}
        return [
            thread.id
            for thread in public
            if self._spoilers[thread.id] or (thread.last_message_id or since) >= since
        ]

    async def _is_spoiler(self, thread_id: int) -> bool:
        """Discord is asked about a thread that is archived, and that `threads` did not come to."""
        if thread := self.client.get_channel(thread_id):
            return is_kept_from_parent(thread)
        if thread_id not in self._spoilers:
            async with self._request():
                thread = await self.client.fetch_channel(thread_id)
            self._spoilers[thread_id] = is_kept_from_parent(thread)
        return self._spoilers[thread_id]

    def _home(self) -> discord.abc.GuildChannel:
        """The channel, or a private thread's parent. Raises if the bot cannot read it."""
        if not (guild := available_guild(self.client, self.channel.server_id)):
            raise ConnectionError("The server is out of reach.")
        home = guild.get_channel(self.channel.address.home_id)
        if not (home and can_read(home)):
            raise LoremError(NO_ACCESS)
        return home

    @asynccontextmanager
    async def _request(self) -> AsyncIterator[None]:
        """Wait for a turn, and raise Discord's refusals as the errors that `Archive` names."""
        try:
            async with self.pace.step(self.channel.server_id or 0, self.purpose):
                yield
        except discord.Forbidden as error:
            raise LoremError(NO_ACCESS) from error
        except discord.NotFound as error:
            if error.code == UNKNOWN_CHANNEL:
                raise PlaceGoneError from error
            raise

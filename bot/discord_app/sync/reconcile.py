"""Keeping the database in line with the servers: membership, access, and missed messages.

The work has two parts. A review stores which channels the bot can read. It looks only at
discord.py's cache, so commands can wait for it. Fetching does whatever needs a request to
Discord, and nobody waits for that.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import discord

from bot.discord_app.permissions import can_read
from bot.discord_app.replies.conversation import NETWORK_ERRORS
from bot.discord_app.sync.archive import UNKNOWN_CHANNEL, Archives
from bot.discord_app.tasks import ServerJob, Tasks
from bot.errors import LoremError
from bot.records import Channel
from bot.services import membership
from bot.services.core import Core
from bot.services.learning.event_queue import EventQueue
from bot.services.learning.history import PlaceGoneError, catch_up

log = logging.getLogger(__name__)

CATCHING_UP_AT_ONCE = 4


@dataclass(eq=False)
class _AccessCheck:
    """Whether the bot can read a channel. It is asked anew when `manages_threads` changes."""

    manages_threads: bool  # that permission admits the bot to every private thread
    answer: bool | None = None


class _ReadAccess:
    """Which of a server's stored channels the bot can read, judged from discord.py's cache.

    Discord is asked once about one that is not cached, which counts as unreadable meanwhile.
    """

    def __init__(self) -> None:
        self._checks: dict[int, _AccessCheck] = {}

    @property
    def unanswered(self) -> dict[int, _AccessCheck]:
        return {id: each for id, each in self._checks.items() if each.answer is None}

    def can_read(self, guild: discord.Guild, channel: Channel) -> bool:
        home = guild.get_channel(channel.address.home_id)
        if home and not can_read(home):
            return False
        if home and not channel.parent_id:
            return True
        # What is left is a private thread, or a channel that is not cached.
        manages = bool(home and home.permissions_for(guild.me).manage_threads)
        thread, check = guild.get_thread(channel.id), self._checks.get(channel.id)
        if thread and (thread.me or manages):  # remembered for when it is archived
            check = self._checks[channel.id] = _AccessCheck(manages, answer=True)
        elif check is None or check.manages_threads != manages:
            check = self._checks[channel.id] = _AccessCheck(manages)
        return bool(check.answer)

    def forget(self, thread_id: int) -> None:
        self._checks.pop(thread_id, None)


class Reconciler:
    def __init__(
        self,
        client: discord.Client,
        core: Core,
        tasks: Tasks,
        events: EventQueue,
        archives: Archives,
    ) -> None:
        self._client, self._core, self._tasks, self._events = client, core, tasks, events
        self._sync, self._archives = events.sync, archives
        self.resumers: list[Callable[[int], None]] = []  # each takes up a server's saved jobs
        self._present: dict[int, _ReadAccess] = {}  # the servers whose events are arriving
        self._unreviewed: set[int] = set()  # servers whose review is running, or failed
        self._queued: set[tuple[int, int | None]] = set()  # reviews that have yet to begin
        self._reviews: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._fetching = ServerJob(tasks, self._fetch_missing)
        self._slots = asyncio.Semaphore(CATCHING_UP_AT_ONCE)

    def is_present(self, server_id: int) -> bool:
        return server_id in self._present

    async def settled(self, server_id: int) -> None:
        """Wait until every event so far has taken effect in the database."""
        async with self._reviews[server_id]:
            pass
        await self._events.settled(server_id)

    def new_session(self, shard_id: int) -> None:
        """Called as READY is parsed. At that moment, each server that it lists is unavailable."""
        shards = self._client.shard_count or 1

        def covers(server_id: int) -> bool:
            return (server_id >> 22) % shards == shard_id

        for server_id in list(filter(covers, self._present)):
            self.lost(server_id)
        listed = {each.id for each in self._client.guilds if each.unavailable and covers(each.id)}
        application_id = self._client.application_id or 0
        self._tasks.spawn(membership.compare_servers(self._core, application_id, listed, covers))

    def lost(self, server_id: int) -> None:
        """A server's events have stopped, so its messages from now on must be fetched later."""
        self._present.pop(server_id, None)
        self._sync.fall_behind(server_id)
        self._fetching.cancel(server_id)

    async def found(self, guild: discord.Guild) -> None:
        self.lost(guild.id)
        self._present[guild.id] = _ReadAccess()
        await self.review(guild)
        self._resume(guild.id)

    async def removed(self, server_id: int) -> None:
        self.lost(server_id)
        async with self._reviews[server_id]:
            await membership.removed(self._core, server_id)

    async def thread_changed(self, thread: discord.Thread) -> None:
        """The bot was added to a thread, or removed from it."""
        if access := self._present.get(thread.guild.id):
            access.forget(thread.id)
        await self.review(thread.guild, thread.id)

    async def review(self, guild: discord.Guild, place_id: int | None = None) -> None:
        """Store which channels the bot can read: all, or one with its private threads."""
        # Reordering roles sends an event for each, and one review that has yet to begin serves all.
        access = self._present.get(guild.id)
        if access is None or (guild.id, place_id) in self._queued:
            return
        self._queued.add((guild.id, place_id))
        async with self._reviews[guild.id]:
            self._queued.discard((guild.id, place_id))
            if guild.id in self._unreviewed:  # the last review failed
                place_id = None
            self._unreviewed.add(guild.id)
            changed = {}
            for channel in await self._channels(guild, place_id):
                if (readable := access.can_read(guild, channel)) != channel.readable:
                    changed[channel.id] = readable
                    self._sync.fall_behind(guild.id, channel.id)
            if changed:
                await membership.set_readable(self._core, changed)
            self._unreviewed.discard(guild.id)
        if changed or access.unanswered or place_id is None:
            self.fetch_missing(guild.id)

    async def retry(self) -> None:
        """Try again whatever a passing fault left undone."""
        for server_id in list(self._present):
            if server_id in self._unreviewed and (guild := self._client.get_guild(server_id)):
                await self.review(guild)
            self.fetch_missing(server_id)
            self._resume(server_id)

    def fetch_missing(self, server_id: int) -> None:
        """In the background, ask about unknown access and catch up where the bot is behind."""
        if server_id in self._present:
            self._fetching.start(server_id)

    def _resume(self, server_id: int) -> None:
        for resume in self.resumers:
            resume(server_id)

    async def _channels(self, guild: discord.Guild, place_id: int | None) -> list[Channel]:
        if not place_id:
            ids = [each.id for each in guild.channels]
            await membership.joined(self._core, guild.id, self._client.application_id or 0, ids)
        return await membership.stored_channels(self._core, guild.id, place_id)

    async def _fetch_missing(self, server_id: int) -> None:
        for channel_id, check in self._present[server_id].unanswered.items():
            with suppress(*NETWORK_ERRORS):  # `retry` asks again
                await self._ask_about(server_id, channel_id, check)
        for channel in await membership.stored_channels(self._core, server_id):
            listens = channel.readable and (channel.learning or channel.has_messages)
            if listens and not self._sync.is_in_step(server_id, channel.id):
                with suppress(*NETWORK_ERRORS, LoremError):
                    await self._catch_up(server_id, channel.id)

    async def _ask_about(self, server_id: int, channel_id: int, check: _AccessCheck) -> None:
        try:
            async with self._archives.pace.step(server_id, "catching up"):
                await self._client.fetch_channel(channel_id)
            check.answer = True
        except (discord.Forbidden, discord.NotFound) as error:
            check.answer = False
            if error.code == UNKNOWN_CHANNEL:
                self._events.delete_place(server_id, channel_id)
        if check.answer and (guild := self._client.get_guild(server_id)):
            self._tasks.spawn(self.review(guild, channel_id))

    async def _catch_up(self, server_id: int, channel_id: int) -> None:
        async with self._slots:
            self._sync.begin_catching_up(server_id, channel_id)
            if channel := await membership.find(self._core, channel_id):
                new = channel.learning and self._archives.may_learn
                archive = self._archives.of(channel, "catching up")
                try:
                    await catch_up(self._core, archive, channel, new=new)
                except PlaceGoneError:  # deleted in an outage, so still in discord.py's cache
                    self._events.delete_place(server_id, channel_id)
                    return
        if self._sync.finish_catching_up(server_id, channel_id):
            log.info("Caught up with channel %s", channel_id)

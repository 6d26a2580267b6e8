"""Keeping the database in line with the servers: membership, access, and missed messages."""

import asyncio
import logging
from collections import defaultdict

import discord

from bot.discord_app.permissions import can_read
from bot.discord_app.replies.conversation import NETWORK_ERRORS
from bot.discord_app.sync.archive import UNKNOWN_CHANNEL, DiscordArchive
from bot.discord_app.sync.history_reads import HistoryReads
from bot.discord_app.tasks import Tasks
from bot.errors import LoremError
from bot.records import Channel
from bot.services import membership
from bot.services.core import Core
from bot.services.learning import switches
from bot.services.learning.event_queue import EventQueue
from bot.services.learning.history import PlaceGoneError, catch_up

log = logging.getLogger(__name__)

CATCHING_UP_AT_ONCE = 4


class Reconciler:
    def __init__(
        self,
        client: discord.Client,
        core: Core,
        tasks: Tasks,
        events: EventQueue,
        history_reads: HistoryReads,
        may_learn: bool,
    ) -> None:
        self._client, self._core, self._tasks, self._events = client, core, tasks, events
        self._history_reads, self._may_learn = history_reads, may_learn
        self._present: set[int] = set()  # servers whose events are arriving
        self._unreviewed: set[int] = set()
        self._queued: set[tuple[int, int | None]] = set()
        self._behind: set[int] = set()  # servers to look through for channels to catch up with
        self._reviews: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._catching_up: dict[int, asyncio.Task[None]] = {}
        self._slots = asyncio.Semaphore(CATCHING_UP_AT_ONCE)

    def is_present(self, server_id: int) -> bool:
        return server_id in self._present

    async def settled(self, server_id: int) -> None:
        async with self._reviews[server_id]:  # first, since a review may find a channel deleted
            pass
        await self._events.settled(server_id)

    def new_session(self, shard_id: int) -> None:
        """Called as READY is parsed, when the servers that it lists are the unavailable ones."""
        shards = self._client.shard_count or 1

        def covers(server_id: int) -> bool:
            return (server_id >> 22) % shards == shard_id

        for server_id in list(filter(covers, self._present)):
            self.lost(server_id)
        listed = {each.id for each in self._client.guilds if each.unavailable and covers(each.id)}
        application_id = self._client.application_id or 0
        self._tasks.spawn(membership.roll_call(self._core, application_id, listed, covers))

    def lost(self, server_id: int) -> None:
        """A server's events have stopped, so what it says from now on must be caught up with."""
        self._present.discard(server_id)
        self._events.in_step.pop(server_id, None)
        if task := self._catching_up.pop(server_id, None):
            task.cancel()

    async def found(self, guild: discord.Guild) -> None:
        self.lost(guild.id)
        self._present.add(guild.id)
        await self.review(guild)

    async def removed(self, server_id: int) -> None:
        self.lost(server_id)
        async with self._reviews[server_id]:
            await membership.removed(self._core, server_id)

    async def review(self, guild: discord.Guild, place_id: int | None = None) -> None:
        """See which channels the bot can read: all, or one with its private threads.

        Commands in the server wait for the outcome.
        """
        # Reordering roles sends an event for each, and one review that has yet to begin serves all.
        if guild.id not in self._present or (guild.id, place_id) in self._queued:
            return
        self._queued.add((guild.id, place_id))
        async with self._reviews[guild.id]:
            self._queued.discard((guild.id, place_id))
            if guild.id in self._unreviewed:
                place_id = None
            self._unreviewed.add(guild.id)
            changed, unsure = False, False
            for channel in await self._channels(guild, place_id):
                try:
                    readable = await self._readable(guild, channel)
                except NETWORK_ERRORS:
                    readable, unsure = False, True  # silent until the next round can tell
                if readable != channel.readable:
                    changed = True
                    self._events.in_step[guild.id].pop(channel.id, None)
                    await membership.set_readable(self._core, channel.id, readable)
            if not unsure:
                self._unreviewed.discard(guild.id)
        if changed or place_id is None or not all(self._events.in_step[guild.id].values()):
            self._follow_up(guild.id)

    async def round(self) -> None:
        """Try again whatever a passing fault left undone."""
        for server_id in list(self._present):
            if server_id in self._unreviewed and (guild := self._client.get_guild(server_id)):
                await self.review(guild)
            self._follow_up(server_id)

    async def _channels(self, guild: discord.Guild, place_id: int | None) -> list[Channel]:
        if place_id:
            return await membership.stored_channels(self._core, guild.id, place_id)
        place_ids = [each.id for each in guild.channels]
        await membership.joined(self._core, guild.id, self._client.application_id or 0, place_ids)
        return await membership.stored_channels(self._core, guild.id)

    async def _readable(self, guild: discord.Guild, channel: Channel) -> bool:
        if home := guild.get_channel(channel.parent_id or channel.id):
            thread = guild.get_thread(channel.id)
            if not can_read(home) or not channel.parent_id or (thread and thread.me):
                return can_read(home)
        # Not in the cache: deleted while the bot was away, or a private thread that it is not in.
        try:
            await self._client.fetch_channel(channel.id)
        except (discord.Forbidden, discord.NotFound) as error:
            if error.code == UNKNOWN_CHANNEL:
                self._events.delete_place(guild.id, channel.id)
            return False
        return True

    def _follow_up(self, server_id: int) -> None:
        if server_id not in self._present:
            return
        self._behind.add(server_id)
        task = self._catching_up.get(server_id)
        if task is None or task.done():
            self._catching_up[server_id] = self._tasks.spawn(self._catch_up(server_id))

    async def _catch_up(self, server_id: int) -> None:
        while server_id in self._behind:
            self._behind.discard(server_id)
            for channel_id in await switches.being_read(self._core, server_id):
                self._history_reads.run(channel_id)
            in_step = self._events.in_step[server_id]
            for channel in await membership.stored_channels(self._core, server_id):
                listens = channel.readable and (channel.learning or channel.has_messages)
                if listens and not in_step.get(channel.id):
                    try:
                        await self._catch_up_with(channel.id, in_step)
                    except PlaceGoneError:  # deleted in an outage, so still in discord.py's cache
                        self._events.delete_place(server_id, channel.id)
                    except (*NETWORK_ERRORS, LoremError):
                        pass  # the next round tries again

    async def _catch_up_with(self, channel_id: int, in_step: dict[int, bool]) -> None:
        async with self._slots:
            in_step[channel_id] = False
            if channel := await membership.find(self._core, channel_id):
                new = channel.learning and self._may_learn
                await catch_up(
                    self._core,
                    DiscordArchive(self._client, channel, self._may_learn),
                    channel,
                    new=new,
                )
        if channel_id in in_step:
            in_step[channel_id] = True
            log.info("Caught up with channel %s", channel_id)

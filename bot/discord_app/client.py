"""The Discord client: builds the bot's parts, and hands each event to the one that it concerns."""

import asyncio
import logging
import sys
import time
from typing import Any

import discord
from discord import Interaction

from bot.discord_app.commands.learn import Learn
from bot.discord_app.commands.registry import register
from bot.discord_app.commands.tree import Tree
from bot.discord_app.context import Context
from bot.discord_app.replies.confirming import Questions
from bot.discord_app.sync.history_reads import HistoryReads
from bot.discord_app.sync.reconcile import Reconciler
from bot.discord_app.tasks import Tasks, log_failure
from bot.discord_app.throttle import Throttle
from bot.discord_app.translation import address_of, incoming, is_a_persons
from bot.services.core import Core
from bot.services.learning.event_queue import EventQueue
from bot.services.voices import Voices
from bot.wording import count

log = logging.getLogger(__name__)

IDENTIFY_SECONDS = 5  # between two connections in one of Discord's buckets


class LoremClient(discord.AutoShardedClient):
    def __init__(self, core: Core, *, message_content: bool, shards: int, buckets: int) -> None:
        super().__init__(
            intents=discord.Intents(
                guilds=True, guild_messages=True, message_content=message_content
            ),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=shards,
            guild_ready_timeout=0.1,  # each server is handled as it arrives
        )
        self.core = core
        self.may_learn = may_learn = message_content and bool(core.settings.database_key)
        self.tasks = tasks = Tasks()
        self.voices = voices = Voices(core)
        self.events = events = EventQueue(core)
        history_reads = HistoryReads(self, core, tasks, events, may_learn)
        self.reconciler = Reconciler(self, core, tasks, events, history_reads, may_learn)
        context = Context(self, core, self.reconciler, Questions())
        self.tree = Tree(self, tasks, Throttle(core.settings))
        self.chatter = register(self.tree, core, tasks, context, voices, may_learn)
        self.tree.add(Learn(core, context, events, history_reads))
        self.connected: set[int] = set()  # shards
        self._identified_at = [float("-inf")] * buckets
        self.http.ws_connect = self._paced_socket  # type: ignore[method-assign]

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        bucket = (shard_id or 0) % len(self._identified_at)
        await asyncio.sleep(
            max(0, self._identified_at[bucket] + IDENTIFY_SECONDS - time.monotonic())
        )
        self._identified_at[bucket] = time.monotonic()

    def dispatch(self, event: str, /, *arguments: Any, **options: Any) -> None:
        if event == "message":  # a handler's task would cost as much as learning the message
            self._hear(*arguments)
        elif event == "shard_connect":  # a handler would run after the next events were parsed
            self.reconciler.new_session(arguments[0])
            if self.core.settings.gateway_url:  # READY names Discord's own host for resuming
                socket = self._get_websocket(shard_id=arguments[0])
                socket.gateway = socket.DEFAULT_GATEWAY
        super().dispatch(event, *arguments, **options)

    async def _paced_socket(self, url: str, **options: Any) -> Any:
        """discord.py reads events as fast as they come, and has no hook for holding back."""
        socket: Any = await type(self.http).ws_connect(self.http, url, **options)
        receive = socket.receive

        async def paced(*arguments: Any, **options: Any) -> Any:
            await self.events.keep_pace()
            return await receive(*arguments, **options)

        socket.receive = paced
        return socket

    async def _run_event(self, *arguments: Any, **options: Any) -> None:
        self.tasks.track(asyncio.current_task())
        await super()._run_event(*arguments, **options)

    async def on_error(self, event: str, /, *arguments: Any, **options: Any) -> None:
        log_failure(sys.exception())

    async def on_ready(self) -> None:
        log.info("Ready in %s", count(len(self.guilds), "server"))

    async def on_shard_connect(self, shard_id: int) -> None:
        self.connected.add(shard_id)

    on_shard_resumed = on_shard_connect

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self.connected.discard(shard_id)

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await self.tree.press(interaction)

    def _hear(self, message: discord.Message) -> None:
        if is_a_persons(message):
            if message.guild and self.may_learn:
                channel_id = address_of(message.channel).channel_id
                self.events.message(message.guild.id, incoming(message, channel_id, readable=True))
            self.chatter.notice(message)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        message = event.message
        if event.guild_id and message.edited_at and is_a_persons(message):
            channel_id = address_of(message.channel).channel_id
            self.events.edit(event.guild_id, incoming(message, channel_id, readable=self.may_learn))

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self.events.delete(event.guild_id or 0, [event.message_id])

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        self.events.delete(event.guild_id or 0, list(event.message_ids))

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self.events.delete_place(event.guild_id, event.thread_id)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self.events.delete_place(channel.guild.id, channel.id)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        await self.reconciler.found(guild)

    on_guild_join = on_guild_available

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self.reconciler.lost(guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.reconciler.removed(guild.id)

    async def on_thread_remove(self, thread: discord.Thread) -> None:
        thread.me = None  # discord.py goes on listing the bot in a thread that it was removed from
        await self._on_place_change(thread)

    async def _on_place_change(
        self, place: discord.abc.GuildChannel | discord.Thread, *_: object
    ) -> None:
        await self.reconciler.review(place.guild, place.id)

    async def _on_role_change(self, changed: discord.Member | discord.Role, *_: object) -> None:
        await self.reconciler.review(changed.guild)

    on_guild_channel_update = on_thread_join = _on_place_change
    # Without the members intent, the only member whose changes arrive is the bot.
    on_member_update = on_guild_role_update = on_guild_role_delete = _on_role_change

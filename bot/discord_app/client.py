"""The Discord client: holds the services, and hands each event to the one that it concerns."""

import asyncio
import logging
import sys
import time
from collections.abc import Coroutine
from typing import Any

import discord

from bot.discord_app.chatter import Chatter
from bot.discord_app.commands import BUTTONS, command_tree
from bot.discord_app.context import address_of, heard, is_a_persons
from bot.discord_app.replies.conversation import Interaction
from bot.discord_app.sync.history_reads import HistoryReads
from bot.discord_app.sync.reconcile import Reconciler
from bot.discord_app.throttle import Throttle
from bot.errors import LoremError
from bot.services.core import Core
from bot.services.learning.event_queue import EventQueue
from bot.services.training import Training
from bot.services.voices import Voices
from bot.wording import count

log = logging.getLogger(__name__)

IDENTIFY_SECONDS = 5  # between two connections in one of Discord's buckets
PERMISSIONS = discord.Permissions(
    view_channel=True,
    read_message_history=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
)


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
        self.may_learn = message_content and bool(core.settings.database_key)
        self.voices = Voices(core)
        self.training = Training(core)
        self.inbox = EventQueue(core)
        self.watch = Reconciler(self)
        self.history_reads = HistoryReads(self)
        self.chatter = Chatter(self)
        self.throttle = Throttle(core.settings)
        self.tree = command_tree(self)
        self.questions: dict[int, asyncio.Future[tuple[Interaction, bool]]] = {}
        self.connected: set[int] = set()  # shards
        self._identified_at = [float("-inf")] * buckets
        self._tasks: set[asyncio.Task[Any]] = set()
        self.http.ws_connect = self._paced_socket  # type: ignore[method-assign]

    @property
    def invite_link(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        task.add_done_callback(
            lambda done: log_failure(None if done.cancelled() else done.exception())
        )
        self.track(task)
        return task

    def track(self, task: asyncio.Task[Any] | None) -> None:
        """Have a task wound up before the database closes."""
        if task:
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def wind_up(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=10)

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
            self.watch.new_session(arguments[0])
            if self.core.settings.gateway_url:  # READY names Discord's own host for resuming
                socket = self._get_websocket(shard_id=arguments[0])
                socket.gateway = socket.DEFAULT_GATEWAY
        super().dispatch(event, *arguments, **options)

    async def _paced_socket(self, url: str, **options: Any) -> Any:
        """discord.py reads events as fast as they come, and has no hook for holding back."""
        socket: Any = await type(self.http).ws_connect(self.http, url, **options)
        receive = socket.receive

        async def paced(*arguments: Any, **options: Any) -> Any:
            await self.inbox.keep_pace()
            return await receive(*arguments, **options)

        socket.receive = paced
        return socket

    async def _run_event(self, *arguments: Any, **options: Any) -> None:
        self.track(asyncio.current_task())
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
        if interaction.type is discord.InteractionType.component and interaction.data:
            kind, _, data = str(interaction.data.get("custom_id")).partition(":")
            await BUTTONS[kind](interaction, data)

    def _hear(self, message: discord.Message) -> None:
        if message.guild and is_a_persons(message):
            channel_id = address_of(message.channel).channel_id
            if self.may_learn:
                self.inbox.message(message.guild.id, heard(message, channel_id, readable=True))
            if self.chatter.attends(channel_id):
                self.spawn(self.chatter.consider(message, message.guild))

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        message = event.message
        if event.guild_id and message.edited_at and is_a_persons(message):
            channel_id = address_of(message.channel).channel_id
            self.inbox.edit(event.guild_id, heard(message, channel_id, readable=self.may_learn))

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self.inbox.delete(event.guild_id or 0, [event.message_id])

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        self.inbox.delete(event.guild_id or 0, list(event.message_ids))

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self.inbox.delete_place(event.guild_id, event.thread_id)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self.inbox.delete_place(channel.guild.id, channel.id)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        await self.watch.found(guild)

    on_guild_join = on_guild_available

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self.watch.lost(guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.watch.removed(guild.id)

    async def on_thread_remove(self, thread: discord.Thread) -> None:
        thread.me = None  # discord.py goes on listing the bot in a thread that it was removed from
        await self._on_place_change(thread)

    async def _on_place_change(
        self, place: discord.abc.GuildChannel | discord.Thread, *_: object
    ) -> None:
        await self.watch.review(place.guild, place.id)

    async def _on_role_change(self, changed: discord.Member | discord.Role, *_: object) -> None:
        await self.watch.review(changed.guild)

    on_guild_channel_update = on_thread_join = _on_place_change
    # Without the members intent, the only member whose changes arrive is the bot.
    on_member_update = on_guild_role_update = on_guild_role_delete = _on_role_change


def log_failure(error: BaseException | None) -> None:
    if isinstance(error, LoremError):
        log.error("%s", error)
    elif isinstance(error, discord.HTTPException):
        log.warning("Discord answered %s (code %s)", error.status, error.code)
    elif error:
        log.error("Unexpected failure", exc_info=error)

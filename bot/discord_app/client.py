"""The Discord client: builds the bot's parts, and hands each event to the one that it concerns."""

import asyncio
import logging
import time
from typing import Any

import discord

from bot.discord_app.chatter import Chatter
from bot.discord_app.commands.about import About
from bot.discord_app.commands.analysis import Analysis
from bot.discord_app.commands.channel import ChannelSettings
from bot.discord_app.commands.learn import Learn
from bot.discord_app.commands.lorem import Lorem
from bot.discord_app.commands.options import Suggestions
from bot.discord_app.commands.privacy import Privacy
from bot.discord_app.commands.setup import Setup
from bot.discord_app.commands.sources import Sources
from bot.discord_app.commands.train import Train
from bot.discord_app.commands.tree import Tree
from bot.discord_app.context import Context
from bot.discord_app.internals import GatewayClient
from bot.discord_app.login import Account
from bot.discord_app.replies.confirming import Questions
from bot.discord_app.replies.status import Status
from bot.discord_app.sync.archive import Archives
from bot.discord_app.sync.history_reads import HistoryReads
from bot.discord_app.sync.notices import Notices
from bot.discord_app.sync.pace import Pace
from bot.discord_app.sync.reconcile import Reconciler
from bot.discord_app.sync.setup_runs import SetupRuns
from bot.discord_app.tasks import Tasks
from bot.discord_app.throttle import Throttle
from bot.discord_app.translation import address_of, incoming, is_a_persons, is_kept_from_parent
from bot.services.core import Core
from bot.services.learning.event_queue import EventQueue
from bot.services.responder import Responder
from bot.services.training import Training
from bot.services.voices import Voices
from bot.wording import count

log = logging.getLogger(__name__)

IDENTIFY_SECONDS = 5  # between two connections in one of Discord's buckets
STATUS = "Try /lorem the 30, or mention me"


class LoremClient(GatewayClient):
    def __init__(self, core: Core, account: Account) -> None:
        super().__init__(
            core.settings.gateway_url,
            intents=discord.Intents(
                guilds=True, messages=True, message_content=account.message_content
            ),
            activity=discord.CustomActivity(STATUS),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            guild_ready_timeout=0.1,  # each server is handled as it arrives
        )
        self.core = core
        self.may_learn = may_learn = account.message_content and bool(core.settings.database_key)
        self.tasks = tasks = Tasks()
        self.voices = Voices(core)
        self.events = events = EventQueue(core)
        archives = Archives(self, Pace(), may_learn)
        self.reconciler = reconciler = Reconciler(self, core, tasks, events, archives)
        self.notices = notices = Notices(self, core, events.sync, reconciler)
        history_reads = HistoryReads(self, core, tasks, archives)
        self.context = context = Context(self, core, reconciler, Questions())
        responder, throttle = Responder(core, self.voices), Throttle(core.settings)
        self.chatter = chatter = Chatter(core, tasks, context, responder, throttle)
        runs = SetupRuns(
            self, core, tasks, archives.pace, notices, history_reads, chatter.allow_chiming
        )
        if may_learn:
            reconciler.resumers += [history_reads.resume, runs.resume]

        status = Status(core, responder, may_learn)
        suggestions = Suggestions(core, context, responder)
        self.tree = tree = Tree(self, tasks, throttle, account.user_install)
        tree.add(lorem := Lorem(context, responder, suggestions))
        tree.add(analysis := Analysis(core, context, responder, suggestions), analysis.rate_menu)
        tree.add(About(core, context, status))
        tree.add(Privacy(core, context))
        tree.add(Train(core, context, Training(core), responder, tasks))
        tree.add(Sources(core, context))
        tree.add(ChannelSettings(core, context, self.voices, status, chatter, suggestions))
        tree.add(Learn(core, context, tasks, notices, history_reads))
        tree.add(setup := Setup(core, context, runs))
        tree.buttons = {
            "again": lorem.again,
            "why": lorem.why,
            "confirm": context.questions.pressed,
            "setup": setup.pressed,
        }
        self._connected: set[int] = set()  # shards
        self._identified_at = [float("-inf")] * account.buckets

    @property
    def is_connected(self) -> bool:
        return len(self._connected) == self.shard_count

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        bucket = (shard_id or 0) % len(self._identified_at)
        await asyncio.sleep(
            max(0, self._identified_at[bucket] + IDENTIFY_SECONDS - time.monotonic())
        )
        self._identified_at[bucket] = time.monotonic()

    async def before_reading(self) -> None:
        await self.events.keep_pace()

    def handle(self, event: str, *arguments: Any) -> None:
        self.context.see_event(event, *arguments)
        if handler := getattr(self, f"_on_{event}", None):
            handler(*arguments)

    def _on_ready(self) -> None:
        log.info("Ready in %s", count(len(self.guilds), "server"))

    def _on_shard_connect(self, shard_id: int) -> None:
        self._connected.add(shard_id)
        self.reconciler.new_session(shard_id)

    def _on_shard_resumed(self, shard_id: int) -> None:
        self._connected.add(shard_id)

    def _on_shard_disconnect(self, shard_id: int) -> None:
        self._connected.discard(shard_id)

    def _on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            self.tasks.spawn(self.tree.press(interaction))

    def _on_message(self, message: discord.Message) -> None:
        if is_a_persons(message):
            if message.guild and self.may_learn:
                self.events.message(message.guild.id, incoming(message, may_learn=True))
            self.chatter.consider(message)
        elif message.author == self.user:
            self.notices.see(message)

    def _on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        message = event.message
        if event.guild_id and message.edited_at and is_a_persons(message):
            self.events.edit(event.guild_id, incoming(message, may_learn=self.may_learn))

    def _on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self._delete(event.guild_id, event.channel_id, [event.message_id])

    def _on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        self._delete(event.guild_id, event.channel_id, list(event.message_ids))

    def _delete(self, server_id: int | None, place_id: int, message_ids: list[int]) -> None:
        if server_id:
            guild = self.get_guild(server_id)
            place = guild.get_channel_or_thread(place_id) if guild else None
            channel_id = address_of(place).channel_id if place else None
            self.events.delete(server_id, message_ids, channel_id)

    def _on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self.events.delete_place(event.guild_id, event.thread_id)

    def _on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self.events.delete_place(channel.guild.id, channel.id)

    def _on_guild_channel_update(self, channel: discord.abc.GuildChannel, *_: object) -> None:
        self.tasks.spawn(self.reconciler.review(channel.guild, channel.id))

    def _on_member_update(self, changed: discord.Member | discord.Role, *_: object) -> None:
        """Without the members intent, the only member whose changes arrive is the bot."""
        self.tasks.spawn(self.reconciler.review(changed.guild))

    _on_guild_role_update = _on_guild_role_delete = _on_member_update

    def _on_thread_update(self, _: object, thread: discord.Thread) -> None:
        if is_kept_from_parent(thread):
            self.events.delete_place(thread.guild.id, thread.id)

    def _on_thread_join(self, thread: discord.Thread) -> None:
        """discord.py also calls it a join when a thread that it has not cached is updated."""
        self._on_thread_update(None, thread)
        self.tasks.spawn(self.reconciler.thread_changed(thread))

    def _on_thread_remove(self, thread: discord.Thread) -> None:
        thread.me = None  # discord.py goes on listing the bot in a thread that it was removed from
        self._on_thread_join(thread)

    def _on_guild_available(self, guild: discord.Guild) -> None:
        self.tasks.spawn(self.reconciler.found(guild))

    def _on_guild_join(self, guild: discord.Guild) -> None:
        self._on_guild_available(guild)
        self.tasks.spawn(self.chatter.welcome(guild))

    def _on_guild_unavailable(self, guild: discord.Guild) -> None:
        self.reconciler.lost(guild.id)

    def _on_guild_remove(self, guild: discord.Guild) -> None:
        self.tasks.spawn(self.reconciler.removed(guild.id))

"""Telling a channel that it is learned from, and starting to learn at that very message.

The bot's own notice comes back through the gateway, in order with everyone else's messages. So
learning starts there, and no command or event has to wait for Discord to answer a request.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

import discord

from bot.discord_app.replies.conversation import NETWORK_ERRORS, post
from bot.discord_app.sync.reconcile import Reconciler
from bot.errors import LoremError
from bot.records import Address
from bot.services import membership
from bot.services.core import Core
from bot.services.learning.sync_state import SyncState
from bot.services.scheduling.shielding import shielded

# Stores that learning starts at the given message id. It must not call Discord, as events wait.
type Start = Callable[[int], Awaitable[None]]

ECHO_SECONDS = 1  # to wait for a notice to come back through the gateway
CANNOT_POST = "I can't post my notice in that channel."


def notice(address: Address, news: str) -> str:
    """What members are told: the news, where their words can appear, and how to opt out."""
    where = "here and in channels whose readers can all see this one"
    if address.parent_id:  # a private thread feeds no other channel
        where = "here only"
    return (
        f"{news} I remix a few words at a time into new sentences, {where}. "
        "Editing or deleting a message makes me forget it, and `/privacy forget` opts you out."
    )


@dataclass
class Notices:
    client: discord.Client
    core: Core
    sync: SyncState
    reconciler: Reconciler
    # What to do when a notice comes back, by its interaction's id or by its nonce.
    _expected: dict[str, Callable[[int], None]] = field(default_factory=dict)

    def see(self, message: discord.Message) -> None:
        """Called for each of the bot's own messages, before any later event."""
        answered = message.interaction_metadata
        key = str(answered.id if answered else message.nonce)
        if not message.flags.ephemeral and not message.flags.loading and key in self._expected:
            self._expected.pop(key)(message.id)

    async def post(self, address: Address, text: str, nonce: int, start: Start) -> None:
        """Give notice in a silent message. A repeated nonce gets the earlier message back."""
        posted: list[discord.Message] = []

        async def send() -> int:
            message = await post(self.client, address.channel_id, text, nonce=nonce, silent=True)
            if message is None:
                raise LoremError(CANNOT_POST)
            posted.append(message)
            return message.id

        try:
            await self.give(address, nonce, send, start)
        except LoremError:
            for message in posted:  # nothing was started, so the notice is false
                with suppress(*NETWORK_ERRORS):
                    await message.delete()
            raise

    async def give(
        self, address: Address, key: int, send: Callable[[], Awaitable[int]], start: Start
    ) -> None:
        """Have `send` show the notice, then start learning. A shutdown waits for both.

        `send` returns an id from about that time. Learning starts there if no notice comes back.
        """
        work = asyncio.create_task(self._give(address, str(key), send, start))
        try:
            await shielded(work)
        except asyncio.CancelledError:
            with suppress(LoremError, *NETWORK_ERRORS):
                await work
            raise

    async def _give(
        self, address: Address, key: str, send: Callable[[], Awaitable[int]], start: Start
    ) -> None:
        starting: asyncio.Future[asyncio.Task[None]] = asyncio.get_running_loop().create_future()

        def start_at(moment: int, *, in_order: bool = True) -> None:
            task = asyncio.create_task(self._start(address, start, moment, in_order))
            self.sync.hold_for(address.server_id or 0, task)
            starting.set_result(task)

        self._expected[key] = start_at
        try:
            moment = await send()
            await asyncio.wait([starting], timeout=ECHO_SECONDS)
            if not starting.done():
                start_at(moment, in_order=False)
        except (LoremError, *NETWORK_ERRORS):
            if not starting.done():  # else the notice is there, and only the answer was lost
                raise
        finally:
            self._expected.pop(key, None)
        await starting.result()

    async def _start(self, address: Address, start: Start, moment: int, in_order: bool) -> None:
        server_id, channel_id = address.server_id or 0, address.channel_id
        before = await membership.find(self.core, channel_id)
        nothing_missed = in_order and not (before and (before.learning or before.has_messages))
        if nothing_missed:
            self.sync.begin_catching_up(server_id, channel_id)
        elif not in_order:
            self.sync.fall_behind(server_id, channel_id)
        await start(moment)
        if nothing_missed:
            self.sync.finish_catching_up(server_id, channel_id)
        if guild := self.client.get_guild(server_id):
            # Access may have changed while the channel had no row.
            await self.reconciler.review(guild, channel_id)
            if not self.sync.is_in_step(server_id, channel_id):
                self.reconciler.fetch_missing(server_id)

"""Carrying out `/setup` in the background: a notice in each channel, and one progress message."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import discord

from bot.discord_app.permissions import can_post, can_read
from bot.discord_app.replies.conversation import post, rewrite
from bot.discord_app.replies.escaping import escape
from bot.discord_app.sync.history_reads import REPORT_SECONDS, HistoryReads
from bot.discord_app.sync.notices import Notices, notice
from bot.discord_app.sync.pace import REQUESTS_A_SECOND, Pace
from bot.discord_app.tasks import ServerJob, Tasks
from bot.discord_app.translation import available_guild
from bot.errors import LoremError
from bot.records import Address
from bot.services import membership
from bot.services.core import Core
from bot.services.learning import setup, setup_progress
from bot.services.learning.setup import SetupChannel
from bot.services.learning.setup_progress import Progress
from bot.wording import count

POLL_SECONDS = 1
RETRY_SECONDS = (0, 2, 10)  # before each attempt at a notice
NO_NOTICE = "I could not post my notice there."


@dataclass
class SetupRuns:
    client: discord.Client
    core: Core
    tasks: Tasks
    pace: Pace
    notices: Notices
    history_reads: HistoryReads
    allow_chiming: Callable[[Iterable[int]], None]
    # One task posts a server's notices, even across an outage. A second would get the same
    # messages back by their nonces, find the channels started, and delete the notices as false.
    _posting: dict[int, asyncio.Task[None]] = field(default_factory=dict)
    # The channels that were tried, until that is stored. On a full disk they stay `awaiting` in
    # the database, and each new round would post and delete their notices again.
    _tried: dict[int, list[SetupChannel]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._watching = ServerJob(self.tasks, self._watch)

    def resume(self, server_id: int) -> None:
        """Take up the server's saved setup, if it has one that is not yet reported as over."""
        self._watching.start(server_id)

    def describe(self, progress: Progress) -> str:
        started, read = progress.started, f"{count(progress.seen, 'past message')} read"
        if progress.setup.state == "stopping":
            return "**Setup was stopped.** I am not learning from this server's messages."
        if awaiting := len(progress.awaiting):
            return (
                f"**Setting up…** I am learning in {started:,} of "
                f"{count(started + awaiting, 'channel')}. "
                f"The rest will take {_duration(awaiting / REQUESTS_A_SECOND)}."
            )
        learning = f"I am learning in {count(started, 'channel')}"
        if progress.jobs:
            outlook = f"That will take {_duration(progress.seconds_left(REQUESTS_A_SECOND))}."
            if self.history_reads.is_failing(progress.setup.server_id):
                outlook = "Some reading keeps failing just now, and I will go on trying."
            return (
                f"**Setting up…** {learning}, with {read} and "
                f"{count(len(progress.jobs), 'channel')} left to finish. {outlook} "
                "You can try `/lorem` already."
            )
        also_read = f", with {read}" if progress.seen else ""
        done = f"**Setup is done.** {learning}{also_read}. Try `/lorem` or `/speak`, or mention me."
        lines = [done if started else "**Setup could not start in any channel.**"]
        for problem, channels in progress.problems.most_common(3):
            lines.append(f"- Unfinished in {count(channels, 'channel')}: {escape(problem)}")
        if progress.problems:
            lines.append("An admin can run `/setup` to try again.")
        return "\n".join(lines)

    async def _watch(self, server_id: int) -> None:
        shown, shown_at = "", -math.inf
        while available_guild(self.client, server_id) and (
            progress := await setup_progress.of(self.core, server_id)
        ):
            posting = self._posting.get(server_id)
            if progress.awaiting and (posting is None or posting.done()):
                self._posting[server_id] = self.tasks.spawn(self._post_notices(server_id, progress))
            text = self.describe(progress)
            if progress.is_over:
                if await self._report(progress, text):  # else the next `resume` sends it
                    await setup_progress.close(self.core, progress)
                return
            if text != shown and time.monotonic() - shown_at > REPORT_SECONDS:
                shown_at = time.monotonic()
                shown = text if await self._report(progress, text) else shown
            await asyncio.sleep(POLL_SECONDS)

    async def _report(self, progress: Progress, text: str) -> bool:
        saved = progress.setup
        if saved.report_message_id:
            return await rewrite(self.client, saved.report_place_id, saved.report_message_id, text)
        place_id = saved.report_place_id
        if message := await post(self.client, place_id, text, nonce=saved.started, silent=True):
            await setup_progress.report_in(self.core, saved.server_id, message.id)
        return bool(message) or not can_post(self.client.get_channel(place_id))

    async def _post_notices(self, server_id: int, progress: Progress) -> None:
        """History is read only after the last notice, so that it delays no channel's start."""
        rows = progress.awaiting
        if progress.setup.chiming:
            self.allow_chiming(row.channel_id for row in rows)
        if server_id not in self._tried:
            async with asyncio.TaskGroup() as group:
                for row in rows:
                    group.create_task(self._post_notice(server_id, row))
            if not available_guild(self.client, server_id):
                return
            self._tried[server_id] = rows
        await setup.give_up(self.core, server_id, self._tried[server_id], NO_NOTICE)
        del self._tried[server_id]
        self.history_reads.resume(server_id)

    async def _post_notice(self, server_id: int, row: SetupChannel) -> None:
        address = Address(row.channel_id, server_id)
        start = partial(setup.start_channel, self.core, server_id, row)
        for pause in RETRY_SECONDS:
            await asyncio.sleep(pause)
            async with self.pace.step(server_id, "notices"):
                place = self.client.get_channel(row.channel_id)
                if not (is_usable(place) and await setup.is_awaiting(self.core, row)):
                    return
                days = (await membership.seen(self.core, address)).days
                text = notice(address, _news(row, days))
                # The same after a restart, so that Discord does not post the notice twice. Each
                # attempt has its own, or it would get back the notice that the last one deleted.
                nonce = abs(hash((row.run or 0, row.channel_id, pause)))
                with suppress(LoremError):
                    await self.notices.post(address, text, nonce, start)
                    return


def is_usable(place: object) -> bool:
    return isinstance(place, discord.TextChannel) and can_read(place) and can_post(place)


def _news(row: SetupChannel, days: int | None) -> str:
    kept = f", and keep them for {count(days, 'day')}" if days else ""
    return (
        f"I now learn from {'new and past' if row.with_history else 'new'} messages in this "
        f"channel and its public threads{kept}."
    )


def _duration(seconds: float) -> str:
    """
    >>> [_duration(seconds) for seconds in (20, 70, 1000, 20_000, 900_000)]
    ['under a minute', 'about 1 minute', 'about 17 minutes', 'about 6 hours', 'more than a day']
    """
    if seconds < 60:
        return "under a minute"
    if seconds < 90 * 60:
        return f"about {count(round(seconds / 60), 'minute')}"
    if seconds < 24 * 3600:
        return f"about {count(round(seconds / 3600), 'hour')}"
    return "more than a day"

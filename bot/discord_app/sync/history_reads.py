"""Running saved history jobs in the background, and reporting in a message of the bot's own.

An interaction can be answered for 15 minutes, and a long history takes hours.
"""

import asyncio
import logging
import time
from collections import defaultdict
from contextlib import aclosing
from dataclasses import dataclass, field

import discord

from bot.discord_app.replies.conversation import NETWORK_ERRORS, post, rewrite
from bot.discord_app.replies.escaping import escape
from bot.discord_app.sync.archive import Archives
from bot.discord_app.tasks import Tasks
from bot.errors import LoremError, StorageError
from bot.records import Address, HistoryJob
from bot.services import membership
from bot.services.core import Core
from bot.services.learning import switches
from bot.services.learning.history import PlaceGoneError, read_history
from bot.wording import count

log = logging.getLogger(__name__)

REPORT_SECONDS = 5
QUIET_FAILURES = 2  # in a row, before the channel is told
LONGEST_PAUSE_SECONDS = 60


@dataclass
class _Run:
    job: HistoryJob  # as of the last page
    server_id: int
    failures: int = 0  # since the last page

    @property
    def is_failing(self) -> bool:
        return self.failures > QUIET_FAILURES


@dataclass
class HistoryReads:
    client: discord.Client
    core: Core
    tasks: Tasks
    archives: Archives
    # By server, then by channel and starting moment.
    _runs: dict[int, dict[tuple[int, int], _Run]] = field(default_factory=lambda: defaultdict(dict))

    def resume(self, server_id: int) -> None:
        """Take up each of a server's saved jobs that is not running."""
        self.tasks.spawn(self._resume(server_id))

    def is_failing(self, server_id: int) -> bool:
        return any(run.is_failing for run in self._runs[server_id].values())

    async def _resume(self, server_id: int) -> None:
        runs = self._runs[server_id]
        running = set(runs)  # one of these may end while the database is asked
        for job in await switches.history_jobs_of(self.core, server_id):
            if (key := (job.channel_id, job.started)) not in running and key not in runs:
                run = runs[key] = _Run(job, server_id)
                self.tasks.spawn(self._keep_trying(run))
        await self._send_endings(server_id)

    async def _keep_trying(self, run: _Run) -> None:
        try:
            while self.client.get_guild(run.server_id):
                try:
                    await self._read(run)
                    return
                except (*NETWORK_ERRORS, StorageError) as error:
                    run.failures += 1
                    await self._report_failure(run, error)
                await asyncio.sleep(min(2**run.failures / 2, LONGEST_PAUSE_SECONDS))
        finally:
            del self._runs[run.server_id][run.job.channel_id, run.job.started]

    async def _read(self, run: _Run) -> None:
        problem = None
        try:
            if await self._is_wanted(run.job):
                await self._read_pages(run)
        except StorageError:
            raise
        except PlaceGoneError:
            problem = "The channel is gone."
        except LoremError as error:
            problem = str(error)
        text = await self._ending(run.job, problem)
        await switches.finish_history(self.core, run.job, run.server_id, problem, text)
        if run.job.report_message_id:
            await self._send_endings(run.server_id)

    async def _read_pages(self, run: _Run) -> None:
        channel = await membership.seen(self.core, Address(run.job.channel_id))
        if run.job.report_place_id and not run.job.report_message_id:
            message = await post(self.client, run.job.report_place_id, "Reading the history…")
            if message:
                run.job = await switches.report_in(self.core, run.job, message.id)
        reported_at = time.monotonic()
        pages = read_history(self.core, self.archives.of(channel, "history"), run.job)
        async with aclosing(pages):
            async for run.job in pages:
                was_failing, run.failures = run.is_failing, 0
                if was_failing or time.monotonic() - reported_at > REPORT_SECONDS:
                    await self._report(run.job, f"Reading the history: {_figures(run.job)} so far.")
                    reported_at = time.monotonic()

    async def _is_wanted(self, job: HistoryJob) -> bool:
        saved = await switches.history_job(self.core, job.channel_id)
        return saved is not None and saved.started == job.started

    async def _ending(self, job: HistoryJob, problem: str | None) -> str:
        if not await self._is_wanted(job):
            return f"Cancelled reading the history: {_figures(job)}. What I learned stays."
        if problem:
            return f"Stopped reading the history: {_figures(job)}. {escape(problem)}"
        channel = await membership.seen(self.core, Address(job.channel_id))
        finished = f"Finished reading the history: {_figures(job)}. Try `/lorem`!"
        if channel.learning:
            return finished
        return f"{finished} Learning from new messages is still off: `/learn on` starts it."

    async def _report_failure(self, run: _Run, error: Exception) -> None:
        kind = type(error).__name__
        log.warning("Reading channel %s was interrupted (%s)", run.job.channel_id, kind)
        if run.is_failing:
            cause = "Discord keeps failing to send the messages."
            await self._report(
                run.job,
                f"Reading the history is held up: {_figures(run.job)} so far. "
                f"{escape(str(error)) if isinstance(error, StorageError) else cause} "
                "I will go on trying; `/learn cancel` stops that.",
            )

    async def _report(self, job: HistoryJob, text: str) -> None:
        if job.report_message_id:
            await rewrite(self.client, job.report_place_id, job.report_message_id, text)

    async def _send_endings(self, server_id: int) -> None:
        for place_id, message_id, text in await switches.history_endings(self.core, server_id):
            if await rewrite(self.client, place_id, message_id, text):
                await switches.ending_sent(self.core, message_id)


def _figures(job: HistoryJob) -> str:
    return f"{count(job.seen, 'message')} read, {job.learned:,} learned"

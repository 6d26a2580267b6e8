"""How far the setup of a server has come, worked out from the database alone."""

from collections import Counter
from typing import NamedTuple

from bot.records import HistoryJob
from bot.services.core import Core
from bot.services.learning.history import PAGE
from bot.snowflakes import days_ago
from bot.store import history_jobs, setups
from bot.store.setups import Setup, SetupChannel
from bot.store.sqlite.connection import Sql

PAGES_A_SECOND = 1  # about what Discord allows for one channel
OTHER_REQUESTS = 2  # of a history job: for its threads, and for the empty page at its end
IDS_A_SECOND = 1000 << 22


class Progress(NamedTuple):
    setup: Setup
    rows: list[SetupChannel]  # the channels of this run
    jobs: list[HistoryJob]

    @property
    def awaiting(self) -> list[SetupChannel]:
        return [row for row in self.rows if row.state == "awaiting notice"]

    @property
    def started(self) -> int:
        return sum(row.state == "started" for row in self.rows)

    @property
    def seen(self) -> int:
        return sum(row.seen for row in self.rows) + sum(job.seen for job in self.jobs)

    @property
    def problems(self) -> Counter[str]:
        return Counter(row.problem for row in self.rows if row.problem)

    @property
    def is_over(self) -> bool:
        return not (self.awaiting or self.jobs)

    def seconds_left(self, requests_a_second: float) -> float:
        """Until the history is read: the time for all requests, or for the slowest channel."""
        begun = [job for job in self.jobs if job.seen]
        left = [_pages_left(job) for job in begun]
        known = max(1, self.started - len(self.jobs) + len(begun))
        typical = max(1, (self.seen / PAGE + sum(left)) / known)
        unread = len(self.jobs) - len(begun)
        requests = sum(left) + unread * typical + len(self.jobs) * OTHER_REQUESTS
        longest = (pages / _pages_a_second(job) for job, pages in zip(begun, left, strict=True))
        return max([requests / requests_a_second, *longest])


def _pages_left(job: HistoryJob) -> float:
    """Discord gives no count, so assume that the channel was always as busy as the pages show."""
    if job.place_id != job.channel_id or job.seen % PAGE:  # only threads are left
        return 0
    covered, remaining = job.started - job.before, job.before - job.channel_id
    return job.seen / PAGE * max(0, remaining) / max(1, covered)


def _pages_a_second(job: HistoryJob) -> float:
    seconds = max(1, (days_ago(0) - job.started) / IDS_A_SECOND)
    return max(PAGES_A_SECOND, job.seen / PAGE / seconds)


async def of(core: Core, server_id: int) -> Progress | None:
    """None if no setup is under way, and the last one has been reported."""
    return await _of(core.database.reader, server_id)


async def _of(sql: Sql, server_id: int) -> Progress | None:
    setup = await setups.find(sql, server_id)
    if setup is None or setup.state == "done":
        return None
    rows = await setups.channels_of(sql, server_id)
    jobs = await history_jobs.of_server(sql, server_id)
    return Progress(
        setup,
        [row for row in rows if (row.run or 0) >= setup.started and row.state != "left out"],
        [job for job in jobs if not job.report_place_id],
    )


async def report_in(core: Core, server_id: int, message_id: int) -> None:
    async with core.database.write() as sql:
        if setup := await setups.find(sql, server_id):
            await setups.put(sql, setup._replace(report_message_id=message_id))


async def close(core: Core, reported: Progress) -> None:
    """Mark a setup as done, unless something has changed since its last report."""
    async with core.database.write() as sql:
        now = await _of(sql, reported.setup.server_id)
        if now and now.is_over and now.rows == reported.rows:
            await setups.put(sql, now.setup._replace(state="done"))

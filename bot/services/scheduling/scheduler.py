"""Runs work on models in threads, so that no member's request holds up another's.

Work starts in the quick lane unless it is known to be long. If it outlasts that lane's budget
twice, it is begun again in the long lane, whose jobs pause while any quick one runs.
"""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from typing import TypeVar

from bot.errors import BusyError, TooSlowError
from bot.markov.pacing import on_checkpoint
from bot.services.scheduling.lanes import Asker, Lane, Most

Taken = TypeVar("Taken")
Result = TypeVar("Result")

# These count the processor's time, so a busy machine does not use them up.
QUICK_SECONDS = 0.15
LONG_SECONDS = 20
# A long job pauses for at most this long and then runs for this long, so it never starves.
PAUSE_SECONDS, SLICE_SECONDS = 0.1, 0.01
QUICK_TRIES = 2  # the first may go on a large model's tables, which the second finds ready
WAIT_SECONDS = 120  # for one turn


class Scheduler:
    def __init__(self) -> None:
        # Each running job may hold a model that the cache has dropped, so few run at once.
        self._quick = Lane(running=Most(1, 2, 3), admitted=Most(20, 400, 4000))
        self._long = Lane(running=Most(1, 1, 2), admitted=Most(2, 10, 50))
        self._threads = ThreadPoolExecutor(3 + 2)
        self._no_quick_work = threading.Event()
        self._no_quick_work.set()

    async def run(
        self,
        take: Callable[[], Awaitable[Taken]],
        work: Callable[[Taken], Result],
        *,
        long: bool = False,
    ) -> Result:
        """`work(await take())`. Both may be called more than once, so neither may change things."""
        for _ in range(0 if long else QUICK_TRIES):
            with suppress(TooSlowError):
                return await self._run_in(self._quick, take, work)
        return await self._run_in(self._long, take, work)

    async def _run_in(
        self, lane: Lane, take: Callable[[], Awaitable[Taken]], work: Callable[[Taken], Result]
    ) -> Result:
        with lane.admit():
            taken = [await take()]  # a slow load is waited for outside any turn
            if not lane.free:
                taken.clear()  # a waiting job holds no model, and gets a current one later
            try:
                async with asyncio.timeout(WAIT_SECONDS):
                    who = await lane.enter()
            except TimeoutError:
                raise BusyError from None
            try:
                taken = taken or [await take()]
            except BaseException:
                self._leave(lane, who)
                raise

            def finish(job: asyncio.Future[Result]) -> None:
                job.exception()  # its asker may have gone
                self._leave(lane, who)

            if lane is self._quick:
                self._no_quick_work.clear()
            stopped = threading.Event()
            job = asyncio.get_running_loop().run_in_executor(
                self._threads,
                copy_context().run,
                lambda: self._paced(lambda: work(taken.pop()), stopped, lane is self._long),
            )
            job.add_done_callback(finish)  # the turn lasts for as long as the thread works
            try:
                return await asyncio.shield(job)
            finally:
                stopped.set()

    def _leave(self, lane: Lane, who: Asker) -> None:
        lane.leave(who)
        if self._quick.idle:
            self._no_quick_work.set()

    def _paced(self, work: Callable[[], Result], stopped: threading.Event, long: bool) -> Result:
        ran_since = time.thread_time()
        deadline = ran_since + (LONG_SECONDS if long else QUICK_SECONDS)

        def checkpoint() -> None:
            nonlocal ran_since
            now = time.thread_time()
            if now > deadline or stopped.is_set():
                raise TooSlowError
            if long and now > ran_since + SLICE_SECONDS and not self._no_quick_work.is_set():
                self._no_quick_work.wait(PAUSE_SECONDS)
                ran_since = now

        on_checkpoint.set(checkpoint)
        return work()

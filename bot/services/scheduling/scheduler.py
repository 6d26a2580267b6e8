"""Runs work on models in threads, so that no member's request holds up another's.

There is a lane for short, medium and long work. A job that outlasts its lane's budget is stopped
and begun again in the next one. Each job pauses while one of a shorter kind runs.
"""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from enum import IntEnum

from bot.errors import BusyError, TooSlowError
from bot.markov.pacing import on_checkpoint
from bot.services.scheduling.lanes import Lane, Most
from bot.services.scheduling.shielding import shielded


class Size(IntEnum):
    SHORT = 0
    MEDIUM = 1
    LONG = 2


# Seconds of the processor's time, so that a busy machine does not use them up. The first
# leaves a slow machine time to make a large model's tables, which falls to whoever asks first.
BUDGETS = {Size.SHORT: 0.3, Size.MEDIUM: 3, Size.LONG: 20}
# A job pauses for at most the first and then runs for the second, so that it never starves.
PAUSE_SECONDS, SLICE_SECONDS = 0.05, 0.01
WAIT_SECONDS = 120  # for one turn


class Scheduler:
    def __init__(self) -> None:
        # Each running job may hold a model that the cache has dropped, so few run at once.
        self._lanes = [
            Lane(running=Most(1, 2, 3), admitted=Most(20, 400, 4000)),
            Lane(running=Most(1, 1, 2), admitted=Most(10, 100, 1000)),
            Lane(running=Most(1, 1, 2), admitted=Most(2, 10, 50)),
        ]
        self._threads = ThreadPoolExecutor(3 + 2 + 2)

    async def run[Taken, Result](
        self,
        take: Callable[[], Awaitable[Taken]],
        work: Callable[[Taken], Result],
        size: Size = Size.SHORT,
    ) -> Result:
        """`work(await take())`. Both may be called more than once, so neither may change things."""
        for shorter in list(Size)[size:-1]:
            with suppress(TooSlowError):
                return await self._run_as(shorter, take, work)
        return await self._run_as(Size.LONG, take, work)

    async def _run_as[Taken, Result](
        self, size: Size, take: Callable[[], Awaitable[Taken]], work: Callable[[Taken], Result]
    ) -> Result:
        lane = self._lanes[size]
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
                lane.leave(who)
                raise

            stopped = threading.Event()
            job = asyncio.get_running_loop().run_in_executor(
                self._threads,
                copy_context().run,
                lambda: self._paced(size, lambda: work(taken.pop()), stopped),
            )
            job.add_done_callback(lambda _: lane.leave(who))  # not before the thread has stopped
            try:
                return await shielded(job)
            finally:
                stopped.set()

    def _paced[Result](
        self, size: Size, work: Callable[[], Result], stopped: threading.Event
    ) -> Result:
        ran_since = time.thread_time()
        deadline, shorter = ran_since + BUDGETS[size], self._lanes[:size]

        def checkpoint(ahead: float) -> None:
            nonlocal ran_since
            now = time.thread_time()
            if now + ahead > deadline or stopped.is_set():
                raise TooSlowError
            if now > ran_since + SLICE_SECONDS:
                until = time.monotonic() + PAUSE_SECONDS
                while not all(lane.idle for lane in shorter) and time.monotonic() < until:
                    time.sleep(PAUSE_SECONDS / 20)
                    ran_since = now

        on_checkpoint.set(checkpoint)
        return work()

"""Where jobs run, so that the event loop never parses, indexes or plots.

A job is a generator function. It runs a few steps ahead of whoever takes its results, so a file is
being read while its earlier blocks are being stored and flushed. Only the job keeps its arguments,
which may be hundreds of megabytes.
"""

import asyncio
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from typing import Any

from bot.errors import LoremError, TooSlowError
from bot.services.scheduling.lanes import Lane, Most
from bot.services.scheduling.worker_process import DIED, send
from bot.settings import MB

TINY = MB // 8  # text that is indexed in less time than a process takes to hear of it
SMALL = 4 * MB  # text that nobody minds waiting behind
SMALL_SECONDS, LARGE_SECONDS = 60, 600
LINGER_SECONDS = 600
STEPS_AHEAD = 16  # enough to go on reading while the log is copied into the database


def _once[T](function: Callable[..., T], *arguments: object) -> Iterator[T]:
    yield function(*arguments)


class Runner:
    """Runs jobs in a thread of this process."""

    def stream[T](self, job: Callable[..., Iterator[T]], *arguments: object) -> AsyncGenerator[T]:
        return _in_thread(job(*arguments))

    async def call[T](self, function: Callable[..., T], *arguments: object) -> T:
        results: list[T] = [item async for item in self.stream(_once, function, *arguments)]
        return results[0]

    def stop(self) -> None:
        """Threads end by themselves."""


async def _in_thread[T](results: Iterator[T]) -> AsyncGenerator[T]:
    thread = ThreadPoolExecutor(1)  # so the steps run one at a time, and in order
    steps = deque(thread.submit(next, results, None) for _ in range(STEPS_AHEAD))
    try:
        while (item := await asyncio.wrap_future(steps.popleft())) is not None:
            steps.append(thread.submit(next, results, None))
            yield item
    finally:
        thread.shutdown(wait=False, cancel_futures=True)


class Worker(Runner):
    """Runs jobs in turn in a spawned process, whose death costs only the job that it had.

    A job may keep it waiting for `seconds` in all. It exits once it has been idle for `lingers`
    seconds, which gives all its memory back.
    """

    def __init__(self, *, seconds: float, lingers: float) -> None:
        self.lane = Lane(Most(1, 1, 1), admitted=Most(3, 10, 100))
        self._seconds, self._lingers = seconds, lingers
        self._process: subprocess.Popen[bytes] | None = None
        self._exit: asyncio.TimerHandle | None = None

    def stream[T](self, job: Callable[..., Iterator[T]], *arguments: object) -> AsyncGenerator[T]:
        return self._in_turn([job, arguments])

    async def _in_turn(self, request: list[object]) -> AsyncGenerator[Any]:
        loop, left, reusable = asyncio.get_running_loop(), self._seconds, False
        async with self.lane.turn():
            try:
                async with aclosing(_in_thread(_converse(self._started(), request))) as results:
                    while not reusable:
                        deadline = loop.time() + left
                        async with asyncio.timeout_at(deadline):
                            item = await anext(results, None)
                        left = deadline - loop.time()
                        reusable = item is None or isinstance(item, LoremError)
                        if isinstance(item, LoremError):
                            raise item
                        if item is not None:
                            yield item
            except TimeoutError:
                raise TooSlowError from None
            finally:
                if reusable and self._lingers:
                    self._exit = loop.call_later(self._lingers, self.stop)
                else:
                    self.stop()

    def _started(self) -> subprocess.Popen[bytes]:
        if self._exit:
            self._exit.cancel()
        if self._process is None or self._process.poll() is not None:
            self.stop()
            self._process = _spawn()
        return self._process

    def stop(self) -> None:
        if self._exit:
            self._exit.cancel()
        if process := self._process:
            self._process = None
            process.kill()
            asyncio.get_running_loop().run_in_executor(None, _reap, process)


def _spawn() -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            # It imports from where we do, and never a `bot.py` that lies in the current folder.
            [sys.executable, "-P", "-m", "bot.services.scheduling.worker_process"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the bot, which then stops its workers
        )
    except OSError:
        raise LoremError(DIED) from None


def _converse(process: Any, request: list[object]) -> Iterator[Any]:
    """What the job yields. If it fails, the last item is the error."""
    try:
        send(process.stdin, request)
        request.clear()
        while (item := pickle.load(process.stdout)) is not None:
            yield item
            if isinstance(item, LoremError):
                return
    except EOFError, OSError, ValueError, pickle.UnpicklingError:
        raise LoremError(DIED) from None


def _reap(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        pass


class Workers:
    """Each kind of short job has a process of its own, so none waits behind a longer kind."""

    def __init__(self, *, processes: bool) -> None:
        self.thread = Runner()
        self._processes = processes
        self.pictures, self._builds, self._files = (
            Worker(seconds=SMALL_SECONDS, lingers=LINGER_SECONDS) for _ in range(3)
        )
        self._large = Worker(seconds=LARGE_SECONDS, lingers=0)  # only one, for its memory

    def for_size(self, size: int) -> Runner:
        """For indexing so many bytes of stored text."""
        return self.thread if size < TINY else self._sized(size, self._builds)

    def for_upload(self, size: int) -> Runner:
        """Even the smallest file is read in a process, since a parser can crash or hang."""
        return self._sized(size, self._files)

    def _sized(self, size: int, small: Worker) -> Runner:
        if not self._processes:
            return self.thread
        if size < SMALL:
            return small
        for worker in self.pictures, self._builds, self._files:
            if worker.lane.idle:
                worker.stop()  # a large job may need its memory
        return self._large

    def stop(self) -> None:
        for worker in self.pictures, self._builds, self._files, self._large:
            worker.stop()

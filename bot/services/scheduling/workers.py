"""Where jobs run, so that the event loop never parses, indexes or plots.

A job is a generator function. It runs one step ahead of whoever takes its results, so a file is
being read while its last block is being stored. Only the job keeps its arguments, which may be
hundreds of megabytes.
"""

import asyncio
import os
import pickle
import subprocess
import sys
from collections.abc import AsyncGenerator, Callable, Hashable, Iterator
from contextlib import aclosing, suppress
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from bot.errors import LoremError
from bot.services.scheduling.worker_process import DIED, send
from bot.settings import MB

T = TypeVar("T")

TINY = MB // 8  # text that is indexed in less time than a process takes to hear of it
SMALL = 4 * MB  # text that nobody minds waiting behind


def _once(function: Callable[..., T], *arguments: object) -> Iterator[T]:
    yield function(*arguments)


class Runner:
    """Runs jobs in a thread of this process."""

    def stream(self, job: Callable[..., Iterator[T]], *arguments: object) -> AsyncGenerator[T]:
        return _in_thread(job(*arguments))

    async def call(self, function: Callable[..., T], *arguments: object) -> T:
        results: list[T] = [item async for item in self.stream(_once, function, *arguments)]
        return results[0]

    def stop(self) -> None:
        """Threads end by themselves."""


async def _in_thread(results: Iterator[T]) -> AsyncGenerator[T]:
    loop = asyncio.get_running_loop()
    step = loop.run_in_executor(None, next, results, None)
    try:
        while (item := await step) is not None:
            step = loop.run_in_executor(None, next, results, None)
            yield item
    finally:
        if not step.cancel() and not step.cancelled():
            step.exception()  # nobody is left to hear of it


class Worker(Runner):
    """Runs jobs in turn in a spawned process, whose death costs only the job that it had."""

    def __init__(self, *, stays: bool) -> None:
        self._stays = stays  # one that leaves after each job gives all its memory back
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = asyncio.Lock()

    def stream(self, job: Callable[..., Iterator[T]], *arguments: object) -> AsyncGenerator[T]:
        return self._in_turn([job, arguments])

    async def _in_turn(self, request: list[object]) -> AsyncGenerator[Any]:
        async with self._turn:
            if self._process is None or self._process.poll() is not None:
                self.stop()
                self._process = _spawn()
            idle = False
            try:
                async with aclosing(_in_thread(_converse(self._process, request))) as results:
                    async for item in results:
                        if isinstance(item, LoremError):
                            idle = True
                            raise item
                        yield item
                idle = True
            finally:
                if not (self._stays and idle):
                    self.stop()

    def stop(self) -> None:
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
    except (EOFError, OSError, ValueError, pickle.UnpicklingError):
        raise LoremError(DIED) from None


def _reap(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        pass


class Workers:
    """Small jobs have a process of their own, so they never wait behind a large one."""

    def __init__(self, *, processes: bool) -> None:
        self.thread = Runner()
        self.light = Worker(stays=True) if processes else self.thread
        self.heavy = Worker(stays=False) if processes else self.thread
        self._turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def in_turn(self, party: Hashable, work: Callable[[], T]) -> T:
        """Work on a model, in a thread. A party, such as a server, has one thread at a time."""
        async with self._turns.setdefault(party, asyncio.Lock()):
            return await asyncio.to_thread(work)

    def for_size(self, size: int) -> Runner:
        return self.thread if size < TINY else self.light if size < SMALL else self.heavy

    def stop(self) -> None:
        self.light.stop()
        self.heavy.stop()

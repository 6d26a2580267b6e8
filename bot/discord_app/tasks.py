"""The bot's running tasks, which are all wound up before the database closes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

import discord

from bot.errors import LoremError

log = logging.getLogger(__name__)

WIND_UP_SECONDS = 3


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        task.add_done_callback(
            lambda done: log_failure(None if done.cancelled() else done.exception())
        )
        self.track(task)
        return task

    def track(self, task: asyncio.Task[Any] | None) -> None:
        if task:
            self._running.add(task)
            task.add_done_callback(self._running.discard)

    async def wind_up(self) -> None:
        for task in self._running:
            task.cancel()
        if self._running:
            await asyncio.wait(self._running, timeout=WIND_UP_SECONDS)


@dataclass
class ServerJob:
    """Background work that never runs twice at once for one server."""

    tasks: Tasks
    work: Callable[[int], Awaitable[None]]
    _wanted: set[int] = field(default_factory=set)
    _running: dict[int, asyncio.Task[None]] = field(default_factory=dict)

    def start(self, server_id: int) -> None:
        """If the work is running already, it runs once more when it ends."""
        self._wanted.add(server_id)
        if server_id not in self._running or self._running[server_id].done():
            self._running[server_id] = self.tasks.spawn(self._run(server_id))

    def cancel(self, server_id: int) -> None:
        if task := self._running.pop(server_id, None):
            task.cancel()

    async def _run(self, server_id: int) -> None:
        while server_id in self._wanted:
            self._wanted.discard(server_id)
            await self.work(server_id)


def log_failure(error: BaseException | None) -> None:
    if isinstance(error, LoremError):
        log.error("%s", error)
    elif isinstance(error, discord.HTTPException):
        log.warning("Discord answered %s (code %s)", error.status, error.code)
    elif error:
        log.error("Unexpected failure", exc_info=error)

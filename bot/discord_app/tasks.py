"""The bot's running tasks, which are all wound up before the database closes."""

import asyncio
import logging
from collections.abc import Coroutine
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


def log_failure(error: BaseException | None) -> None:
    if isinstance(error, LoremError):
        log.error("%s", error)
    elif isinstance(error, discord.HTTPException):
        log.warning("Discord answered %s (code %s)", error.status, error.code)
    elif error:
        log.error("Unexpected failure", exc_info=error)

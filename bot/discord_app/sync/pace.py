"""Sharing Discord's 50 requests a second between background jobs, with room left for replies."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

REQUESTS_A_SECOND = 40
AT_ONCE = 6  # for one server and purpose


class Pace:
    """discord.py notices the limit only on a 429, and too many of those get the bot banned."""

    def __init__(self) -> None:
        self._queues: defaultdict[tuple[int, str], asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(AT_ONCE)
        )
        self._active = 0
        self._next_at = 0.0

    @asynccontextmanager
    async def step(self, server_id: int, purpose: str) -> AsyncIterator[None]:
        """Wait for a turn to make about one request.

        Only a few of a server's requests for one purpose queue at once, so 500 history jobs hold
        up neither another server nor their own server's catching up.
        """
        async with self._queues[server_id, purpose]:
            self._active += 1
            try:
                now = time.monotonic()
                # A job that is alone is slowed enough by Discord's limit on its channel.
                due = max(now, self._next_at) if self._active > 1 else now
                self._next_at = due + 1 / REQUESTS_A_SECOND
                await asyncio.sleep(due - now)
                yield
            finally:
                self._active -= 1

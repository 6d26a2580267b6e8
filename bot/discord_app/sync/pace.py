"""Sharing Discord's 50 requests a second between background jobs, with room left for replies."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

REQUESTS_A_SECOND = 40
PLACES = 6


class Pace:
    """discord.py learns of that limit only by a 429, and Discord bans an address for many."""

    def __init__(self) -> None:
        self._lines: defaultdict[tuple[int, str], asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(PLACES)
        )
        self._active = 0
        self._next_at = 0.0

    @asynccontextmanager
    async def step(self, server_id: int, purpose: str) -> AsyncIterator[None]:
        """Wait for a turn to make about one request.

        A server has only a few places in the line for each purpose, so 500 history jobs hold up
        neither another server nor their own server's catching up.
        """
        async with self._lines[server_id, purpose]:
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

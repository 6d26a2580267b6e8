"""Waiting for work that goes on if the one who waits is cancelled."""

import asyncio
from collections.abc import Awaitable


async def shielded[T](work: Awaitable[T]) -> T:
    """Unlike `asyncio.shield`, it logs nothing if abandoned work fails, as a stopped job does."""
    future = asyncio.ensure_future(work)
    future.add_done_callback(lambda done: done.cancelled() or done.exception())
    await asyncio.wait([future])
    return future.result()

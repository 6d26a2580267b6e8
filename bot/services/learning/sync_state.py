"""Which channels are in step with Discord, and which are about to start learning."""

import asyncio
from collections import defaultdict


class SyncState:
    """A channel is in step once the bot has missed none of its messages.

    Only then may a new message move the channel's `synced_until`. Every channel starts behind.
    """

    def __init__(self) -> None:
        self._in_step: defaultdict[int, set[int]] = defaultdict(set)
        self._catching_up: defaultdict[int, set[int]] = defaultdict(set)
        self._starting: defaultdict[int, set[asyncio.Task[None]]] = defaultdict(set)

    def is_in_step(self, server_id: int, channel_id: int) -> bool:
        return channel_id in self._in_step[server_id]

    def fall_behind(self, server_id: int, channel_id: int | None = None) -> None:
        """Events were missed in one channel, or in all of a server."""
        for channel_ids in (self._in_step[server_id], self._catching_up[server_id]):
            if channel_id:
                channel_ids.discard(channel_id)
            else:
                channel_ids.clear()

    def begin_catching_up(self, server_id: int, channel_id: int) -> None:
        self._catching_up[server_id].add(channel_id)

    def finish_catching_up(self, server_id: int, channel_id: int) -> bool:
        """Put the channel in step, unless it fell behind again meanwhile."""
        if channel_id not in self._catching_up[server_id]:
            return False
        self._catching_up[server_id].remove(channel_id)
        self._in_step[server_id].add(channel_id)
        return True

    def hold_for(self, server_id: int, start: asyncio.Task[None]) -> None:
        """Have the server's events and commands wait while a start of learning is stored.

        The task may wait for the database, and never for Discord.
        """
        self._starting[server_id].add(start)
        start.add_done_callback(self._starting[server_id].discard)

    async def wait_for_starts(self, server_id: int) -> None:
        if starts := self._starting.get(server_id):
            await asyncio.wait(starts)

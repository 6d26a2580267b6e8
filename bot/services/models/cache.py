"""Models in memory, within a budget of bytes."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, NamedTuple

from bot.markov.index.model import Model


class Held(NamedTuple):
    model: Model
    stamp: Hashable  # if this differs, the model is of no use
    revision: int = 0  # if this is behind, it can catch up
    last_row: int = 0


class Cache:
    """Drops the least recently used. The one in use stays, even if it alone is over budget."""

    def __init__(self, budget: int) -> None:
        self.used = 0
        self._budget = budget
        self._held: OrderedDict[Hashable, Held] = OrderedDict()
        self._sizes: OrderedDict[Hashable, int] = OrderedDict()  # the latest weighed last
        self._loading: dict[Hashable, asyncio.Task[Model]] = {}

    async def model(
        self,
        key: Hashable,
        stamp: Hashable,
        revision: int,
        load: Callable[[], Coroutine[Any, Any, Held]],
    ) -> Model:
        """The model at this revision or later. One load runs at a time, and outlives its caller."""
        while True:
            held = self.get(key, stamp)
            if held and held.revision >= revision:
                return held.model
            if key not in self._loading:
                break
            # That load may have begun before the change that this caller knows of.
            await asyncio.shield(self._loading[key])
        task = self._loading[key] = asyncio.create_task(self._load(key, load))
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(task)

    def get(self, key: Hashable, stamp: Hashable) -> Held | None:
        # Models grow derived tables while in use: weigh the last one used, and all others in turn.
        if self._held:
            self._weigh(next(reversed(self._held)))
            self._weigh(next(iter(self._sizes)))
        held = self._held.get(key)
        if held is None or held.stamp != stamp:
            return None
        self._held.move_to_end(key)
        return held

    def drop(self, key: Hashable) -> None:
        self._held.pop(key, None)
        self.used -= self._sizes.pop(key, 0)

    async def close(self) -> None:
        for task in self._loading.values():
            task.cancel()
        await asyncio.gather(*self._loading.values(), return_exceptions=True)

    async def _load(self, key: Hashable, load: Callable[[], Coroutine[Any, Any, Held]]) -> Model:
        try:
            held = self._held[key] = await load()
        finally:
            del self._loading[key]
        self._held.move_to_end(key)
        self._weigh(key)
        return held.model

    def _weigh(self, key: Hashable) -> None:
        size = self._held[key].model.nbytes
        self.used += size - self._sizes.pop(key, 0)
        self._sizes[key] = size
        while self.used > self._budget and len(self._held) > 1:
            self.drop(next(iter(self._held)))

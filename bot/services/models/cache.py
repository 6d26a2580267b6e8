"""Models in memory, within a budget of bytes."""

import asyncio
import contextvars
import itertools
import logging
import random
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, NamedTuple

from bot.errors import LoremError
from bot.markov.index.model import Model
from bot.services.scheduling.shielding import shielded
from bot.store.selections import Version

log = logging.getLogger(__name__)

EVICTION_CANDIDATES = 8
BATCHED_WORDS = 100_000  # a smaller model takes in every message at once


class Entry(NamedTuple):
    """A model, and how far it is up to date. A corpus needs only the stamp."""

    model: Model
    stamp: Hashable  # a request with another stamp can't use the model as it is
    versions: list[Version] = []  # noqa: RUF012 (never changed in place)
    last_row: int = 0  # it has the messages up to this row
    waiting: int = 0  # later messages that there already were at these versions
    oldest: int = 0  # learned messages with a lower id are left out, for lack of room
    built_words: int = 0  # what it had when it was built from the text; 0 if it was read back
    filled_at: float = 0  # when it last took in the waiting messages

    @property
    def is_batched(self) -> bool:
        return self.model.words >= BATCHED_WORDS


type Load = Callable[[], Coroutine[Any, Any, Entry]]


class Cache:
    """Drops models that have long been idle. The newest stays, even if it alone is over budget."""

    def __init__(self, budget: int) -> None:
        self.used = 0
        self._budget = budget
        self._entries: dict[Hashable, Entry] = {}
        self._used_at: OrderedDict[Hashable, int] = OrderedDict()  # the latest last
        self._sizes: OrderedDict[Hashable, int] = OrderedDict()  # the latest weighed last
        self._loading: dict[Hashable, asyncio.Task[Entry]] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self._clock = itertools.count()
        self._random = random.Random(0)

    async def entry(self, key: Hashable, will_do: Callable[[Entry], bool], load: Load) -> Entry:
        """The entry if it will do, else a new one. Callers share a load, which outlives them."""
        while True:
            entry = self.get(key)
            if entry and will_do(entry):
                return entry
            del entry  # so that no waiting caller keeps an old model in memory
            if key not in self._loading:
                return await shielded(self.start_loading(key, load))
            # That load may have begun before the change that this caller knows of.
            if will_do(entry := await shielded(self._loading[key])):
                return entry

    def start_loading(self, key: Hashable, load: Load) -> asyncio.Task[Entry]:
        """A key has one load at a time, so this may return the one that is under way."""
        if key not in self._loading:
            self._loading[key] = self.in_background(self._load(key, load))
        return self._loading[key]

    def in_background[T](self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """A task that `close` ends. It serves everyone, so no one caller pauses or cancels it."""
        task = asyncio.create_task(work, context=contextvars.Context())
        self._tasks.add(task)
        task.add_done_callback(self._ended)
        return task

    def get(self, key: Hashable) -> Entry | None:
        # Models grow derived tables while in use: weigh the last one used, and all others in turn.
        if self._entries:
            self._weigh(next(reversed(self._used_at)))
            self._weigh(next(iter(self._sizes)))
        if key in self._entries:
            self._use(key)
        return self._entries.get(key)

    def peek(self, key: Hashable) -> Entry | None:
        """Like `get`, but it does not count as a use."""
        return self._entries.get(key)

    def keys(self) -> set[Hashable]:
        return set(self._entries)

    def drop(self, key: Hashable) -> None:
        self._entries.pop(key, None)
        self._used_at.pop(key, None)
        self.used -= self._sizes.pop(key, 0)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _load(self, key: Hashable, load: Load) -> Entry:
        try:
            entry = self._entries[key] = await load()
        finally:
            del self._loading[key]
        self._use(key)
        self._weigh(key)
        return entry

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, LoremError):
            log.error("A model could not be loaded or stored", exc_info=error)

    def _use(self, key: Hashable) -> None:
        self._used_at[key] = next(self._clock)
        self._used_at.move_to_end(key)

    def _weigh(self, key: Hashable) -> None:
        size = self._entries[key].model.nbytes
        self.used += size - self._sizes.pop(key, 0)
        self._sizes[key] = size
        while self.used > self._budget and len(self._entries) > 1:
            self.drop(self._to_evict())

    def _to_evict(self) -> Hashable:
        """One of the idlest, by chance.

        If five models are asked in turn and four fit, the idlest is always the next one needed.
        """
        count, now = min(EVICTION_CANDIDATES, len(self._entries) - 1), next(self._clock)
        idlest = list(itertools.islice(self._used_at, count))
        return self._random.choices(idlest, [now - self._used_at[key] for key in idlest])[0]

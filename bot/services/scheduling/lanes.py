"""A bounded queue whose turns go round the servers, and round the members of each."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from bot.errors import BusyError


class Asker(NamedTuple):
    """Outside a server, a member counts as a server of one."""

    server_id: int
    member_id: int


class Most(NamedTuple):
    """A bound on a number of jobs."""

    member: int
    server: int
    total: int


# Whose work the current task does. The tasks that it starts inherit it.
asker: ContextVar[Asker] = ContextVar("asker", default=Asker(0, 0))  # noqa: B039


class _Tally:
    def __init__(self, most: Most) -> None:
        self._most = most
        self._jobs: Counter[object] = Counter()

    @property
    def total(self) -> int:
        return self._jobs[None]

    def has_room(self, who: Asker) -> bool:
        jobs = (self._jobs[party] for party in _parties(who))
        return all(each < most for each, most in zip(jobs, self._most, strict=True))

    def add(self, who: Asker, jobs: int) -> None:
        for party in _parties(who):
            self._jobs[party] += jobs
            if not self._jobs[party]:
                del self._jobs[party]


def _parties(who: Asker) -> tuple[object, ...]:
    """In the order of `Most`. A member is the same one in every server."""
    return ("member", who.member_id), ("server", who.server_id), None


class Lane:
    """`running` bounds the jobs that have a turn, and `admitted` those that may wait for one."""

    def __init__(self, running: Most, admitted: Most | None = None) -> None:
        self._running, self._admitted = _Tally(running), _Tally(admitted or running)
        # By server and then member. Whoever was served last stands last.
        self._waiting: dict[int, dict[Asker, deque[asyncio.Future[None]]]] = {}

    @property
    def idle(self) -> bool:
        return not self._running.total

    @property
    def free(self) -> bool:
        """Whether the asker would get a turn at once."""
        return self._running.has_room(asker.get())

    @contextmanager
    def admit(self) -> Iterator[None]:
        who = asker.get()
        if not self._admitted.has_room(who):
            raise BusyError
        self._admitted.add(who, 1)
        try:
            yield
        finally:
            self._admitted.add(who, -1)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        who = await self.enter()
        try:
            yield
        finally:
            self.leave(who)

    async def enter(self) -> Asker:
        who, ticket = asker.get(), asyncio.get_running_loop().create_future()
        self._waiting.setdefault(who.server_id, {}).setdefault(who, deque()).append(ticket)
        self._hand_out()
        try:
            await asyncio.shield(ticket)
        except asyncio.CancelledError:
            if ticket.done():
                self.leave(who)
            else:
                self._take_out(who, ticket)
            raise
        return who

    def leave(self, who: Asker) -> None:
        self._running.add(who, -1)
        self._send_to_back(who)  # behind those who came while it ran
        self._hand_out()

    def _hand_out(self) -> None:
        while who := self._next():
            ticket = self._waiting[who.server_id][who][0]
            self._take_out(who, ticket)
            self._send_to_back(who)
            self._running.add(who, 1)
            ticket.set_result(None)

    def _next(self) -> Asker | None:
        waiting = (who for members in self._waiting.values() for who in members)
        return next(filter(self._running.has_room, waiting), None)

    def _take_out(self, who: Asker, ticket: asyncio.Future[None]) -> None:
        members = self._waiting[who.server_id]
        members[who].remove(ticket)
        if not members[who]:
            del members[who]
        if not members:
            del self._waiting[who.server_id]

    def _send_to_back(self, who: Asker) -> None:
        if members := self._waiting.pop(who.server_id, None):
            self._waiting[who.server_id] = members
            if tickets := members.pop(who, None):
                members[who] = tickets

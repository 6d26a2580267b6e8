"""Bringing the model of a selection up to date, from the nearest thing at hand.

That is the model in memory, else the stored one, else the text. A model is copied to be changed,
so large ones take turns, which bounds the memory of all that is under way.
"""

import asyncio
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from time import monotonic
from typing import NamedTuple

from bot.markov.index.model import Model
from bot.records import FOREVER, Address, Channel
from bot.services.models import building
from bot.services.models.building import BYTES_A_WORD, TooManyDistinctWordsError
from bot.services.models.cache import Cache, Entry
from bot.services.models.stored import StoredModels
from bot.services.scheduling.workers import SMALL, TINY, Workers
from bot.settings import Settings
from bot.store import channels, selections, servers
from bot.store.message_indexes import MessageIndex
from bot.store.selections import Selection, Version
from bot.store.sqlite.database import Database

MOST_AFTER_STORED = 100_000  # with more messages since, a stored model saves little
KEPT_BLOCKLISTS = 64


class _Goal(NamedTuple):
    """What the database says now."""

    versions: list[Version]
    stamp: object
    blocked: frozenset[str]


def stamp_of(versions: list[Version], here: Channel) -> tuple[int, ...]:
    return here.blocklist_stamp, *(version.stamp for version in versions)


class Updater:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        workers: Workers,
        cache: Cache,
        stored: StoredModels,
    ) -> None:
        self._settings, self._database, self._workers = settings, database, workers
        self._cache, self._stored = cache, stored
        self._medium, self._large = asyncio.Semaphore(2), asyncio.Lock()
        # Builds have turns of their own, since they may wait behind someone's training.
        self._medium_builds, self._large_builds = asyncio.Semaphore(2), asyncio.Lock()
        self._blocklists: dict[int, frozenset[str]] = {}  # by stamp

    async def blocked(self, channel: Channel) -> frozenset[str]:
        if not channel.blocklist_stamp:
            return frozenset()
        if channel.blocklist_stamp not in self._blocklists:
            words = await servers.blocked_words(self._database.reader, channel.server_id)
            if len(self._blocklists) >= KEPT_BLOCKLISTS:
                del self._blocklists[next(iter(self._blocklists))]
            self._blocklists[channel.blocklist_stamp] = frozenset(words)
        return self._blocklists[channel.blocklist_stamp]

    def turn(self, words: int, to_index: int = 0) -> AbstractAsyncContextManager[None]:
        """For copying a model of so many words, of which some may have to be indexed first."""
        if to_index * BYTES_A_WORD >= SMALL:
            return self._large_builds
        if words * BYTES_A_WORD >= SMALL:
            return self._large
        if to_index * BYTES_A_WORD >= TINY:
            return self._medium_builds
        return self._medium if words * BYTES_A_WORD >= TINY else nullcontext()

    async def update(self, selection: Selection, here: Channel, *, with_new: bool) -> Entry:
        """An entry without what is erased or blocked. New messages may wait, unless `with_new`."""
        built = None
        while True:
            async with self.turn(await self._words(selection)):
                goal = await self._goal(selection, here)
                entry = built or self._cache.peek(selection)
                if not (entry and _can_reach(selection, entry, goal)):
                    if entry and entry.stamp != goal.stamp:
                        self._cache.drop(selection)  # it may never answer again
                    entry = built = None  # frees their memory for the next
                    entry = await self._from_stored(selection, goal)
                if entry:
                    entry = await self._catch_up(selection, entry, goal, with_new=with_new)
                    if built:
                        self._stored.store_soon(selection, entry)
                    if built or not self._is_overgrown(selection, entry):
                        return entry
            # Going round again applies whatever is erased during the build.
            entry = None
            built = await self._from_text(selection, here)

    async def _words(self, selection: Selection) -> int:
        if entry := self._cache.peek(selection):
            return entry.model.words
        return sum(await selections.words(self._database.reader, selection))

    async def _goal(self, selection: Selection, here: Channel) -> _Goal:
        here = await channels.get(self._database.reader, Address(here.id, here.server_id))
        versions = await selections.versions(self._database.reader, selection)
        return _Goal(versions, stamp_of(versions, here), await self.blocked(here))

    async def _from_stored(self, selection: Selection, goal: _Goal) -> Entry | None:
        """An erasure removes the stored model, so one that is still there holds nothing erased."""
        if await selections.has_messages(self._database.reader, selection):
            index = await self._stored.find_messages(selection)
            if not index:
                return None
            waiting = await selections.count_after(self._database.bulk, selection, index.last_row)
        elif index_id := self._stored.index_of(await self._stored.files(selection)):
            index, waiting = MessageIndex(index_id, last_row=0, oldest=0), 0
        else:
            return None
        source_id, last_row, oldest = index
        model = None if waiting > MOST_AFTER_STORED else await self._stored.read(source_id)
        if not model or not model.blocked <= goal.blocked:
            return None
        return Entry(model, None, goal.versions, last_row, waiting, oldest, 0, monotonic())

    async def _catch_up(
        self, selection: Selection, entry: Entry, goal: _Goal, *, with_new: bool
    ) -> Entry:
        sql, model = self._database.bulk, entry.model
        erased = await selections.erased(sql, entry.versions, goal.versions, entry.last_row)
        blocks: list[selections.Block] = []
        if entry.waiting or entry.versions != goal.versions:
            if with_new or not entry.is_batched:
                blocks, last = await selections.blocks(sql, selection, entry.oldest, entry.last_row)
                entry = entry._replace(last_row=last, waiting=0, filled_at=monotonic())
            else:
                waiting = await selections.count_after(sql, selection, entry.last_row)
                entry = entry._replace(waiting=waiting)
        if erased or blocks or model.blocked != goal.blocked:
            model = await self.edit(model, blocks, goal.blocked, erased)
        return entry._replace(model=model, stamp=goal.stamp, versions=goal.versions)

    async def edit(
        self,
        model: Model,
        blocks: list[selections.Block],
        blocked: frozenset[str],
        erased: list[int],
    ) -> Model:
        """In a thread, since sending the model to a process would take as long as editing it."""
        longest = self._settings.max_word_length
        return await asyncio.to_thread(building.build, model, blocks, longest, blocked, erased)

    def _is_overgrown(self, selection: Selection, entry: Entry) -> bool:
        """Whether a model of several channels has grown past the limits of one."""
        model, settings = entry.model, self._settings
        return (
            len(selection.channel_ids) > 1
            and model.words > entry.built_words * 1.05  # a rebuild can't help if files fill it
            and (
                model.words > settings.max_channel_words
                or model.distinct_words > settings.max_distinct_words
            )
        )

    async def _from_text(self, selection: Selection, here: Channel) -> Entry:
        learned, file_words = await selections.words(self._database.bulk, selection)
        files = await self._stored.files(selection)
        has_index = self._stored.index_of(files)
        indexed = sum(file.words for file in files if file.has_blocks and has_index)
        async with self.turn(learned + file_words, learned + file_words - indexed):
            if len(selection.channel_ids) == 1:
                return await self._build(selection, here, 0, FOREVER)
            # Several channels must fit in the limits of one, so the oldest messages give way.
            room = self._settings.max_channel_words - file_words
            if learned > room:
                room -= room // 10  # or the next message would call for another build
            while True:
                oldest, limit = 0, self._settings.max_distinct_words if room > 0 else FOREVER
                if learned > room:
                    oldest = await selections.oldest_within(self._database.bulk, selection, room)
                with suppress(TooManyDistinctWordsError):
                    return await self._build(selection, here, oldest, limit)
                room = min(room, learned) // 2

    async def _build(
        self, selection: Selection, here: Channel, oldest: int, most_distinct: int
    ) -> Entry:
        goal = await self._goal(selection, here)
        model = await self._stored.load(selection.files_of, await self._stored.files(selection))
        found, last_row = await selections.blocks(self._database.bulk, selection, oldest, 0)
        if model is None or found:
            size = sum(len(data) for data, _ in found)
            worker = self._workers.for_size(0 if model and size < SMALL else size)
            longest = self._settings.max_word_length
            model = await worker.call(
                building.build, model, found, longest, goal.blocked, (), most_distinct
            )
        return Entry(model, None, goal.versions, last_row, 0, oldest, model.words, monotonic())


def _can_reach(selection: Selection, entry: Entry, goal: _Goal) -> bool:
    """A model can lose more blocked words, but can't get any back."""
    return entry.model.blocked <= goal.blocked and selections.can_catch_up(
        selection, entry.versions, goal.versions
    )

"""Reading past messages: a whole history on request, and what was missed during downtime."""

from collections.abc import AsyncGenerator
from typing import NamedTuple, Protocol

from bot.errors import LoremError
from bot.records import FOREVER, Channel, HistoryJob
from bot.services.core import Core
from bot.services.learning.ingest import Incoming, Outcome, store_messages
from bot.snowflakes import days_ago
from bot.store import channels, erasing, history_jobs, messages
from bot.store.sqlite.connection import Sql

PAGE = 100  # messages, the most that Discord sends at once
# Missed edits and deletes are looked for among this many of a channel's newest stored messages.
# No more than this many are fetched from one place, counting those that are not stored.
RECHECKED = 500


class PlaceGoneError(Exception):
    """The channel or thread no longer exists, or the thread is a spoiler. Its messages must go."""


class Archive(Protocol):
    """One channel's past, as Discord tells it. A missing permission is a LoremError."""

    async def page(
        self, place_id: int, before: int | None, limit: int
    ) -> dict[int, Incoming | None]:
        """Every message by its id, with None for those that are not a person's own."""

    async def exists(self, place_id: int, message_id: int) -> bool: ...

    async def threads(self, since: int) -> list[int]:
        """The public threads, archived ones too, that are spoilers or may be active `since`."""


class _Page(NamedTuple):
    incoming: list[Incoming]
    stored: set[int]  # the ids that the bot holds from the span of this page
    deleted: list[int]
    seen: int
    oldest: int  # 0 once the place has been read to its beginning


async def read_history(core: Core, archive: Archive, job: HistoryJob) -> AsyncGenerator[HistoryJob]:
    """Go on with a job, newest messages first, until it is done or cancelled."""
    channel_id = job.channel_id
    async for place_id in _places_left(core, archive, job):
        if place_id != job.place_id:
            job = job._replace(place_id=place_id, before=job.started)
        channel = await channels.find(core.database.reader, channel_id)
        while channel and job.before > days_ago(channel.days):
            limit = min(PAGE, (job.most or FOREVER) - job.seen)
            if limit <= 0:
                return
            page = await _fetch(core, archive, place_id, job.before, limit)
            async with core.database.write() as sql:
                if not await history_jobs.save(sql, job):
                    return
                learned, full = await _store(sql, core, page)
                job = job._replace(
                    seen=job.seen + page.seen, learned=job.learned + learned, before=page.oldest
                )
                await history_jobs.save(sql, job)
            yield job
            if full:
                raise core.settings.over(full, "There is no room for more: the limit is {}.")


async def _places_left(core: Core, archive: Archive, job: HistoryJob) -> AsyncGenerator[int]:
    """The channel, then its threads from the newest, starting where the job is."""
    yield job.place_id
    stored = await messages.places(core.database.bulk, job.channel_id)
    for thread_id in sorted({*await archive.threads(0), *stored} - {job.channel_id}, reverse=True):
        if job.place_id == job.channel_id or thread_id < job.place_id:
            yield thread_id


async def catch_up(core: Core, archive: Archive, channel: Channel, *, new: bool) -> None:
    """Recheck the latest messages for edits and deletes and, if `new`, learn those missed."""
    reader = core.database.reader
    recheck = await messages.places(core.database.bulk, channel.id, RECHECKED)
    missed_since = FOREVER
    if new:
        missed_since = max(
            channel.synced_until, channel.learning_since or 0, days_ago(channel.days)
        )

    async def read(place_id: int, before: int) -> _Page:
        page = await _fetch(core, archive, place_id, before, PAGE)
        incoming = [
            each
            for each in page.incoming
            if each.message_id > missed_since or each.message_id in page.stored
        ]
        async with core.database.write() as sql:
            await _store(sql, core, page._replace(incoming=incoming))
        return page

    active = dict.fromkeys([channel.id, *await archive.threads(missed_since)] if new else [])
    newest = 0
    for place_id in active | recheck:
        before = FOREVER
        while place_id in active and before > missed_since:
            page = await read(place_id, before)
            before = page.oldest
            if place_id == channel.id:
                newest = max([newest, *(each.message_id for each in page.incoming)])
        for _ in range(RECHECKED // PAGE):
            # Each page starts at a stored message, skipping what was said while learning was off.
            stored = await messages.newest(reader, place_id, before) or 0
            if stored < recheck.get(place_id, FOREVER):
                break
            before = (await read(place_id, stored + 1)).oldest
    if newest:
        async with core.database.write(durable=False) as sql:
            await channels.mark_synced(sql, {channel.id: newest})


async def _fetch(core: Core, archive: Archive, place_id: int, before: int, limit: int) -> _Page:
    reader = core.database.reader
    # Asked first, so that a message stored while the page is on its way is not taken as deleted.
    newest = await messages.newest(reader, place_id, before)
    try:
        found = await archive.page(place_id, None if before == FOREVER else before, limit)
        # Without Read Message History every page is empty, but asking for one message is refused.
        if not found and newest and await archive.exists(place_id, newest):
            raise LoremError("Discord showed me an empty history that is not empty. Try again.")
    except PlaceGoneError:
        found = {}
    oldest = min(found, default=0)  # a short page proves nothing of what lies before it
    stored = set(await messages.between(reader, place_id, oldest, newest or 0))
    incoming = [each for each in found.values() if each]
    return _Page(incoming, stored, list(stored - found.keys()), len(found), oldest)


async def _store(sql: Sql, core: Core, page: _Page) -> Outcome:
    await erasing.for_good(sql, page.deleted)
    return await store_messages(sql, core.settings, page.incoming)

"""What the bot does by itself every minute. Each step also finishes work that a kill cut short."""

import asyncio
import time
from functools import partial

from bot import limits
from bot.services.core import Core
from bot.services.models import corpora
from bot.settings import MB
from bot.snowflakes import DAY_SECONDS, days_ago
from bot.store import channels, erasing, sources, usage
from bot.store.sqlite import replacing

REMOVED_SERVER_DAYS = 7


async def tidy(core: Core) -> None:
    database = core.database
    try:
        for member_id, until in await erasing.half_forgotten(database.bulk):
            await database.repeat(partial(erasing.some_by_author, author_id=member_id, until=until))
        await database.repeat(erasing.some_of_deleted_places)
        for channel in await channels.expiring(database.bulk):
            await expire(core, channel.id, channel.days)
        async with database.write() as sql:
            await sources.abandon(sql)
            await erasing.trim(sql)
        await database.repeat(sources.purge_some)
        await asyncio.to_thread(replacing.sweep, core.settings.database)
        await asyncio.to_thread(corpora.sweep, core.settings)
    finally:
        await database.scrub()
    await _measure(core)
    await _unpause(core)
    await core.models.store_again()


async def expire(core: Core, channel_id: int, days: int | None) -> None:
    await core.database.repeat(
        partial(erasing.some_expired, channel_id=channel_id, before=days_ago(days))
    )


async def erase_removed_servers(core: Core) -> None:
    """Only to be called while connected: a server may have invited the bot back meanwhile."""
    async with core.database.write() as sql:
        await erasing.removed_servers(sql, time.time() - REMOVED_SERVER_DAYS * DAY_SECONDS)


async def _measure(core: Core) -> None:
    """Distinct words are known only from a model, so one is loaded when the limit could be near."""
    for channel in await channels.maybe_over(core.database.bulk, core.settings.max_distinct_words):
        model = await core.models.of_channel(channel)
        async with core.database.write(durable=False) as sql:
            await channels.measured(sql, channel, model.distinct_words)


async def _unpause(core: Core) -> None:
    """A limit may have been raised, or another channel may have made room."""
    for channel in await channels.paused(core.database.bulk):
        used = await usage.of(core.database.bulk, channel, core.settings.max_database_mb * MB)
        left = limits.for_messages(core.settings, used, channel.distinct_words)
        if left.amount >= channel.paused_words:
            async with core.database.write(durable=False) as sql:
                await channels.update(sql, channel.id, paused_by=None)

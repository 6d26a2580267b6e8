"""Turning learning on and off."""

from bot.errors import LoremError
from bot.records import Address, HistoryJob
from bot.services.core import Core
from bot.store import channels, history_jobs

ALREADY_READING = "I am already reading this channel's history. /learn cancel stops it."


async def turn_on(core: Core, address: Address, now: int, days: int | None) -> None:
    """`now` is one of Discord's ids, since this machine's clock may differ from Discord's."""
    async with core.database.write() as sql:
        await channels.add(sql, address)
        if not (await channels.get(sql, address)).learning:
            await channels.update(sql, address.channel_id, learning_since=now, heard_until=now)
        await channels.update(sql, address.channel_id, days=days)


async def turn_off(core: Core, address: Address) -> None:
    async with core.database.write() as sql:
        await channels.update(sql, address.channel_id, learning_since=None, paused_by=None)
        await history_jobs.end(sql, address.channel_id)


async def begin_reading(
    core: Core, address: Address, now: int, most: int | None, report_place_id: int
) -> None:
    channel_id = address.channel_id
    reading = HistoryJob(channel_id, now, most, 0, 0, channel_id, now, report_place_id, None)
    async with core.database.write() as sql:
        await channels.add(sql, address)
        if not await history_jobs.begin(sql, reading):
            raise LoremError(ALREADY_READING)


async def report_in(core: Core, reading: HistoryJob, message_id: int) -> HistoryJob:
    """Remember the message that shows a reading's progress."""
    reading = reading._replace(report_message_id=message_id)
    async with core.database.write() as sql:
        await history_jobs.set_report(sql, reading)
    return reading


async def end_reading(core: Core, channel_id: int, started: int | None = None) -> bool:
    """False if none was under way, or not the one that `started` then."""
    async with core.database.write() as sql:
        return await history_jobs.end(sql, channel_id, started)


async def history_job(core: Core, channel_id: int) -> HistoryJob | None:
    return await history_jobs.find(core.database.reader, channel_id)


async def being_read(core: Core, server_id: int) -> list[int]:
    return await history_jobs.of_server(core.database.bulk, server_id)

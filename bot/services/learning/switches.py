"""Turning learning on and off, and starting and ending history jobs.

A `moment` is one of Discord's ids, since this machine's clock may differ from Discord's.
"""

from bot.records import Address, HistoryJob
from bot.services.core import Core
from bot.store import channels, history_jobs, setups


async def turn_on(core: Core, address: Address, moment: int, days: int | None) -> None:
    async with core.database.write() as sql:
        await channels.add(sql, address)
        await channels.start_learning(sql, address.channel_id, moment)
        await channels.update(sql, address.channel_id, days=days)
        await setups.stop_leaving_out(sql, address.channel_id)


async def turn_off(core: Core, address: Address) -> None:
    async with core.database.write() as sql:
        await channels.stop_learning(sql, address.channel_id)


async def start_history(
    core: Core, address: Address, moment: int, most: int | None, report_place_id: int
) -> None:
    """Start a history job, unless the channel has one."""
    async with core.database.write() as sql:
        await channels.add(sql, address)
        await history_jobs.begin(sql, address.channel_id, moment, most, report_place_id)


async def report_in(core: Core, job: HistoryJob, message_id: int) -> HistoryJob:
    """Remember the message that shows a job's progress."""
    job = job._replace(report_message_id=message_id)
    async with core.database.write() as sql:
        await history_jobs.save(sql, job)
    return job


async def cancel_history(core: Core, channel_id: int) -> bool:
    """Cancel the channel's history job. False if it had none."""
    async with core.database.write() as sql:
        return await history_jobs.end(sql, channel_id)


async def finish_history(
    core: Core, job: HistoryJob, server_id: int, problem: str | None, ending: str
) -> None:
    """End a job, and save its last report until that has been sent."""
    async with core.database.write() as sql:
        await history_jobs.end(sql, job.channel_id, job.started)
        if job.report_message_id:
            await history_jobs.add_ending(sql, server_id, job, ending)
        elif not job.report_place_id:
            await setups.record_history(sql, job, problem)


async def history_endings(core: Core, server_id: int) -> list[tuple[int, int, str]]:
    return await history_jobs.endings(core.database.reader, server_id)


async def ending_sent(core: Core, message_id: int) -> None:
    async with core.database.write(durable=False) as sql:
        await history_jobs.delete_ending(sql, message_id)


async def history_job(core: Core, channel_id: int) -> HistoryJob | None:
    return await history_jobs.find(core.database.reader, channel_id)


async def history_jobs_of(core: Core, server_id: int) -> list[HistoryJob]:
    return await history_jobs.of_server(core.database.reader, server_id)

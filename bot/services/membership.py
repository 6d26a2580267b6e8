"""Where the bot is a member, and what it can read there."""

import time
from collections.abc import Callable

from bot.records import Address, Channel
from bot.services.core import Core
from bot.store import channels, servers


async def joined(core: Core, server_id: int, application_id: int, channel_ids: list[int]) -> None:
    async with core.database.write() as sql:
        await servers.heard_from(sql, server_id, application_id)
        await channels.adopt(sql, server_id, channel_ids)


async def compare_servers(
    core: Core, application_id: int, listed: set[int], covers: Callable[[int], bool]
) -> None:
    """A shard has listed its servers. Any other that it `covers` has removed the bot."""
    async with core.database.write() as sql:
        known = set(filter(covers, await servers.joined_by(sql, application_id)))
        for server_id in listed - known:
            await servers.heard_from(sql, server_id, application_id)
        for server_id in known - listed:
            await servers.mark_removed(sql, server_id, time.time())


async def removed(core: Core, server_id: int) -> None:
    """The server's messages are no longer used from now on, and all is erased in a week."""
    async with core.database.write() as sql:
        await servers.mark_removed(sql, server_id, time.time())


async def set_readable(core: Core, by_channel: dict[int, bool]) -> None:
    """In one transaction, since a server's commands wait for it."""
    async with core.database.write() as sql:
        for channel_id, readable in by_channel.items():
            await channels.update(sql, channel_id, readable=readable)
            await channels.restamp(sql, channel_id)


async def seen(core: Core, address: Address, asked_at: float = 0) -> Channel:
    """A request's channel. If the command line stored it without a server, it gets one now.

    A command given after the bot was removed shows that it is back, and calls off the erasure.
    """
    channel = await channels.get(core.database.reader, address)
    is_back = channel.server_removed_at is not None and asked_at > channel.server_removed_at
    if address.server_id and (channel.server_id is None or is_back):
        async with core.database.write() as sql:
            if is_back:
                await servers.heard_from(sql, address.server_id)
            await channels.add(sql, address)
            return await channels.get(sql, address)
    return channel


async def find(core: Core, channel_id: int) -> Channel | None:
    return await channels.find(core.database.reader, channel_id)


async def stored_channels(core: Core, server_id: int, only: int | None = None) -> list[Channel]:
    """Those of a server, or `only` one with its private threads."""
    sql = core.database.reader
    return await (channels.with_threads(sql, only) if only else channels.of_server(sql, server_id))

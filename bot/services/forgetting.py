"""Erasure on request. Each function returns only when the text is gone from the disk."""

from functools import partial

from bot.services.core import Core
from bot.store import erasing, members, sources


async def forget(core: Core, member_id: int) -> int:
    """Erase a member everywhere and stop learning from them. Returns how many messages went."""
    async with core.database.write() as sql:
        await members.opt_out(sql, member_id)
    return await erase_member(core, member_id)


async def erase_member(core: Core, member_id: int, channel_id: int = erasing.EVERYWHERE) -> int:
    erased = await core.database.repeat(
        partial(erasing.some_by_author, author_id=member_id, channel_id=channel_id)
    )
    await wipe(core, channel_id)
    return erased


async def resume(core: Core, member_id: int, now: int) -> bool:
    """Learn what a member writes from `now` on. False if they had not opted out."""
    if not (await members.get(core.database.reader, member_id)).opted_out:
        return False
    await erase_member(core, member_id)  # in case a kill cut the forgetting short
    async with core.database.write() as sql:
        await members.resume(sql, member_id, now)
    return True


async def remove_sources(core: Core, channel_id: int, source_ids: list[int]) -> None:
    async with core.database.write() as sql:
        live = await sources.live(sql, channel_id)
        await sources.withdraw(sql, channel_id, [each for each in live if each.id in source_ids])
    await wipe(core, channel_id)


async def wipe(core: Core, channel_id: int = erasing.EVERYWHERE) -> None:
    """Overwrite removed sources, and any stored index that held erased text."""
    step = partial(sources.wipe_some, only_of=channel_id)
    await core.database.repeat(step, durable=False)  # the scrub flushes it
    await core.database.scrub()

"""What members can see and decide about themselves."""

import asyncio
import io
import json
import zipfile
from collections.abc import AsyncIterator

from bot.errors import LoremError
from bot.markov.text.words import PASSAGE_END
from bot.records import Holding, Member
from bot.services.core import Core
from bot.settings import MB
from bot.store import members
from bot.store.members import Stored
from bot.store.sqlite.connection import Sql

BATCH_BYTES = 16 * MB
IDS_BYTES = 150  # about what a message's line has besides its text


async def choices(core: Core, member_id: int) -> Member:
    return await members.get(core.database.reader, member_id)


async def holdings(core: Core, member_id: int) -> list[Holding]:
    return await members.holdings(core.database.bulk, member_id)


async def allow_mimic(core: Core, member_id: int, allow: bool) -> None:
    async with core.database.write() as sql:
        member = await members.get(sql, member_id)
        await members.put(sql, member_id, member._replace(allows_mimic=allow))


async def export(core: Core, member_id: int, largest: int) -> list[tuple[str, bytes]]:
    """Everything stored about a member, as named files of at most `largest` bytes each."""
    sql = core.database.bulk
    member = await members.get(sql, member_id)
    resumed = member.ignored_until and not member.opted_out
    choices = {
        "user_id": str(member_id),
        "opted_out": member.opted_out,
        "resumed_at_id": str(member.ignored_until) if resumed else None,
        "allows_mimic": bool(member.allows_mimic),
    }
    files: list[tuple[str, bytes]] = []
    async for batch in _batches(sql, member_id):
        files += await asyncio.to_thread(_files, choices, batch, largest)
    return [
        (f"lorem-bot-export{f'-{number}' * (len(files) > 1)}.{ending}", data)
        for number, (ending, data) in enumerate(files, 1)
    ]


async def _batches(sql: Sql, member_id: int) -> AsyncIterator[list[Stored]]:
    """A member's messages, as many at a time as memory can spare. There is always one batch."""
    batch: list[Stored] = []
    size = 0
    for holding in await members.holdings(sql, member_id):
        after = 0
        while page := await members.stored(sql, member_id, holding.channel_id, after):
            if size > BATCH_BYTES:
                yield batch
                batch, size = [], 0
            batch += page
            size += sum(len(each.body) + IDS_BYTES for each in page)
            after = page[-1].row_id
    yield batch


def _files(
    choices: dict[str, object], stored: list[Stored], largest: int
) -> list[tuple[str, bytes]]:
    """Plain JSON with a message on each line if that fits, else zipped, else in halves."""
    stored.sort(key=lambda each: each.message_id or 0)
    lines = ",\n".join(json.dumps(_message(each), ensure_ascii=False) for each in stored)
    data = f'{json.dumps(choices).removesuffix("}")}, "messages": [\n{lines}\n]}}\n'.encode()
    if len(data) <= largest:
        return [("json", data)]
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("lorem-bot-export.json", data)
    if archive.tell() <= largest:
        return [("zip", archive.getvalue())]
    if len(stored) < 2:
        raise LoremError("Discord's upload limit here is too small. Try again in a direct message.")
    half = len(stored) // 2
    return _files(choices, stored[:half], largest) + _files(choices, stored[half:], largest)


def _message(stored: Stored) -> dict[str, object]:
    ids = {
        "server_id": stored.server_id,
        "channel_id": stored.channel_id,
        "message_id": stored.message_id,
    }
    return {
        **{name: value and str(value) for name, value in ids.items()},
        "imported": bool(stored.imported),
        "text": stored.body.decode().removesuffix(PASSAGE_END),
    }

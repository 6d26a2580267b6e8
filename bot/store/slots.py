"""Where the text of messages lies, such that zeroing it leaves no copy. See the schema."""

import json
from collections import Counter

from bot.store.sqlite import bulk
from bot.store.sqlite.connection import Sql, listed


async def fill(sql: Sql, bodies: list[bytes]) -> list[int]:
    """Store each body in a free slot of its size, or else in a new one. Returns the slots."""
    free = await _take(sql, Counter(map(len, bodies)))
    last = await sql.value("SELECT coalesce(max(id), 0) FROM slots")
    placed, start = [], 1
    for size in map(len, bodies):
        reusable = free.get(size)
        placed.append((reusable.pop() if reusable else (last := last + 1), start, size))
        start += size
    await sql.run(
        f"""INSERT INTO slots
        SELECT id, substr(?2, start, size) FROM {bulk.rows_of("id", "start", "size")} WHERE true
        ON CONFLICT DO UPDATE SET body = excluded.body""",
        listed(placed),
        b"".join(bodies),
    )
    return [slot_id for slot_id, _, _ in placed]


async def _take(sql: Sql, wanted: Counter[int]) -> dict[int, list[int]]:
    found = await bulk.select(
        sql,
        """value, (SELECT group_concat(id) FROM (
            SELECT id FROM free_slots WHERE size = value LIMIT ?2))""",
        "FROM json_each(?1)",
        listed(wanted),
        max(wanted.values(), default=0),
    )
    taken = {size: json.loads(f"[{ids}]")[: wanted[size]] for size, ids in found if ids}
    if taken:
        await sql.run(
            f"DELETE FROM free_slots WHERE (size, id) IN {bulk.rows_of('size', 'id')}",
            listed((size, slot_id) for size, ids in taken.items() for slot_id in ids),
        )
    return taken

"""Many rows in one step.

The driver gives up the interpreter's lock at every row. While Discord's events keep the loop busy,
getting it back takes a millisecond, so rows on the path of live messages travel as JSON.
"""

import json
from typing import Any

from bot.store.sqlite.connection import Sql


def table(*columns: str) -> str:
    """A table with these columns, made of the first parameter: `listed` rows."""
    picked = ", ".join(f"value ->> {index} AS {name}" for index, name in enumerate(columns))
    return f"(SELECT {picked} FROM json_each(?1))"


async def select(sql: Sql, columns: str, rest: str, *parameters: object) -> list[Any]:
    packed = await sql.value(f"SELECT json_group_array(json_array({columns})) {rest}", *parameters)
    rows: list[Any] = json.loads(packed)
    return rows

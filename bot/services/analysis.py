"""What the analysis commands need beyond a model: a picture, and where a passage came from."""

from typing import NamedTuple

from bot.markov.analysis.matrix import Matrix
from bot.records import Channel
from bot.services.core import Core
from bot.store import messages, sources


class Origin(NamedTuple):
    """Where a passage came from: a file, or a message in a channel or thread."""

    file: str = ""
    place_id: int | None = None
    message_id: int | None = None


def illustrate(matrix: Matrix, source: str = "") -> tuple[bytes, bytes, str]:
    """The heat map, the table as CSV, and how much of the matrix the picture holds."""
    from bot.pictures.heat_map import MAX_TOKENS, heat_map

    drawn = matrix.excerpt(MAX_TOKENS)
    # The mark at the start is what makes spreadsheets read it as UTF-8.
    return heat_map(drawn, source), matrix.to_csv().encode("utf-8-sig"), drawn.extent


async def origin(core: Core, channel: Channel, key: int) -> Origin:
    source_id, place_id, message_id = -key, None, None
    if key > 0 and (found := await messages.origin(core.database.reader, key)):
        source_id, place_id, message_id = found
    if place_id:
        return Origin("", place_id, message_id)
    live = await sources.live(core.database.reader, channel.id)
    return Origin(next((source.name for source in live if source.id == source_id), ""))

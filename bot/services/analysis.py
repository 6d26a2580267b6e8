"""Presenting matrices and ratings, for the slash commands and the command line alike."""

from typing import TYPE_CHECKING, NamedTuple

from bot.markov.analysis.matrix import Matrix
from bot.markov.analysis.rating import Rating

if TYPE_CHECKING:
    from bot.records import Channel
    from bot.services.core import Core

# A book's own sentences score about 0.3 to 0.5 against it, and another book's 0.1 to 0.2.
_LIKENESS = (
    (0.45, "a lot"),
    (0.28, "quite a bit"),
    (0.15, "a little"),
    (0, "hardly at all"),
)


class Origin(NamedTuple):
    """Where a passage came from: a file, or a message in a channel or thread."""

    file: str = ""
    place_id: int | None = None
    message_id: int | None = None


def illustrate(matrix: Matrix) -> tuple[bytes, bytes, str]:
    """The heat map, the table as CSV, and how much of the matrix the picture holds."""
    from bot.pictures.heat_map import MAX_TOKENS, heat_map

    drawn = matrix.excerpt(MAX_TOKENS)
    # The mark at the start is what makes spreadsheets read it as UTF-8.
    return heat_map(drawn), matrix.to_csv().encode("utf-8-sig"), drawn.extent


def verdict(rating: Rating) -> str:
    likeness = next(words for least, words in _LIKENESS if rating.cosine_rows >= least)
    return f"The text sounds {likeness} like that voice. This measures resemblance, not quality."


async def origin(core: "Core", channel: "Channel", key: int) -> Origin:
    from bot.store import messages, sources

    source_id, place_id, message_id = -key, None, None
    if key > 0 and (found := await messages.origin(core.database.reader, key)):
        source_id, place_id, message_id = found
    if place_id:
        return Origin("", place_id, message_id)
    live = await sources.live(core.database.reader, channel.id)
    return Origin(next((source.name for source in live if source.id == source_id), ""))

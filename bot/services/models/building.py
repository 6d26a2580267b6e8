"""The jobs that workers do for the models: building one, and packing it for the database."""

from collections.abc import Iterator, Sequence

from bot.errors import LoremError
from bot.markov.index.build import Builder
from bot.markov.index.editing import without
from bot.markov.index.model import Model
from bot.markov.index.packing import pack_in_pieces
from bot.records import FOREVER
from bot.settings import MB
from bot.store.selections import Block

BYTES_A_WORD = 6  # of text


class TooManyDistinctWordsError(LoremError):
    """A build was given up before it could take too much memory."""


def build(
    base: Model | None,
    blocks: list[Block],
    longest: int,
    blocked: frozenset[str] = frozenset(),
    erased: Sequence[int] = (),
    most_distinct: int = FOREVER,
) -> Model:
    """`base` without the erased passages, and with those of the blocks."""
    if base is not None and erased:
        base = without(base, erased)
    builder = Builder(base, blocked=blocked, longest=longest)
    del base  # the builder lets go of it as soon as it can
    while blocks:
        builder.add(*blocks.pop(0))
        if builder.words > most_distinct and builder.distinct_words > most_distinct:
            raise TooManyDistinctWordsError("These channels have too many distinct words.")
    return builder.finish()


def packed(model: Model) -> Iterator[bytes]:
    return pack_in_pieces(model, MB)

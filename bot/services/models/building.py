"""The jobs that workers do for the models: building one, and packing it for the database."""

from collections.abc import Iterator, Sequence

from bot.markov.index.build import Builder, without
from bot.markov.index.model import Model
from bot.markov.index.packing import pack
from bot.settings import MB

Block = tuple[bytes, int | Sequence[int]]  # passages, and the key of all or of each


def build(
    base: Model | None,
    blocks: list[Block],
    longest: int,
    blocked: frozenset[str] = frozenset(),
    erased: Sequence[int] = (),
) -> Model:
    """`base` without the erased passages, and with those of the blocks."""
    if base is not None and erased:
        base = without(base, erased)
    builder = Builder(base, blocked=blocked, longest=longest)
    while blocks:
        builder.add(*blocks.pop(0))
    return builder.finish()


def packed(model: Model) -> Iterator[bytes]:
    data = memoryview(pack(model))
    for start in range(0, len(data), 2 * MB):
        yield bytes(data[start : start + 2 * MB])

"""Lets whoever runs the engine pause or stop long work, which calls `checkpoint` as it goes."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar

on_checkpoint: ContextVar[Callable[[float], None]] = ContextVar("pace", default=lambda _: None)


def checkpoint(ahead: float = 0) -> None:
    """To be called every few milliseconds. It may block for a while, or raise.

    Work that knows it has so many seconds `ahead` can be stopped before it has wasted any.
    """
    on_checkpoint.get()(ahead)


def paced[Item](items: Iterable[Item]) -> Iterator[Item]:
    """The items, with a checkpoint before each."""
    for item in items:
        checkpoint()
        yield item

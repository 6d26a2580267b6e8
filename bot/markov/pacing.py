"""Lets whoever runs the engine pause or stop long work, which calls `checkpoint` as it goes."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

on_checkpoint: ContextVar[Callable[[], None]] = ContextVar("on_checkpoint", default=lambda: None)


def checkpoint() -> None:
    """To be called every few milliseconds. It may block for a while, or raise."""
    on_checkpoint.get()()


def paced(items: Iterable[Item]) -> Iterator[Item]:
    """The items, with a checkpoint before each."""
    for item in items:
        checkpoint()
        yield item

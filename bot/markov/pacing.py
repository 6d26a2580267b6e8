"""Lets whoever runs the engine pause or stop long work, which calls `checkpoint` as it goes."""

from collections.abc import Callable
from contextvars import ContextVar

on_checkpoint: ContextVar[Callable[[], None]] = ContextVar("on_checkpoint", default=lambda: None)


def checkpoint() -> None:
    """To be called every few milliseconds. It may block for a while, or raise."""
    on_checkpoint.get()()

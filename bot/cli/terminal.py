"""What goes to standard error, so that standard output holds only results."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

QUIET_SECONDS = 1
REDRAW_SECONDS = 0.2

type Progress = Callable[[float], None]  # takes the share that is done


def note(text: str) -> None:
    print(text, file=sys.stderr)


@contextmanager
def progress(doing: str) -> Iterator[Progress]:
    """On a terminal, keep one line up to date once the block has taken a second, then erase it."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from threading import Event, Thread

    began, ended, percent = time.monotonic(), Event(), ""

    def report(share: float) -> None:
        nonlocal percent
        percent = f" {share:.0%}"

    def draw() -> None:
        width = 0
        for turn in count():
            if ended.wait(REDRAW_SECONDS if turn else QUIET_SECONDS):
                break
            line = f"{doing}…{percent} ({time.monotonic() - began:.0f} s)"
            width = max(width, len(line))
            print(f"\r{line:<{width}}", end="", file=sys.stderr, flush=True)
        if width:
            print(f"\r{'':<{width}}\r", end="", file=sys.stderr, flush=True)

    drawing = Thread(target=draw, daemon=True)
    drawing.start()
    try:
        yield report
    finally:
        ended.set()
        drawing.join()

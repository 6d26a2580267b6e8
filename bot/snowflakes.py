"""Discord's ids begin with the time they were made, so an id is also a moment."""

import time

_EPOCH_MS = 1_420_070_400_000
DAY_SECONDS = 86_400


def seconds_of(id: int) -> int:
    """Since 1970."""
    return ((id >> 22) + _EPOCH_MS) // 1000


def days_ago(days: float | None) -> int:
    """The first id of that moment, or 0 for no limit."""
    if days is None:
        return 0
    return max(0, int((time.time() - days * DAY_SECONDS) * 1000) - _EPOCH_MS) << 22

"""The running bot as other programs see it: its lock, its pulse, and its record of crashes."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bot.errors import LoremError
from bot.settings import Settings
from bot.snowflakes import DAY_SECONDS
from bot.store.sqlite import locks

PULSE_SECONDS = 5
STALE_SECONDS = 30
FREE_RESTARTS = 3
STEADY_SECONDS = 600  # both the longest wait, and how long a run must last to clear the record


@contextmanager
def alone(settings: Settings, otherwise: str) -> Iterator[None]:
    """Hold the data folder's lock, which the system frees if the process dies."""
    settings.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    with locks.exclusive(_bot(settings), 0.5, otherwise):  # `lorem health` holds it briefly
        _pulse(settings).unlink(missing_ok=True)  # left by an earlier run
        yield


def beat(settings: Settings, trouble: str | None) -> None:
    partial = _pulse(settings).with_suffix(".partial")
    with suppress(OSError):  # then the old pulse goes stale, and the check reports that
        partial.write_text(json.dumps({"at": time.time(), "trouble": trouble}))
        partial.replace(_pulse(settings))


def check_pulse(settings: Settings) -> None:
    if not _is_running(settings):
        raise LoremError(f"The bot is not running on {settings.folder}.")
    try:
        pulse = json.loads(_pulse(settings).read_text())
    except OSError, ValueError:
        raise LoremError("The bot is still starting, or its disk is full.") from None
    if (age := time.time() - pulse["at"]) > STALE_SECONDS:
        raise LoremError(
            f"The bot has shown no sign of life for {age:.0f} s: it is stuck, or its disk is full."
        )
    if pulse["trouble"]:
        raise LoremError(pulse["trouble"])


def _is_running(settings: Settings) -> bool:
    try:
        with locks.shared(_bot(settings), 0, ""):
            return False
    except FileNotFoundError:
        return False
    except locks.InUseError:
        return True


def count_start(settings: Settings) -> int:
    """Seconds to wait before connecting. Discord resets a token after 1,000 connections a day."""
    crashes = 0
    with suppress(OSError, ValueError):
        if time.time() - _starts(settings).stat().st_mtime < DAY_SECONDS:
            crashes = _starts(settings).stat().st_size
    with suppress(OSError), _starts(settings).open("ab") as record:
        record.truncate(crashes + 1)  # the file's length is the count, which needs no free disk
    return 0 if crashes < FREE_RESTARTS else min(1 << crashes - FREE_RESTARTS, STEADY_SECONDS)


def clear_starts(settings: Settings) -> None:
    _starts(settings).unlink(missing_ok=True)


def _bot(settings: Settings) -> Path:
    return settings.folder / "bot"


def _pulse(settings: Settings) -> Path:
    return settings.folder / "pulse.json"


def _starts(settings: Settings) -> Path:
    return settings.folder / "starts"

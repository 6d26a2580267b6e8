"""The command line. Each command imports what it needs when it runs, so all start fast."""

import atexit
import gc
import io
import os
import sys

from bot.cli import operate
from bot.cli.arguments import Command, parse
from bot.errors import LoremError
from bot.settings import MB, Settings

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from malloc.h


def main(words: list[str] | None = None) -> None:
    """Given `words`, it runs inside another program, whose memory settings it leaves alone."""
    # Our matrices are small, and starting BLAS's threads is a good part of start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())  # a closed one counts as empty
    given = parse(sys.argv[1:] if words is None else words)
    run: Command = given.run
    if words is None and run not in (operate.run, operate.health):
        _tune_for_one_job()
    try:
        run(Settings.load(given.mistakes), given)
        sys.stdout.flush()
    except LoremError as error:
        sys.exit(f"lorem: {error}")
    except BrokenPipeError:  # as in `lorem say --count 1000 | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        sys.exit(f"lorem: {error.filename or 'error'}: {error.strerror or error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _tune_for_one_job() -> None:
    """A process that soon ends need not tidy its memory, which saves a sixth of its time."""
    import ctypes

    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # skips the collections on the way out
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # Freed arrays are used again, by any thread, since fresh pages are slow to get.
        mallopt(M_MMAP_THRESHOLD, 32 * MB)
        mallopt(M_TRIM_THRESHOLD, 64 * MB)
        mallopt(M_ARENA_MAX, 1)

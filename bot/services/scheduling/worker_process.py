"""The worker process: reads a job from standard input, and writes back what it yields."""

import logging
import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from bot import logs
from bot.errors import LoremError

DIED = (
    "The job was stopped, most likely for lack of memory, and nothing was changed. "
    "Try again, or try a smaller file."
)


def send(pipe: Any, item: object) -> None:
    # Protocol 5 passes bytes and arrays to the pipe without a copy, and so without the GIL.
    pickle.dump(item, pipe, protocol=5)
    pipe.flush()


def _serve_one(jobs: BinaryIO, results: BinaryIO) -> None:
    job, arguments = pickle.load(jobs)
    try:
        items = job(*arguments)
        del arguments  # so that the job can free them
        for item in items:
            send(results, item)
        outcome = None
    except LoremError as error:
        outcome = error
    except MemoryError:
        outcome = LoremError(DIED)
    except BrokenPipeError:
        raise
    except Exception:
        logging.exception("A job failed")
        outcome = LoremError("Something went wrong, and nothing was changed. It is in the log.")
    send(results, outcome)


def main() -> None:
    logs.configure()
    with suppress(OSError):  # on Linux, be the one that is killed when memory runs out
        Path("/proc/self/oom_score_adj").write_text("1000")
    if os.name == "posix":
        os.nice(10)
    # Not sys.stdout.buffer: under PYTHONUNBUFFERED that may write only part of what it is given.
    results, sys.stdout = os.fdopen(os.dup(1), "wb"), sys.stderr
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), results:  # the bot has gone
        while True:
            _serve_one(sys.stdin.buffer, results)


if __name__ == "__main__":
    main()

"""The command line. Each command imports what it needs when it runs, so all start fast."""

import io
import os
import sys

from bot.cli.arguments import Command, parse
from bot.errors import LoremError
from bot.settings import Settings


def main() -> None:
    # No matrix is ever multiplied, and starting BLAS's threads is a good part of start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    given = parse(sys.argv[1:])
    run: Command = given.run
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

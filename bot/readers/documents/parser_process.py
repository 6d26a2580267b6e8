"""Runs the parsers of `parsers.py` in their own process, so that a crash costs one file."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bot.errors import LoremError
from bot.readers.documents import parsers

# Of processor time. Real files need about a tenth of it.
_SECONDS = 3
_SECONDS_A_MB_OF_HTML = 1
_SECONDS_A_MB_OF_PDF = 8


class ParserProcess:
    """Starts when it is first needed, and serves all the files of one upload."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def run[T](self, name: str, parser: Callable[..., T], content: str | bytes, *more: Any) -> T:
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", parsers.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        rate = _SECONDS_A_MB_OF_PDF if parser is parsers.pdf_pages else _SECONDS_A_MB_OF_HTML
        seconds = _SECONDS + rate * len(content) / 2**20
        try:
            pickle.dump((parser.__name__, (content, *more), seconds), requests)
            requests.flush()
            answer: T = pickle.load(answers)
        except OSError, EOFError, pickle.UnpicklingError:
            raise LoremError(
                f"{name} is damaged, or cannot be read within the limits of {parsers.MEMORY_MB} MB "
                f"and {seconds:.0f} seconds. Split it, or save its text as a plain .txt file."
            ) from None
        return answer

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()

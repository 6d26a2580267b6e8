import io
import sys
from threading import Event

import pytest

from bot.cli import terminal


class Screen(io.StringIO):
    def __init__(self, is_terminal):
        super().__init__()
        self.isatty = lambda: is_terminal
        self.shows_half = Event()

    def flush(self):
        if "50%" in self.getvalue():
            self.shows_half.set()


def test_slow_work_shows_its_progress_and_erases_it_even_on_failure(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Screen(True))
    monkeypatch.setattr(terminal, "QUIET_SECONDS", 0)
    with pytest.raises(OSError), terminal.progress("Reading") as show:
        show(0.5)
        assert screen.shows_half.wait(30)
        raise OSError
    *_, line, blank, end = screen.getvalue().split("\r")
    assert line.startswith("Reading… 50%") and (blank, end) == (" " * len(line), "")


@pytest.mark.parametrize(("is_terminal", "quiet_seconds"), [(True, 600), (False, 0)])
def test_quick_work_and_pipes_get_none(monkeypatch, is_terminal, quiet_seconds):
    monkeypatch.setattr(sys, "stderr", screen := Screen(is_terminal))
    monkeypatch.setattr(terminal, "QUIET_SECONDS", quiet_seconds)
    with terminal.progress("Reading") as show:
        show(0.5)
        screen.shows_half.wait(0.1)
    assert screen.getvalue() == ""

"""The command line in this process, which spares each call the start of Python."""

import os
import sys
from typing import NamedTuple

import pytest

from bot.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def lorem(tmp_path, monkeypatch, capsys):
    for name in [name for name in os.environ if name.startswith(("LOREM_", "DISCORD_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("LOREM_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("LOREM_CATALOG_URL", (tmp_path / "no catalog").as_uri())
    monkeypatch.chdir(tmp_path)

    def lorem(*words):
        status = 0
        try:
            main(list(map(str, words)))
        except SystemExit as end:
            status = end.code
        if isinstance(status, str):  # as Python does on its way out
            print(status, file=sys.stderr)
            status = 1
        return Result(status, *capsys.readouterr())

    return lorem

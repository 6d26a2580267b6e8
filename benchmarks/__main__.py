"""Runs the benchmarks named on the command line, or all that need no language model."""

import sys
from importlib import import_module
from pathlib import Path

from benchmarks.report import hardware
from benchmarks.texts import DATA

USUAL = """beside_markovify processes round_trips commands crowd large_channels learning memory
    capacity whole_server answers rating""".split()  # noqa: SIM905

print(hardware())
names, sys.argv[1:] = sys.argv[1:] or USUAL, []
for name in names:
    try:
        import_module(f"benchmarks.{name}").main()
    except FileNotFoundError as error:
        if not Path(error.filename).is_relative_to(DATA):
            raise
        missing = Path(error.filename).relative_to(DATA)
        print(f"\nSkipped {name}: it needs {missing} in the folder that LOREM_TEST_DATA names.")

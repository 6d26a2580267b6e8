"""Runs the benchmarks named on the command line, or all that need no language model."""

import sys
from importlib import import_module

from benchmarks.report import hardware
from benchmarks.texts import skipped_without_data

USUAL = """beside_markovify processes round_trips commands python_interface crowd large_channels
    learning memory capacity whole_server answers rating""".split()  # noqa: SIM905

print(hardware())
names, sys.argv[1:] = sys.argv[1:] or USUAL, []
for name in names:
    with skipped_without_data(name):
        import_module(f"benchmarks.{name}").main()

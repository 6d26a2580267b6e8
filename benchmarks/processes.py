"""`lorem train` and `lorem say --channel` as whole processes, beside markovify's."""

import os
import resource
import secrets
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.report import duration, table, timed, times
from benchmarks.texts import english_books
from bot.settings import MB

SIZE = 10 * MB
ROUNDS = 3
LOREM = sys.executable, "-m", "bot"
PEER_TRAINS = """import markovify
text = open("prose.txt", encoding="utf-8").read()
open("peer.json", "w").write(markovify.Text(text).to_json())"""
PEER_SAYS = """import markovify
print(markovify.Text.from_json(open("peer.json").read()).make_sentence())"""

Seconds = tuple[float, float]  # by the clock, and of the processor


def _run(folder: Path, *command: str, **settings: str) -> Seconds:
    def processor() -> float:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime

    unwanted = "LOREM_", "PYTHONDONTWRITEBYTECODE"  # an installed copy is compiled
    env = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
    os.sync()  # or our flush would wait for the file that markovify left unflushed
    before = processor()
    clock = timed(
        lambda: subprocess.run(
            command, cwd=folder, env=env | settings, check=True, stdout=subprocess.DEVNULL
        )
    )
    return clock, processor() - before


def _round(folder: Path) -> dict[str, tuple[Seconds, Seconds]]:
    """Ours and markovify's, close together in time so that a busy machine slows both."""
    peer_trains = _run(folder, sys.executable, "-c", PEER_TRAINS)
    peer_says = _run(folder, sys.executable, "-c", PEER_SAYS)
    found = {}
    for label, key in (("", ""), (", encrypted", secrets.token_hex(32))):
        settings = {"LOREM_DATA_DIR": secrets.token_hex(4), "LOREM_DATABASE_KEY": key}
        trains = _run(folder, *LOREM, "train", "prose.txt", "--channel", "1", **settings)
        says = _run(folder, *LOREM, "say", "the", "30", "--channel", "1", **settings)
        found[f"`lorem train`{label}"] = trains, peer_trains
        found[f"`lorem say --channel`{label}"] = says, peer_says
    return found


def main() -> None:
    prose = b"".join(path.read_bytes() for path in english_books())[:SIZE].rpartition(b"\n")[0]
    with TemporaryDirectory() as name:
        Path(name, "prose.txt").write_bytes(prose)
        rounds = [_round(Path(name)) for _ in range(ROUNDS)]
    rows = []
    for work in rounds[0]:
        ours, theirs = (
            [median(each[work][who][kind] for each in rounds) for kind in (0, 1)] for who in (0, 1)
        )
        ratios = (times(theirs[kind] / ours[kind]) for kind in (0, 1))
        rows.append([work, duration(ours[0]), duration(theirs[0]), *ratios])
    head = ["Process", "Lorem Bot", "markovify", "Faster by", "In processor time"]
    table(f"Whole processes, {len(prose) / MB:.1f} MB of prose", head, rows)


if __name__ == "__main__":
    main()

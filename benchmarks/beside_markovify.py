"""Training, loading, memory and bulk sampling, each beside markovify on the same text."""

import asyncio
import gc
import secrets
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import markovify

from benchmarks.report import duration, table, timed, times
from benchmarks.texts import book, english_books
from bot.markov.index.model import Model
from bot.markov.writing.request import Request
from bot.records import Address
from bot.services import speaking
from bot.services.core import open_core
from bot.services.training import Training, Upload
from bot.settings import Settings
from bot.store import channels

ADDRESS = Address(1)
BULK = 1000


def all_books(folder: Path, share: float = 1) -> Path:
    """The English books as one file, or the first part of that."""
    data = b"".join(path.read_bytes() for path in english_books())
    path = folder / f"books-{share}.txt"
    path.write_bytes(data[: data.rindex(b"\n", 0, int(len(data) * share)) + 1])
    return path


async def train(settings: Settings, path: Path) -> float:
    """From the file on disk to a durable commit, on an open connection."""
    upload = Upload(path.name, path.stat().st_size, partial(asyncio.to_thread, path.read_bytes))
    async with open_core(settings) as core:
        began = time.perf_counter()
        await Training(core).train(ADDRESS, [upload])
        return time.perf_counter() - began


async def first_text(settings: Settings) -> tuple[float, Model]:
    async with open_core(settings) as core:
        began = time.perf_counter()
        model = await core.models.of_channel(await channels.get(core.database.reader, ADDRESS))
        next(speaking.say(model, Request("the", 30)))
        return time.perf_counter() - began, model


def traced(work: Callable[[], object]) -> tuple[int, int]:
    """The bytes that its result holds, and the most held on the way."""
    gc.collect()
    tracemalloc.start()
    result = work()
    gc.collect()
    sizes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return sizes


def _peer_trains(path: Path, stored: Path) -> None:
    stored.write_text(markovify.Text(path.read_text("utf-8")).to_json())


def _peer_loads(stored: Path) -> markovify.Text:
    peer = markovify.Text.from_json(stored.read_text())
    peer.make_sentence()
    return peer


def _fresh(folder: Path, key: str = "") -> Settings:
    return Settings(data_dir=str(folder / secrets.token_hex(4)), database_key=key)


def _compare(path: Path, folder: Path, repeats: int) -> list[list[str]]:
    stored, rows = folder / "peer.json", []

    def row(work: str, ours: float, theirs: float, show: Callable[[float], str] = duration) -> None:
        rows.append([work, show(ours), show(theirs), times(theirs / ours)])

    peer_training = median(timed(lambda: _peer_trains(path, stored)) for _ in range(repeats))
    peer_loading = median(timed(lambda: _peer_loads(stored)) for _ in range(repeats))
    for label, key in (("", ""), (", encrypted", secrets.token_hex(32))):
        places = [_fresh(folder, key) for _ in range(repeats + 2)]
        training = median(asyncio.run(train(settings, path)) for settings in places)
        row(f"File to stored model{label}", training, peer_training)
        loading = median(asyncio.run(first_text(settings))[0] for settings in places)
        row(f"Stored model to first text{label}", loading, peer_loading)
    ours = traced(lambda: asyncio.run(first_text(places[0])))[0]
    theirs = traced(lambda: _peer_loads(stored))[0]
    row("Memory of a loaded model", ours, theirs, lambda size: f"{size / 2**20:,.1f} MB")

    model = asyncio.run(first_text(places[0]))[1]
    for order in (1, 2):
        peer = markovify.Text(path.read_text("utf-8"), state_size=order).compile(inplace=True)
        ours = median(_pace(partial(_bulk, model, order)) for _ in range(5))
        theirs = median(_pace(partial(_peer_bulk, peer)) for _ in range(5))
        row(f"Words a second, order {order}", ours, theirs, lambda pace: f"{1 / pace:,.0f}")
    return rows


def _bulk(model: Model, order: int) -> list[str]:
    return list(speaking.say(model, Request(words=30, order=order), count=BULK))


def _peer_bulk(peer: markovify.Text) -> list[str]:
    return [peer.make_sentence(test_output=False) for _ in range(BULK)]


def _pace(write: Callable[[], list[str]]) -> float:
    """Seconds a word."""
    began = time.perf_counter()
    texts = write()
    return (time.perf_counter() - began) / sum(len(text.split()) for text in texts)


def _scaling(folder: Path) -> None:
    figures = []
    for path in (all_books(folder, 0.1), all_books(folder)):

        def trained(path: Path = path) -> float:
            return asyncio.run(train(_fresh(folder), path))

        figures.append((median(trained() for _ in range(5)), traced(trained)[1]))
    (small_time, small_peak), (large_time, large_peak) = figures
    peaks = [f"{peak / 2**20:.0f} MB" for peak in (small_peak, large_peak)]
    table(
        "Ten times the input",
        ["Training", "A tenth of the books", "All the books", "Ratio"],
        [
            ["Time", duration(small_time), duration(large_time), times(large_time / small_time)],
            ["Peak memory", *peaks, times(large_peak / small_peak)],
        ],
    )


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        inputs = {
            "Sherlock Holmes": (book("sherlock-holmes-adventures"), 5),
            "Moby-Dick": (book("moby-dick"), 5),
            "Don Quixote": (book("don-quixote"), 5),
            "All the English books": (all_books(folder), 1),
        }
        for title, (path, repeats) in inputs.items():
            title += f" ({path.stat().st_size / 2**20:.1f} MB)"
            head = ["Work", "Lorem Bot", "markovify", "Better by"]
            table(title, head, _compare(path, folder, repeats))
        _scaling(folder)


if __name__ == "__main__":
    main()

"""The chain that a command's options name."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from bot.cli.terminal import note, progress
from bot.errors import LoremError
from bot.settings import MB, Settings
from bot.wording import left_out

if TYPE_CHECKING:
    from bot.chain import Chain
    from bot.markov.index.model import Model

STANDARD_INPUT = Path("-")


def chosen(settings: Settings, given: Namespace, *, report: bool = False) -> Chain:
    """With `report`, it says how files were read, and a channel may have no words."""
    from bot.chain import Chain

    if given.file:
        model = _of_files(settings, given, report)
        return Chain(model, " + ".join(map(name_of, given.file)))
    if given.encoding or given.column:
        raise LoremError("--encoding and --column go with --file.")
    if "/" in (given.corpus or ""):
        raise LoremError("--corpus takes a name from: lorem corpora. For a path, use --file.")
    with progress("Loading"):
        if not given.channel:
            return Chain.from_corpus(given.corpus)
        model = _of_channel(settings, given.channel)
    if not (model.words or report):
        raise LoremError(
            f"Channel {given.channel} has no text of its own. Check the id, or add some with: "
            f"lorem train FILE --channel {given.channel}"
        )
    return Chain(model, f"channel {given.channel}")


def name_of(path: Path) -> str:
    """A name that is valid Unicode, whatever bytes the file's own has."""
    name = "standard input" if path == STANDARD_INPUT else path.name
    return name.encode(errors="replace").decode()


def read(settings: Settings, path: Path) -> bytes:
    from bot import limits

    if path != STANDARD_INPUT:
        return limits.read_file(settings, path)
    data = sys.stdin.buffer.read(settings.max_file_mb * MB + 1)
    limits.check_file_size(settings, len(data))
    return data


def _of_files(settings: Settings, given: Namespace, report: bool) -> Model:
    from bot.services.files import File, model_of_files

    files = [
        File(name_of(path), read(settings, path), encoding=given.encoding, column=given.column)
        for path in given.file
    ]
    with progress("Reading"):
        model, summaries = model_of_files(settings, files)
    for file, summary in zip(files, summaries, strict=True) if report else ():
        name = f"{file.name} " * (len(files) > 1)
        note(f"Read {name}as {summary.format}, {summary.encoding}.{left_out(summary.skipped)}")
    return model


def _of_channel(settings: Settings, channel_id: int) -> Model:
    import asyncio

    from bot.markov.index.build import model_of
    from bot.records import Address
    from bot.services.core import open_core
    from bot.store import channels

    async def load() -> Model:
        async with open_core(settings) as core:
            channel = await channels.get(core.database.reader, Address(channel_id))
            return await core.models.of_channel(channel)

    # A question should not create a database.
    return asyncio.run(load()) if settings.database.exists() else model_of([])

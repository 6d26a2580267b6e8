"""`lorem train`."""

import asyncio
import sys
from argparse import Namespace
from functools import partial

from bot import limits
from bot.cli.model import note
from bot.records import Address
from bot.services.core import open_core
from bot.services.training import Training, Upload
from bot.settings import Settings
from bot.store import channels


def train(settings: Settings, given: Namespace) -> None:
    uploads = [
        Upload(
            path.name.encode(errors="replace").decode(),
            path.stat().st_size,
            partial(asyncio.to_thread, limits.read_file, settings, path),
            given.encoding,
            given.column,
        )
        for path in given.paths
    ]
    asyncio.run(_train(settings, given.channel, uploads, given.replace))


async def _train(settings: Settings, channel_id: int, uploads: list[Upload], replace: bool) -> None:
    address = Address(channel_id)
    async with open_core(settings) as core:
        try:
            reports = await Training(core).train(address, uploads, replace=replace, progress=_show)
        finally:
            _show(None)
        channel = await channels.get(core.database.reader, address)
    for report in reports:
        print(report.describe())
    if channel.voice_corpus or channel.voice_channel_id:
        note("That channel speaks with another voice for now. /channel voice changes it back.")


def _show(share: float | None) -> None:
    if sys.stderr.isatty():
        line = "" if share is None else f"{share:.0%} read"
        print(f"\r{line:<10}\r", end="", file=sys.stderr, flush=True)

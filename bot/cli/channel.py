"""`lorem train` and `lorem sources`, which change what a channel has learned."""

from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bot.cli.model import STANDARD_INPUT, name_of, read
from bot.cli.terminal import note, progress
from bot.errors import LoremError
from bot.settings import Settings
from bot.wording import count

if TYPE_CHECKING:
    from bot.records import Source


def train(settings: Settings, given: Namespace) -> None:
    import asyncio

    from bot.records import Address, Channel
    from bot.services.core import open_core
    from bot.services.training import Report, Training, Upload
    from bot.store import channels

    async def learn() -> tuple[list[Report], Channel]:
        address = Address(given.channel)
        async with open_core(settings) as core:
            reports = await Training(core).train(
                address, uploads, replace=given.replace, progress=show
            )
            return reports, await channels.get(core.database.reader, address)

    def upload(path: Path) -> Upload:
        size = 0 if path == STANDARD_INPUT else path.stat().st_size
        fetch = partial(asyncio.to_thread, read, settings, path)
        return Upload(name_of(path), size, fetch, given.encoding, given.column)

    uploads = [upload(path) for path in given.paths]
    with progress("Learning") as show:
        reports, channel = asyncio.run(learn())
    for report in reports:
        print(report.describe())
    if channel.voice_corpus or channel.voice_channel_id:
        note("That channel speaks with another voice for now. /channel voice changes it back.")


def sources(settings: Settings, given: Namespace) -> None:
    import asyncio

    from bot.services.operations.guards import check_exists

    check_exists(settings)
    with progress("Erasing" if given.remove else "Opening"):
        found = asyncio.run(_sources(settings, given.channel, given.remove))
    if not found:
        note(f"Channel {given.channel} has no sources. Is that the right id?")
    for source in found:
        # A name comes from whoever uploaded the file, and must not steer the terminal.
        name = "".join(each if each.isprintable() else "?" for each in source.name)
        label = name if source.kind == "file" else "Messages"
        line = f"#{source.id} {label}: {count(source.words, 'word')}"
        print(f"Erased {line}" if given.remove else line)


async def _sources(settings: Settings, channel_id: int, remove: list[int]) -> list[Source]:
    """The channel's sources, or those that were to be removed, once they are."""
    from bot.services import forgetting
    from bot.services.core import open_core
    from bot.store.sources import live, purge_some

    async with open_core(settings) as core:
        found = [
            each for each in await live(core.database.reader, channel_id) if each.kind != "index"
        ]
        if not remove:
            return found
        if unknown := set(remove) - {source.id for source in found}:
            raise LoremError(
                f"That channel has no source #{min(unknown)}, so nothing was erased. "
                f"To list them: lorem sources --channel {channel_id}"
            )
        await forgetting.remove_sources(core, channel_id, remove)
        # The text is wiped, but its rows remain. The bot may not be running to delete them.
        await core.database.repeat(purge_some)
        await core.database.scrub()
        return [source for source in found if source.id in remove]

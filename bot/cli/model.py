"""The model that a command's options name."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from bot import limits
from bot.errors import LoremError, UnknownStartError
from bot.markov.index.model import Model
from bot.markov.writing.starts import close_matches
from bot.records import Address
from bot.services.models import corpora
from bot.settings import Settings
from bot.wording import left_out


def note(text: str) -> None:
    print(text, file=sys.stderr)


def chosen(settings: Settings, arguments: Namespace, *, report: bool = False) -> Model:
    if arguments.file:
        return _of_file(settings, arguments, report)
    if arguments.encoding or arguments.column:
        raise LoremError("--encoding and --column go with --file.")
    if arguments.channel:
        import asyncio

        return asyncio.run(_of_channel(settings, arguments.channel))
    available = corpora.available(settings)
    if arguments.corpus is not None:
        if "/" in arguments.corpus:
            raise LoremError("--corpus takes a name from: lorem corpora. For a path, use --file.")
        return of_corpus(settings, corpora.named(available, arguments.corpus))
    return of_corpus(settings, corpora.default(settings, available))


def speaking(settings: Settings, arguments: Namespace) -> Model:
    """The same, for commands that need words to work with."""
    model = chosen(settings, arguments)
    if not model.words:
        raise LoremError(
            f"Channel {arguments.channel} has no text of its own. Check the id, or add some with: "
            f"lorem train FILE --channel {arguments.channel}"
        )
    return model


@contextmanager
def suggesting(model: Model, typed: str) -> Iterator[None]:
    """Adds close matches to the refusal of words that the model does not know."""
    try:
        yield
    except UnknownStartError as error:
        if matches := close_matches(model, typed, 4):
            raise UnknownStartError(f"{error} Close to it: {' | '.join(matches)}") from None
        raise


def of_corpus(settings: Settings, corpus: corpora.Corpus) -> Model:
    if not corpus.path.exists() and sys.stderr.isatty():
        note(f"Downloading {corpus.title}…")
    return corpora.load(settings, corpus)


def _of_file(settings: Settings, given: Namespace, report: bool) -> Model:
    from bot.services import files

    data = limits.read_file(settings, given.file)
    file = files.File(given.file.name, data, 1, given.encoding, given.column)
    model, summary = files.model_of_file(settings, file)
    if report:
        note(f"Read as {summary.format}, {summary.encoding}.{left_out(summary.skipped)}")
    return model


async def _of_channel(settings: Settings, channel_id: int) -> Model:
    from bot.markov.index.build import Builder
    from bot.services.core import open_core
    from bot.store import channels

    if not settings.database.exists():  # a question should not create one
        return Builder().finish()
    async with open_core(settings) as core:
        channel = await channels.get(core.database.reader, Address(channel_id))
        return await core.models.of_channel(channel)

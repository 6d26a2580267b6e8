"""Training a channel on files: all of it or none, while the old model goes on answering."""

import asyncio
import hashlib
import time
from collections import Counter
from collections.abc import AsyncGenerator, Awaitable, Callable, Collection, Iterator
from contextlib import aclosing, nullcontext, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from bot import limits
from bot.errors import LoremError, StorageError
from bot.limits import Allowance
from bot.markov.index.build import Builder
from bot.markov.index.model import Model
from bot.markov.index.vocabulary import FIRST_WORD, Vocabulary
from bot.records import Address, Source
from bot.services.core import Core
from bot.services.files import File, Piece, Summary, is_packed, read_files
from bot.services.models.building import BYTES_A_WORD, packed
from bot.services.scheduling.lanes import Lane, Most
from bot.services.scheduling.workers import SMALL
from bot.settings import MB, Settings
from bot.store import channels, messages, sources, usage
from bot.store.sqlite.connection import Sql
from bot.wording import count, left_out

NEEDS_KEY = (
    "That is a Discord export, and I store people's messages only in an encrypted database. "
    "Nothing was learned. Whoever runs the bot sets LOREM_DATABASE_KEY to the output of "
    "openssl rand -hex 32 and restarts it."
)


class Upload(NamedTuple):
    name: str
    size: int  # as stated, before anything is fetched
    fetch: Callable[[], Awaitable[bytes]]
    encoding: str | None = None
    column: str | None = None


@dataclass
class Report:
    """What became of one file."""

    name: str
    digest: str
    format: str = ""
    encoding: str = ""
    words: int = 0
    skipped: Counter[str] = field(default_factory=Counter)

    def describe(self) -> str:
        return (
            f"Learned {count(self.words, 'word')} from {self.name} "
            f"({self.format}, {self.encoding}).{left_out(self.skipped)}"
        )


class _Others(NamedTuple):
    """What counts towards a channel's limits, but is not in the stored model of its files."""

    imported_messages: int = 0
    vocabulary: Vocabulary | None = None  # of the whole channel


class Training:
    """Each server trains one thing at a time, and one server at a time trains something large."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._servers = Lane(running=Most(3, 1, 50), admitted=Most(3, 5, 50))
        self._large = Lane(running=Most(1, 1, 1))  # from the download on, to bound memory

    async def train(
        self,
        address: Address,
        uploads: list[Upload],
        *,
        replace: bool = False,
        confirmed: Collection[int] | None = None,
        progress: Callable[[float], None] = lambda share: None,
    ) -> list[Report]:
        """If the sources to replace were `confirmed`, no others are erased."""
        for upload in uploads:
            limits.check_file_size(self._core.settings, upload.size)
        with self._servers.admit():
            async with self._core.database.write(durable=False) as sql:
                await channels.add(sql, address)  # so that its deletion from now on is noticed
            async with self._servers.turn():
                stored = await usage.channel_words(self._core.database.reader, address.channel_id)
                size = sum(upload.size for upload in uploads) + BYTES_A_WORD * stored
                if any(is_packed(upload.name) for upload in uploads):
                    size += SMALL  # how much it holds is known only once it is read
                job = _Job(self._core, address, replace, confirmed, progress)
                async with self._large.turn() if size >= SMALL else nullcontext():
                    return await job.run(uploads, size)


@dataclass
class _Job:
    """One training. Nothing that it writes counts until `_publish` commits."""

    core: Core
    address: Address
    replace: bool
    confirmed: Collection[int] | None
    progress: Callable[[float], None]
    _reports: dict[int, Report] = field(default_factory=dict)  # by pending source
    _kept_files: list[int] = field(default_factory=list)  # whose text the new index has too
    _index_id: int | None = None

    async def run(self, uploads: list[Upload], size: int) -> list[Report]:
        try:
            kept = await self._kept(self.core.database.reader)
            self._kept_files = sources.indexed_files(kept)
            async with aclosing(await self._start(uploads, kept, size)) as results:
                async for result in results:
                    await self._store(result)
            await self._publish()
        except BaseException as error:
            with suppress(StorageError):  # then they are swept up as abandoned
                async with self.core.database.write() as sql:
                    await sources.discard(sql, [*self._reports, self._index_id or 0])
                if isinstance(error, LoremError):  # the next try may need the room
                    await self.core.database.repeat(sources.purge_some)
            raise
        await self._count_duplicates()
        with suppress(StorageError):  # what was published stands, and upkeep tries again
            await self.core.database.repeat(sources.purge_some)
            if self.replace:
                await self.core.database.scrub()
        return list(self._reports.values())

    async def _start(
        self, uploads: list[Upload], kept: list[Source], size: int
    ) -> AsyncGenerator[Piece | Summary | bytes]:
        """A function of its own, so that only the worker keeps the files and the old model."""
        files = [await self._begin(upload) for upload in uploads]
        channel = await channels.get(self.core.database.reader, self.address)
        base = await self.core.models.stored.load(channel.id, kept)
        words = await self._words_left(self.core.database.reader)
        others = _Others()
        if not all(source.has_blocks for source in kept):
            exports = [source.id for source in kept if source.kind == "file"]
            others = _Others(
                await messages.count(self.core.database.bulk, exports),
                (await self.core.models.of_channel(channel)).vocabulary,
            )
        is_archive = any(is_packed(file.name, file.data) for file in files)
        worker = self.core.workers.for_upload(size + SMALL * is_archive)
        return worker.stream(_read_and_index, self.core.settings, files, base, words, others)

    async def _begin(self, upload: Upload) -> File:
        data = await upload.fetch()
        limits.check_file_size(self.core.settings, len(data))
        digest = await asyncio.to_thread(hashlib.sha256, data)
        digest.update((upload.column or "").encode())
        report = Report(upload.name, digest.hexdigest())
        if any(other.digest == report.digest for other in self._reports.values()):
            raise LoremError(f"{upload.name} was given twice. Give each file once.")
        async with self.core.database.write(durable=False) as sql:
            _refuse_repeat(report, await self._kept(sql))
            source_id = await sources.begin(sql, self.address.channel_id, "file", upload.name)
        self._reports[source_id] = report
        return File(upload.name, data, source_id, upload.encoding, upload.column)

    async def _kept(self, sql: Sql) -> list[Source]:
        return [] if self.replace else await sources.live(sql, self.address.channel_id)

    async def _words_left(self, sql: Sql) -> Allowance:
        channel = await channels.get(sql, self.address)
        used = await usage.of(sql, channel, self.core.settings.max_database_mb * MB)
        return limits.for_files(self.core.settings, used, replacing=self.replace)

    async def _store(self, result: Piece | Summary | bytes) -> None:
        if isinstance(result, Summary):
            report = self._reports[result.source_id]
            report.format, report.encoding = result.format, result.encoding
            report.skipped += result.skipped
            if not report.words:
                raise LoremError(
                    f"Every message in {report.name} was erased, has been edited since, "
                    "or is by someone who opted out."
                )
            return
        async with self.core.database.write(durable=False) as sql:
            await usage.check_room(sql, self.core.settings.folder)
            if isinstance(result, Piece):
                await self._store_piece(sql, result)
            elif await self._index_stands(sql):
                name = sources.OF_LIVE_FILES if self._kept_files else ""
                channel_id = self.address.channel_id
                index_id = self._index_id or await sources.begin(sql, channel_id, "index", name)
                await sources.add_block(sql, index_id, result)
                self._index_id = index_id

    async def _index_stands(self, sql: Sql) -> bool:
        """False once a file in it is removed. The first request then builds another."""
        if self._index_id:
            return await sources.is_pending(sql, self._index_id)
        return set(self._kept_files) <= {each.id for each in await self._kept(sql)}

    async def _store_piece(self, sql: Sql, piece: Piece) -> None:
        report, channel_id = self._reports[piece.source_id], self.address.channel_id
        if piece.from_discord and not self.core.settings.database_key:
            raise LoremError(NEEDS_KEY)
        if piece.rows:
            # An export may be newer than any edit so far, so only later ones replace its text.
            now = time.time()
            offered = [messages.Row(*row, edited_at=now) for row in piece.rows]
            rows = await messages.admissible(sql, channel_id, offered)
            await sources.touch(sql, piece.source_id)
            await messages.append(sql, channel_id, piece.source_id, rows)
            report.words += sum(row.words for row in rows)
            report.skipped["erased, edited or opted-out messages"] += len(offered) - len(rows)
        else:
            await sources.add_block(sql, piece.source_id, piece.block, piece.words)
            report.words += piece.words
        self.progress(piece.progress)

    async def _publish(self) -> None:
        channel_id = self.address.channel_id
        async with self.core.database.write() as sql:
            # The command line, or the channel's messages, may have added to it meanwhile.
            left = await self._words_left(sql)
            if sum(report.words for report in self._reports.values()) > left.amount:
                raise limits.refusal(self.core.settings, left.limit)
            if not await channels.find(sql, channel_id):
                raise LoremError("The channel was deleted meanwhile, so nothing was learned.")
            if self.replace:
                await self._withdraw_all(sql)
            for source_id, report in self._reports.items():
                _refuse_repeat(report, await sources.live(sql, channel_id))
                await sources.publish(sql, source_id, report.digest)
                await channels.gained_file(sql, channel_id, report.words)
            if self._index_id and await self._index_stands(sql):
                files = [*self._kept_files, *self._reports]
                await self.core.models.stored.publish(sql, channel_id, self._index_id, files)

    async def _withdraw_all(self, sql: Sql) -> None:
        live = await sources.live(sql, self.address.channel_id)
        doomed = {source.id for source in live if source.kind != "index"}
        if self.confirmed is not None and not doomed.issubset(self.confirmed):
            raise LoremError(
                "This channel has learned something new meanwhile, so nothing was replaced. "
                "Run /train again."
            )
        await sources.withdraw(sql, self.address.channel_id, live)

    async def _count_duplicates(self) -> None:
        for source_id, report in self._reports.items():
            known, words = await messages.duplicates(self.core.database.bulk, source_id)
            report.skipped["messages known already"] += known
            report.words -= words


def _refuse_repeat(report: Report, known: list[Source]) -> None:
    for source in known:
        if source.digest == report.digest:
            raise LoremError(
                f"This channel has already learned that file, as source #{source.id}. "
                "To read it differently, remove that source first or use replace."
            )


def _read_and_index(
    settings: Settings, files: list[File], base: Model | None, words: Allowance, others: _Others
) -> Iterator[Piece | Summary | bytes]:
    """The files piece by piece, then the packed model of `base` and them.

    Text that members can erase must stay out of a stored model, so such files yield no model.
    """
    builder = Builder(base, longest=settings.max_word_length)
    del base  # the builder lets go of it as soon as it can
    erasable = False
    for item in read_files(settings, files, builder, words, others.imported_messages):
        erasable |= isinstance(item, Piece) and bool(item.rows)
        yield item
    del files  # sorting needs their memory
    most = settings.max_distinct_words
    if (known := others.vocabulary) and builder.distinct_words + len(known) > most:
        both, _, _ = builder.finish().vocabulary.union(known)
        if len(both) - FIRST_WORD > most:
            raise limits.refusal(settings, "max_distinct_words")
    if not erasable:
        yield from packed(builder.finish())

"""Reading files into a model, within the limits. It needs no database and no event loop."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from bot import limits
from bot.errors import LoremError
from bot.limits import Allowance
from bot.markov.index.build import Builder
from bot.markov.index.model import Model
from bot.markov.text.words import PASSAGE_END, split
from bot.readers import Batch, is_packed, read
from bot.settings import Settings

__all__ = ["File", "Piece", "Summary", "is_packed", "model_of_files", "read_files"]


class File(NamedTuple):
    name: str
    data: bytes
    source_id: int = 1
    encoding: str | None = None
    column: str | None = None


class Piece(NamedTuple):
    """Part of a file: one block, or rows if its passages carry Discord's ids."""

    source_id: int
    progress: float
    words: int
    block: bytes
    rows: list[tuple[bytes, int | None, int | None, int]]
    from_discord: bool  # also when the export has no ids


class Summary(NamedTuple):
    source_id: int
    format: str
    encoding: str
    skipped: Counter[str]


def read_files(
    settings: Settings, files: list[File], builder: Builder, words: Allowance, imported: int = 0
) -> Iterator[Piece | Summary]:
    """Feed files to a builder, and stop as soon as they pass a limit.

    So many `imported` messages are in the channel's files already, but not in the builder.
    """
    longest = settings.max_word_length
    most_words = builder.words + words.amount
    for file in files:
        reading = read(
            file.data,
            file.name,
            encoding=file.encoding,
            column=file.column,
            max_depth=settings.max_json_depth,
            max_unpacked_mb=settings.max_file_mb,
        )
        words_before, skipped_before = builder.words, builder.skipped
        for batch in reading:
            block, so_far = batch.text.encode(), builder.words
            builder.add(block, -file.source_id)
            left = words._replace(amount=most_words - builder.words)
            passages, distinct = imported + builder.passages, builder.distinct_words
            limits.check_model(settings, passages, left, distinct, builder.vocabulary_bytes)
            rows = _rows(batch, longest)
            added = builder.words - so_far
            block = b"" if rows else block
            yield Piece(file.source_id, reading.progress, added, block, rows, reading.from_discord)
        overlong = Counter({f"words over {longest} characters": builder.skipped - skipped_before})
        if builder.words == words_before:
            raise limits.refusal(settings, "max_word_length")
        yield Summary(file.source_id, reading.format, reading.encoding, reading.skipped + overlong)


def _rows(batch: Batch, longest: int) -> list[tuple[bytes, int | None, int | None, int]]:
    if batch.message_ids is None or batch.author_ids is None:
        return []
    passages = batch.text.split(PASSAGE_END)[:-1]
    return [
        ((text + PASSAGE_END).encode(), message_id, author_id, words)
        for text, message_id, author_id in zip(
            passages, batch.message_ids, batch.author_ids, strict=True
        )
        if (words := len(split(text, longest=longest)))
    ]


def model_of_files(
    settings: Settings, files: list[File], *, anonymous: bool = False
) -> tuple[Model, list[Summary]]:
    """A model that is stored nowhere. If `anonymous`, text that members may erase is refused."""
    builder = Builder(longest=settings.max_word_length)
    words = Allowance(settings.max_channel_words, "max_channel_words")
    files = [file._replace(source_id=number) for number, file in enumerate(files, 1)]
    summaries = []
    for item in read_files(settings, files, builder, words):
        if isinstance(item, Summary):
            summaries.append(item)
        elif anonymous and item.rows:
            raise LoremError(
                f"{files[item.source_id - 1].name} is a Discord export, and nobody could be "
                "forgotten from a corpus. Train a channel on it instead."
            )
    return builder.finish(), summaries

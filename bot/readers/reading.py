"""Reads one upload: a file, or the files of an archive one after another."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from bot.readers.batches import Batch, Contents, joined
from bot.readers.detect import Upload, discord_export, recognise
from bot.readers.encoding import known_encoding, without_damage
from bot.readers.kinds import is_archive
from bot.readers.text_file import NoTextError, TextFile, printable

if TYPE_CHECKING:
    from bot.readers.archives import Member

_NAMES_SHOWN = 3


class Reading:
    """A recognised file. Iterate it once for its text; `skipped` is complete after that."""

    def __init__(self, upload: Upload, data: bytes) -> None:
        self._upload = upload
        self.skipped = upload.skipped
        self.progress = 0.0
        if upload.is_archive:
            contents = self._open_archive(list(upload.unpacker.members(upload.name, data)))
        else:
            with closing(upload):
                file, contents = recognise(upload, upload.name, data)
            self.encoding = file.encoding
            contents = contents._replace(batches=self._watched(file, contents, 0, 1))
        self.format, self._batches, self.from_discord, _ = contents

    def __iter__(self) -> Iterator[Batch]:
        has_text = False
        for batch in self._batches:
            has_text = True
            yield batch
        if not has_text:
            left_out = ", ".join(f"{kind}: {count:,}" for kind, count in self.skipped.items())
            raise NoTextError(
                f"{self._upload.name} has no text to learn"
                + (f" (left out were {left_out})" if left_out else "")
                + ". Use a file with something that people wrote."
            )
        self.progress = 1.0

    def _watched(
        self, file: TextFile, contents: Contents, before: float, share: float
    ) -> Iterator[Batch]:
        """A file's batches, without their damaged words. Keeps `progress` and `skipped`."""
        for batch in contents.batches:
            self.progress = before + share * file.bytes_read / (len(file.data) or 1)
            yield batch._replace(text=without_damage(batch.text, file.skipped))
        self.skipped += file.skipped

    def _open_archive(self, members: list[Member]) -> Contents:
        self.encoding = self._upload.encoding or "utf-8"
        # A source is stored with ids or without, so this has to be known before the first batch.
        from_discord = has_ids = False
        for member in members:
            if not has_ids and (contents := discord_export(self._upload, *member)):
                from_discord, has_ids = True, contents.has_ids
        format = self._upload.unpacker.download or "archive"
        return Contents(format, joined(self._members(members), has_ids), from_discord, has_ids)

    def _members(self, members: list[Member]) -> Iterator[Batch]:
        total, done = sum(len(member.data) for member in members) or 1, 0
        formats: Counter[str] = Counter()
        encodings: Counter[str] = Counter()
        refused: dict[str, NoTextError] = {}
        members.reverse()
        with closing(self._upload):
            while members:
                name, data = members.pop()  # frees each file once it is read
                try:
                    file, contents = recognise(self._upload, name, data)
                except NoTextError as error:
                    refused[name] = error.with_traceback(None)
                    continue
                formats[contents.format.partition(",")[0]] += 1
                encodings[file.encoding] += 1
                yield from self._watched(file, contents, done / total, len(data) / total)
                done += len(data)
        if refused and not formats:
            raise next(iter(refused.values()))
        if refused:
            self.skipped[f"files without readable text ({_some(refused)})"] = len(refused)
        if not self._upload.unpacker.download:
            self.format = f"archive of {_some(formats)}"
        self.encoding = _some(encodings.keys() - {"ascii"}) or "ascii"


def read(
    data: bytes,
    name: str,
    *,
    encoding: str | None = None,
    column: str | None = None,
    max_depth: int = 64,
    max_unpacked_mb: int = 100,
) -> Reading:
    """Recognises the file. A fault further in is a LoremError once iteration reaches it."""
    encoding = known_encoding(encoding) if encoding else None
    name = printable(name) or "The file"
    upload = Upload(name, is_archive(name, data), encoding, column, max_depth, max_unpacked_mb)
    return Reading(upload, data)


def _some(names: Iterable[str]) -> str:
    names = sorted(names)
    return ", ".join(names[:_NAMES_SHOWN]) + " and others" * (len(names) > _NAMES_SHOWN)

"""Unpacks zip, gzip and tar in memory, within limits, and picks out the files worth reading."""

import gzip
import io
import re
import struct
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from bot.errors import LoremError
from bot.readers.kinds import GZIP, is_archive, is_never_text
from bot.readers.text_file import printable

MOST_MEMBERS = 50_000
MOST_LEVELS = 3

_OPENING = 8_000  # bytes


class _Download(NamedTuple):
    """An archive from a service, which also holds such things as contacts and payments."""

    format: str
    messages: str  # the paths to read
    sure_sign: str | None = None  # a path that only this download has
    # A path that any folder might have, and what a file there opens with in this download.
    weak_sign: tuple[str, str] | None = None


_DISCORD_MESSAGES = (
    r"c\d+/messages\.(json|csv)|\d{15,}/messages\.(json|csv)|messages/\d+/messages\.csv"
)
_META_MESSAGES = r"[^/]+/message_\d+\.(json|html)"
_TWEETS = r"tweets?(-part\d+)?\.js"
_SLACK_DAY = r"[^/]+/\d{4}-\d\d-\d\d\.json"
_WHATSAPP_CHAT = r"_chat\.txt|[^/]*whatsapp[^/]*\.txt"
# Looser than the reader's pattern, so that an odd or empty chat still hides its attachments.
_WHATSAPP_MARK = r"(?m)^.{0,40}\d([:.]| h )\d\d.{0,20}(\]|\s[-–]|:)\s|\A\Z"
_DOWNLOADS = [
    _Download(
        "Discord data package", _DISCORD_MESSAGES, rf"{_DISCORD_MESSAGES}|account/user\.json"
    ),
    _Download(
        "Twitter archive",
        rf"{_TWEETS}|tweets\.csv",
        r"data/(account|manifest)\.js|data/js/user_details\.js",
        (_TWEETS, r"window\.YTD\."),
    ),
    _Download(
        "Slack export",
        _SLACK_DAY,
        r"integration_logs\.json",
        (rf"(channels|users)\.json|{_SLACK_DAY}", r'"is_general"|"team_id": ?"T|"ts": ?"\d+\.\d+"'),
    ),
    _Download(
        "Facebook or Instagram download",
        _META_MESSAGES,
        rf"{_META_MESSAGES}|(personal_information|your_(facebook|instagram)_activity)/.*",
    ),
    _Download(
        "Mastodon archive",
        r"outbox\.json",
        weak_sign=(r"(actor|outbox)\.json", "activitystreams|orderedItems"),
    ),
    _Download(
        "Reddit data", r"(comments|posts)\.csv", r"(ip_logs|comment_headers|post_votes)\.csv"
    ),
    _Download(
        "Telegram export",
        r"result\.json|messages\d*\.html",
        r"export_results\.html|(chat|data)export_[^/]*/(result\.json|messages\.html)",
    ),
    _Download("WhatsApp chat", _WHATSAPP_CHAT, r"_chat\.txt", (_WHATSAPP_CHAT, _WHATSAPP_MARK)),
]
_HIDDEN = re.compile(r"(?:^|/)(?:\.[^/.]|__MACOSX/)|^.{1000}")  # no real path is that long


class Member(NamedTuple):
    name: str
    data: bytes


class _Entry(NamedTuple):
    path: str
    size: int  # what unpacking it adds, as the archive states
    read: Callable[[], bytes]
    opening: Callable[[], bytes]


class Unpacker:
    """Unpacks one upload. Its limits count over all the archives and documents inside."""

    def __init__(self, name: str, max_mb: int, skipped: Counter[str]) -> None:
        self.download: str | None = None  # the format, if the upload itself is a known download
        self._name, self._max_mb, self._skipped = name, max_mb, skipped
        self._bytes_left = max_mb * 2**20
        self._members_left = MOST_MEMBERS

    def members(self, name: str, data: bytes, level: int = 1) -> Iterator[Member]:
        """The files to read, in the order of their paths, with inner archives opened too."""
        if not is_archive(name, data):
            yield Member(name, data)
        elif level > MOST_LEVELS:
            raise LoremError(
                f"{self._name} has archives nested more than {MOST_LEVELS} deep, which is the "
                "limit. Unpack it and use the files inside."
            )
        elif data.startswith(GZIP):
            with self._refusing_damage(name):
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(self._bytes_left + 1)
            self.spend(len(data))
            yield from self.members(re.sub(r"(?i)\.t?gz$", "", name), data, level + 1)
        else:
            yield from self._members_of_folder(name, data, level)

    def parts(self, name: str, data: bytes) -> dict[str, Callable[[], bytes]]:
        """The parts of a document that is a zip file, each unpacked when it is called for."""

        def read(entry: _Entry) -> bytes:
            self.spend(entry.size)
            return entry.read()

        return {entry.path: partial(read, entry) for entry in self._entries(name, data)}

    def spend(self, size: int) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise LoremError(
                f"{self._name} unpacks to more than the limit of {self._max_mb:,} MB. "
                "Whoever runs the bot can raise LOREM_MAX_FILE_MB."
            )

    def _members_of_folder(self, name: str, data: bytes, level: int) -> Iterator[Member]:
        entries = sorted(self._entries(name, data), key=lambda entry: entry.path)
        entries = [entry for entry in entries if not _HIDDEN.search(entry.path)]
        if download := next((each for each in _DOWNLOADS if _has_sign(each, entries)), None):
            self.download = download.format if level == 1 else self.download
            is_messages = _finder(download.messages)
            wanted = [entry for entry in entries if is_messages(entry.path)]
            self._skipped += Counter({"files that are not messages": len(entries) - len(wanted)})
        else:
            wanted = [entry for entry in entries if not is_never_text(entry.path)]
            self._skipped += Counter({"files that are not text": len(entries) - len(wanted)})
        self.spend(sum(entry.size for entry in wanted))
        for entry in wanted:
            yield from self.members(printable(entry.path), entry.read(), level + 1)

    def _entries(self, name: str, data: bytes) -> list[_Entry]:
        with self._refusing_damage(name):
            if not data.startswith(b"PK"):
                return list(self._tar_entries(data))
            # Counted first, since listing millions of members would itself take a gigabyte.
            self._count(data.count(b"PK\1\2"))
            archive = zipfile.ZipFile(io.BytesIO(data))
            return [
                _Entry(
                    info.filename.replace("\\", "/"),
                    max(info.file_size, info.compress_size),
                    partial(self._unzipped, name, archive, info, info.file_size + 1),
                    partial(self._unzipped, name, archive, info, _OPENING),
                )
                for info in archive.infolist()
                if not info.filename.endswith(("/", "\\"))
            ]

    def _tar_entries(self, data: bytes) -> Iterator[_Entry]:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
            for info in archive:
                self._count(1)
                if info.isfile() and not info.issparse():
                    content = memoryview(data)[info.offset_data :][: info.size]
                    yield _Entry(info.name, 0, content.tobytes, content[:_OPENING].tobytes)

    def _unzipped(
        self, name: str, archive: zipfile.ZipFile, info: zipfile.ZipInfo, most: int
    ) -> bytes:
        if info.flag_bits & 1:
            raise LoremError(f"{name} is encrypted. Save it again without a password.")
        # Python unpacks the other methods without regard to the size that was stated.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise LoremError(f"{name} uses an unusual compression. Make it an ordinary zip file.")
        with self._refusing_damage(name), archive.open(info) as member:
            return member.read(most)

    def _count(self, members: int) -> None:
        self._members_left -= members
        if self._members_left < 0:
            raise LoremError(
                f"{self._name} holds more than the limit of {MOST_MEMBERS:,} files. "
                "Split it, or leave out the files that are not text."
            )

    @contextmanager
    def _refusing_damage(self, name: str) -> Iterator[None]:
        try:
            yield
        except _DAMAGE:
            raise LoremError(
                f"{name} is damaged or cut short, and cannot be unpacked. Download it again."
            ) from None


_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, struct.error),
    *(EOFError, OSError, ValueError, OverflowError, NotImplementedError, RecursionError),
)


def _has_sign(download: _Download, entries: list[_Entry]) -> bool:
    def at(path: str) -> list[_Entry]:
        finds = _finder(path)
        return [entry for entry in entries if finds(entry.path)]

    if download.sure_sign and at(download.sure_sign):
        return True
    if not download.weak_sign:
        return False
    path, mark = download.weak_sign
    return any(re.search(mark, _opening_text(entry)) for entry in at(path))


def _opening_text(entry: _Entry) -> str:
    """Services write UTF-8. Without its zeros, a copy in UTF-16 shows the same marks."""
    return entry.opening().decode(errors="ignore").replace("\0", "")


def _finder(path: str) -> Callable[[str], re.Match[str] | None]:
    """Finds the path in any folder, since people often pack a download again."""
    return re.compile(f"(?:^|/)(?:{path})$", re.IGNORECASE).search

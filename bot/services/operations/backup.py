"""Backups, as files or as streams. A stream is how one leaves and enters a container."""

import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from bot.errors import LoremError
from bot.services.operations import health
from bot.settings import Settings
from bot.store import backups
from bot.store.backups import Restored
from bot.store.sqlite import locks, replacing


def to_file(settings: Settings, target: Path) -> None:
    """The file is drafted on its own disk, so this works when the bot's disk is full."""
    if target.is_dir():
        raise LoremError(f"{target} is a folder. Name a file, such as {target / 'lorem.backup'}.")
    if target.exists():
        raise LoremError(f"{target} exists, and a backup never overwrites. Choose another name.")
    try:
        scratch = TemporaryDirectory(prefix=f"{target.name}.partial-", dir=target.parent)
    except OSError as error:
        raise LoremError(
            f"Can't write in {target.parent}: {error.strerror}. Choose another folder, "
            "or give - as PATH to write to standard output."
        ) from error
    with scratch as folder:
        replacing.publish(_snapshot(settings, Path(folder)), target)


def to_stream(settings: Settings, stream: BinaryIO) -> None:
    with (
        replacing.beside(settings.database) as folder,
        _snapshot(settings, folder).open("rb") as file,
    ):
        try:
            shutil.copyfileobj(file, stream)
            stream.flush()
        except OSError as error:
            raise LoremError(f"The backup was cut short: {error.strerror}. Delete it.") from error


def _snapshot(settings: Settings, folder: Path) -> Path:
    backups.snapshot(settings.database.resolve(), settings.database_key, folder / "backup")
    return folder / "backup"


def restore(settings: Settings, source: Path | BinaryIO) -> Restored:
    """All the work is done on a copy, so the backup itself is only read."""
    path, key = settings.database.resolve(), settings.database_key
    with (
        health.alone(settings, "The bot is running. Stop it, restore, and start it again."),
        locks.exclusive(path, 1, "Another lorem command is using the database. Wait for its end."),
        replacing.beside(path) as folder,
    ):
        draft = folder / "backup"
        draft.touch(mode=0o600)
        if isinstance(source, Path):
            with source.open("rb") as file:
                _receive(file, draft)
            with suppress(FileNotFoundError):  # a database that was copied by hand may have a log
                shutil.copyfile(f"{source}-wal", f"{draft}-wal")
        else:
            _receive(source, draft)
        backups.check(draft, key, str(source) if isinstance(source, Path) else "the backup")
        return backups.install(draft, key, path)


def _receive(stream: BinaryIO, draft: Path) -> None:
    with draft.open("wb") as file:
        shutil.copyfileobj(stream, file)

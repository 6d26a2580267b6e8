"""Backups, as files or as streams. A stream is how one leaves and enters a container."""

import shutil
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from bot.errors import LoremError
from bot.services.operations import guards
from bot.settings import Settings
from bot.store import backups
from bot.store.backups import Restored
from bot.store.sqlite import file, replacing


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
        _snapshot(settings, folder).open("rb") as backup,
    ):
        try:
            shutil.copyfileobj(backup, stream)
            stream.flush()
        except OSError as error:
            raise LoremError(f"The backup was cut short: {error.strerror}. Delete it.") from error


def _snapshot(settings: Settings, folder: Path) -> Path:
    path, key, draft = settings.database.resolve(), settings.database_key, folder / "backup"
    with file.hold(path):
        opener = file.examine(path, key, old_keys=settings.old_keys).key
        backups.snapshot(path, opener or key, draft)
    file.leave_old_key(draft, key, settings.old_keys)
    return draft


def restore(settings: Settings, source: Path | BinaryIO) -> Restored:
    """All the work is done on a copy, so the backup itself is only read."""
    path, key = settings.database.resolve(), settings.database_key
    with guards.alone_with_database(settings), ExitStack() as stack:
        file.leave_old_key(path, key, settings.old_keys)  # so that its opt-outs can be read
        folder = stack.enter_context(replacing.beside(path))
        draft = folder / "backup"
        draft.touch(mode=0o600)
        if isinstance(source, Path):
            with source.open("rb") as stream:
                _receive(stream, draft)
            with suppress(FileNotFoundError):  # a database that was copied by hand may have a log
                shutil.copyfile(f"{source}-wal", f"{draft}-wal")
        else:
            _receive(source, draft)
        file.leave_old_key(draft, key, settings.old_keys)
        backups.check(draft, key, str(source) if isinstance(source, Path) else "the backup")
        return backups.install(draft, key, path)


def _receive(stream: BinaryIO, draft: Path) -> None:
    with draft.open("wb") as copy:
        shutil.copyfileobj(stream, copy)

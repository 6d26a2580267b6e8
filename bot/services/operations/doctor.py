"""Checks of an installation. None of them changes anything, and none stops the others."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from bot import limits
from bot.errors import LoremError
from bot.pictures.fonts import missing_fonts
from bot.services import files
from bot.services.models import corpora
from bot.settings import MB, Settings
from bot.store import backups, sources
from bot.store.sqlite import file
from bot.store.sqlite.migrate import FORMAT

LEAST_FREE = 50 * MB
TRAINING_ROOM = 5  # training needs this many times a file's size, for text, index and log
LARGEST_TRIAL = 5 * MB  # reading a larger corpus could take the running bot's memory

type Verdict = Literal["ok", "note", "wrong"]  # with a note, the bot still works


class Finding(NamedTuple):
    verdict: Verdict
    subject: str
    text: str


def findings(settings: Settings) -> Iterator[Finding]:
    checks = {
        "Key": _key,
        "Data folder": _folder,
        "Free disk": _disk,
        "Corpora": _corpora,
        "Fonts": _fonts,
        "Database": _database,
    }
    for subject, check in checks.items():
        try:
            for verdict, text in check(settings):
                yield Finding(verdict, subject, text)
        except (LoremError, OSError) as error:
            yield Finding("wrong", subject, _cause(error))


def _cause(error: LoremError | OSError) -> str:
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}. Check the path, its owner and permissions."
    return str(error)


def _key(settings: Settings) -> Iterator[tuple[Verdict, str]]:
    if settings.database_key:
        yield "ok", "LOREM_DATABASE_KEY is set. Keep a copy: nothing can be read without it."
    else:
        cure = "Make one with: lorem setup"
        yield "note", f"LOREM_DATABASE_KEY is not set, so /learn is off. {cure}"


def _nearest(folder: Path) -> Path:
    """The folder, or else the one that it would be made in."""
    return next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))


def _folder(settings: Settings) -> Iterator[tuple[Verdict, str]]:
    folder, nearest = settings.folder, _nearest(settings.folder)
    if not nearest.is_dir():
        raise LoremError(f"{nearest} is not a folder. Change LOREM_DATA_DIR.")
    for path in (nearest, *folder.glob(f"{settings.database.name}*"), *folder.glob("*.lock")):
        if not os.access(path, os.R_OK | os.W_OK) and path.exists():
            raise LoremError(
                f"This user can't write to {path}. Give it to the user that runs the bot, "
                "or change LOREM_DATA_DIR."
            )
    yield "ok", f"{folder} {'is writable' if folder == nearest else 'will be made'}."


def _disk(settings: Settings) -> Iterator[tuple[Verdict, str]]:
    free = shutil.disk_usage(_nearest(settings.folder)).free
    size = settings.database.stat().st_size if settings.database.exists() else 0
    wanted = max(TRAINING_ROOM * settings.max_file_mb * MB, 2 * size)
    text, cure = f"{free // MB:,} MB are free", "Free some space, or move LOREM_DATA_DIR."
    if free < LEAST_FREE:
        yield "wrong", f"Only {text}. {cure}"
    elif free < wanted:
        yield "note", f"{text}. A large file or a restore may need {wanted // MB:,} MB. {cure}"
    else:
        yield "ok", f"{text}."


def _corpora(settings: Settings) -> Iterator[tuple[Verdict, str]]:
    available = corpora.available(settings)
    own = [corpus.path for corpus in available.values() if corpus.origin == "operator"]
    for path in own:
        try:
            data = limits.read_file(settings, path)
            if len(data) <= LARGEST_TRIAL:
                files.model_of_files(settings, [files.File(path.name, data)], anonymous=True)
        except (LoremError, OSError) as error:
            yield "wrong", f"Mend or remove {path}. {_cause(error)}"
    default = corpora.default(settings, available)
    yield "ok", f"The default is {default.name}. Your own: {len(own)}."


def _fonts(settings: Settings) -> Iterator[tuple[Verdict, str]]:
    if missing := missing_fonts():
        yield (
            "note",
            f"Pictures lack what they need for {'; '.join(missing.values())}. "
            f"On Debian or Ubuntu: apt install {' '.join(missing)}",
        )
    else:
        yield "ok", "Pictures have the Noto fonts."


def _database(settings: Settings) -> Iterator[tuple[Verdict, str]]:
    path, key = settings.database.resolve(), settings.database_key
    for old in backups.kept(path):
        yield "note", f"A restore kept {old}, which no erasure reaches. Delete it once all is well."
    if not path.exists():
        yield "ok", f"None yet at {path}. The first start makes it."
        return
    state = file.examine(path, key, old_keys=settings.old_keys)
    if not file.is_whole(path, state.key):
        raise LoremError(f"{path} is damaged. Stop the bot, and run: lorem restore BACKUP")
    kind = "encrypted" if state.encrypted else "not encrypted"
    yield "ok", f"{path} is whole ({path.stat().st_size / MB:,.1f} MB, {kind})."
    if key != state.key:
        yield "note", "The key is new. Restart the bot to encrypt the database."
    if state.format and not state.encrypted:
        for channel_id, source_id, _ in sources.unencrypted_exports(path):
            cure = "Restart the bot" if key else "Run lorem setup and restart the bot"
            yield (
                "wrong",
                f"A Discord export is stored unencrypted, with its authors' ids. {cure}, or erase "
                f"it: lorem sources --channel {channel_id} --remove {source_id}",
            )
    if state.format < FORMAT:
        yield "note", "It is of an older format. Restart the bot to upgrade it."

"""Making and changing the database's key, and writing secrets to `.env`.

A change of key is written to `.env` first, with the old key beside the new. So whenever it is cut
short, `.env` has the key that opens the database, and the next start finishes the change.
"""

import io
import os
import secrets
from contextlib import suppress
from pathlib import Path

from dotenv.parser import parse_stream

from bot.errors import LoremError
from bot.services.operations.guards import alone_with_database, check_exists
from bot.settings import ENV_FILE, Settings, variable
from bot.store.sqlite import file, replacing


def check_first_key(settings: Settings) -> None:
    """Refuse to make a key for a database that already has one."""
    if file.is_encrypted(settings.database):
        raise LoremError(
            f"{settings.database} is encrypted, and a new key would not open it. Put its key in "
            ".env as LOREM_DATABASE_KEY, or move the file away to start afresh."
        )


def fill_in(token: str) -> list[str]:
    """Save the token and a new key, unless they are set by now. Returns what was saved, by name."""
    settings = Settings.load()
    missing = {} if settings.token else {"token": token}
    if not settings.database_key:
        check_first_key(settings)
        missing["database_key"] = secrets.token_hex(32)
    if missing:
        _save(**missing)
    return [variable(name) for name in missing]


def rekey(settings: Settings) -> None:
    """Give the database a new key, or finish the change if one was begun."""
    path = settings.database.resolve()
    check_exists(settings)
    with alone_with_database(settings):
        settings = Settings.load()  # another change of key may have ended just now
        key = settings.database_key
        opener = file.examine(path, key, old_keys=settings.old_keys).key
        if not file.is_whole(path, opener):
            raise LoremError(f"{path} is damaged, so its key was not changed. Restore a backup.")
        if opener == key:
            key = save_new_key(settings)
        file.encrypt(path, opener, key)


def save_new_key(settings: Settings) -> str:
    names = variable("database_key"), variable("old_database_keys")
    if any(os.environ.get(name) for name in names):
        raise LoremError(
            "The key comes from the environment, which I can't change. Under Compose, run: "
            "docker compose run --rm setup lorem rekey --at-next-start. Elsewhere, move the key "
            "to LOREM_OLD_DATABASE_KEYS, set a new LOREM_DATABASE_KEY, and run this again."
        )
    if not settings.database_key:
        raise LoremError("There is no key in .env to change. Make one with: lorem setup")
    key = secrets.token_hex(32)
    _save(database_key=key, old_database_keys=",".join([settings.database_key, *settings.old_keys]))
    return key


def _save(**settings: str) -> None:
    """Set these in `.env`, all or none, and make it private. Its other lines stay as they are."""
    path = ENV_FILE.resolve()
    text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
    lines = {variable(name): f"{variable(name)}={value}\n" for name, value in settings.items()}
    parts, missing = [], dict(lines)
    for binding in parse_stream(io.StringIO(text)):
        part = binding.original.string
        if binding.key in lines:
            missing.pop(binding.key, None)
            part = part[: part.index(binding.key)].rstrip("'") + lines[binding.key]
        parts.append(part)
    if parts and not parts[-1].endswith("\n"):
        parts.append("\n")
    _replace(path, "".join([*parts, *missing.values()]).encode())


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f"{path.name}.partial")
    owner = (path if path.exists() else path.parent).stat()
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600, exist_ok=False)
    try:
        draft.write_bytes(content)
        # Compose runs this as root, and the file must belong to the user on the host.
        with suppress(PermissionError, AttributeError):
            os.chown(draft, owner.st_uid, owner.st_gid)
        replacing.sync(draft)
        draft.replace(path)
        replacing.sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)

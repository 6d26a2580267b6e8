"""The operator's settings, read once from the environment and `.env`, then handed down."""

import os
import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from bot.errors import LoremError

MB = 2**20
ENV_FILE = Path(".env")
_KEY = "[0-9a-fA-F]{64}"


def _setting(default: object, meaning: str, *, secret: bool = False) -> Any:
    return field(default=default, metadata={"meaning": meaning}, repr=not secret)


def variable(name: str) -> str:
    """The environment variable behind a field of `Settings`."""
    return "DISCORD_TOKEN" if name == "token" else f"LOREM_{name.upper()}"


@dataclass(frozen=True)
class Settings:
    token: str = _setting("", "The bot's token. The only setting needed to start.", secret=True)
    database_key: str = _setting(
        "",
        "64 hex digits that encrypt the database. Messages are learned only when it is set.",
        secret=True,
    )
    old_database_keys: str = _setting(
        "", "Earlier keys, with commas between them. They open older backups.", secret=True
    )
    data_dir: str = _setting(
        "", "Where the database and downloaded corpora live. Empty: your user's data folder."
    )
    corpora_dir: str = _setting("", "A folder whose files are corpora that every channel can use.")
    default_corpus: str = _setting("knight", "The corpus that untrained channels speak from.")
    contact: str = _setting("", "How members reach you, shown by `/privacy show`.")
    api_url: str = _setting("", "Discord's REST base, ending in `/api/v10`, for a proxy or tests.")
    gateway_url: str = _setting("", "Discord's gateway, for a proxy or tests.")
    catalog_url: str = _setting("", "A mirror that replaces the host of the catalog's books.")
    max_file_mb: int = _setting(100, "The largest file that is read.")
    max_channel_words: int = _setting(12_000_000, "Words stored for one channel, and in a model.")
    max_distinct_words: int = _setting(1_000_000, "Distinct words in one channel's model.")
    max_file_passages: int = _setting(3_000_000, "Messages, rows or lines in one channel's files.")
    max_server_words: int = _setting(50_000_000, "Words in all the channels of one server.")
    max_member_day_words: int = _setting(
        30_000, "Words kept from the messages that one member wrote or edited in a day."
    )
    max_database_mb: int = _setting(10_240, "Data in the database.")
    max_json_depth: int = _setting(64, "Levels of nesting in a JSON file.")
    max_word_length: int = _setting(100, "Characters in a word. Longer words are skipped.")
    commands_per_10_seconds: int = _setting(10, "Commands and button presses by one member.")
    cache_mb: int = _setting(256, "Memory for models. The least recently used are dropped.")

    def __post_init__(self) -> None:
        if self.database_key and not re.fullmatch(_KEY, self.database_key):
            raise LoremError(
                "LOREM_DATABASE_KEY must be 64 hex digits. Make one with: openssl rand -hex 32"
            )
        old = self.old_database_keys
        if old and not re.fullmatch(f"{_KEY}(,{_KEY})*", old):
            raise LoremError(
                "LOREM_OLD_DATABASE_KEYS must be keys of 64 hex digits, with commas between them."
            )

    @classmethod
    def load(cls, mistakes: list[str] | None = None) -> Self:
        """The environment wins over `.env`, and an empty value counts as not set.

        Given a list, bad values are noted there and left out, rather than refused.
        """
        found: dict[str, str | None] = {}
        if ENV_FILE.is_file():
            from dotenv import dotenv_values

            found = dotenv_values(ENV_FILE, encoding="utf-8-sig")
        values: dict[str, Any] = {}
        for setting in fields(cls):
            name = variable(setting.name)
            if text := (os.environ.get(name) or found.get(name) or "").strip():
                try:
                    value: Any = _positive(name, text) if setting.type is int else text
                    cls(**{setting.name: value})
                    values[setting.name] = value
                except LoremError as error:
                    if mistakes is None:
                        raise
                    mistakes.append(str(error))
        return cls(**values)

    @property
    def folder(self) -> Path:
        if self.data_dir:
            return Path(self.data_dir).expanduser()
        from platformdirs import user_data_path

        return user_data_path("lorem-bot", appauthor=False)

    @property
    def database(self) -> Path:
        return self.folder / "lorem.db"

    @property
    def old_keys(self) -> list[str]:
        """None count without a current key, so that a database is never decrypted by mistake."""
        return re.findall(_KEY, self.old_database_keys) if self.database_key else []

    def over(self, limit: str, what: str) -> LoremError:
        """The refusal for passing a limit. `what` has a `{}` where the limit's value goes."""
        cause = what.format(f"{getattr(self, limit):,}")
        return LoremError(f"{cause} Whoever runs the bot can raise {variable(limit)}.")


def _positive(name: str, text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]*(?:[_,][0-9]{3})*", text):
        raise LoremError(f"{name} must be a whole number above zero, not {text!r}.")
    return int(text.replace(",", ""))

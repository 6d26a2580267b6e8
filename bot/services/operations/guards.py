"""What the operator's commands make sure of before they touch the database."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.errors import LoremError
from bot.services.operations import health
from bot.settings import Settings
from bot.store.sqlite import locks


def check_exists(settings: Settings) -> None:
    if not settings.database.exists():  # most likely the wrong folder, and success would be a lie
        raise LoremError(f"There is no database at {settings.database}. Check LOREM_DATA_DIR.")


@contextmanager
def alone_with_database(settings: Settings) -> Iterator[None]:
    in_use = "Another lorem command is using the database. Wait for its end."
    with (
        health.alone(settings, "The bot is running. Stop it, try again, and then start it."),
        locks.exclusive(settings.database.resolve(), 1, in_use),
    ):
        yield

"""What every service works with, made at start-up and handed down."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from bot.services.models.loader import Models
from bot.services.scheduling.scheduler import Scheduler
from bot.services.scheduling.workers import Workers
from bot.settings import Settings
from bot.store.sqlite.database import Database, open_database


class Core(NamedTuple):
    settings: Settings
    database: Database
    scheduler: Scheduler
    workers: Workers
    models: Models


@asynccontextmanager
async def open_core(settings: Settings, *, processes: bool = False) -> AsyncIterator[Core]:
    """With `processes`, heavy jobs run outside this one. A command has nobody else to serve."""
    async with open_database(
        settings.database, settings.database_key, settings.old_keys
    ) as database:
        workers = Workers(processes=processes)
        models = Models(settings, database, workers)
        try:
            yield Core(settings, database, Scheduler(), workers, models)
        finally:
            await models.cache.close()
            workers.stop()

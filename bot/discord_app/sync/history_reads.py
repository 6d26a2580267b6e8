"""Running `/learn history` in the background, and reporting on it in a message of the bot's own.

An interaction can be answered for 15 minutes; a long history takes hours.
"""

import logging
import time
from contextlib import aclosing, suppress

import discord

from bot.discord_app.replies.conversation import NETWORK_ERRORS, post
from bot.discord_app.replies.escaping import escape
from bot.discord_app.sync.archive import DiscordArchive
from bot.discord_app.tasks import Tasks
from bot.errors import LoremError, StorageError
from bot.records import Address, HistoryJob
from bot.services import membership
from bot.services.core import Core
from bot.services.learning import switches
from bot.services.learning.event_queue import EventQueue
from bot.services.learning.history import PlaceGoneError, read_history
from bot.wording import count

log = logging.getLogger(__name__)

REPORT_SECONDS = 5


class HistoryReads:
    def __init__(
        self, client: discord.Client, core: Core, tasks: Tasks, events: EventQueue, may_learn: bool
    ) -> None:
        self._client, self._core, self._tasks, self._events = client, core, tasks, events
        self._may_learn = may_learn
        self._running: set[int] = set()

    def run(self, channel_id: int) -> None:
        """Start or resume a channel's saved reading, unless it is running."""
        if channel_id not in self._running and self._may_learn:
            self._running.add(channel_id)
            self._tasks.spawn(self._run(channel_id))

    async def _run(self, channel_id: int) -> None:
        try:
            while reading := await switches.history_job(self._core, channel_id):
                await self._read(reading)
        except (*NETWORK_ERRORS, StorageError) as error:
            # The reading is still saved, and the minute's round resumes it.
            log.warning("Reading channel %s was interrupted (%s)", channel_id, type(error).__name__)
        finally:
            self._running.discard(channel_id)

    async def _read(self, reading: HistoryJob) -> None:
        core = self._core
        channel = await membership.seen(core, Address(reading.channel_id))
        if reading.report_message_id is None:
            message = await post(self._client, reading.report_place_id, "Reading the history…")
            reading = await switches.report_in(core, reading, message.id) if message else reading
        reported_at = time.monotonic()
        ending = "Finished reading the history: {}. Try `/lorem`!"
        try:
            pages = read_history(
                core, DiscordArchive(self._client, channel, self._may_learn), reading
            )
            async with aclosing(pages):
                async for reading in pages:
                    if time.monotonic() - reported_at > REPORT_SECONDS:
                        await self._report(reading, "Reading the history: {} so far.")
                        reported_at = time.monotonic()
        except StorageError:
            raise
        except PlaceGoneError:
            ending = "Stopped reading the history: {}. The channel is gone."
        except LoremError as error:
            ending = "Stopped reading the history: {}. " + escape(str(error))
        # Told first, since after a kill only a reading that is still saved gets its last word.
        async with self._events.opening[channel.server_id or 0]:
            saved = await switches.history_job(core, reading.channel_id)
            if saved is None or saved.started != reading.started:
                ending = "Cancelled reading the history: {}. What I learned stays."
            await self._report(reading, ending)
            await switches.end_reading(core, reading.channel_id, reading.started)

    async def _report(self, reading: HistoryJob, sentence: str) -> None:
        figures = f"{count(reading.seen, 'message')} read, {reading.learned:,} learned"
        if reading.report_message_id:
            place = self._client.get_partial_messageable(reading.report_place_id)
            with suppress(*NETWORK_ERRORS):  # someone may have deleted it
                message = place.get_partial_message(reading.report_message_id)
                await message.edit(content=sentence.replace("{}", figures))

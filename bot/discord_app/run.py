"""The bot's life: logging in, connecting, regular upkeep, and a clean stop."""

import asyncio
import ctypes
import logging
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import aiohttp
import discord

from bot import logs
from bot.discord_app import login
from bot.discord_app.client import LoremClient
from bot.discord_app.tasks import log_failure
from bot.errors import LoremError
from bot.services.core import open_core
from bot.services.models import corpora
from bot.services.operations import health, upkeep
from bot.settings import MB, Settings

log = logging.getLogger(__name__)

UPKEEP_SECONDS = 60
DISCONNECT_SECONDS = 1  # without a network, closing a socket politely takes half a minute
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from malloc.h


async def run(settings: Settings) -> None:
    """Returns after SIGTERM or Ctrl-C."""
    loop, serving = asyncio.get_running_loop(), asyncio.create_task(_serve(settings))
    loop.set_default_executor(ThreadPoolExecutor(16))  # more than cores, since several only wait
    sys.setswitchinterval(0.001)  # a thread that writes a long text must let the loop in often
    _give_memory_back()
    with suppress(NotImplementedError):  # Windows has only Ctrl-C, which cancels by itself
        for stop in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(stop, lambda: serving.cancelling() or serving.cancel())
    with suppress(asyncio.CancelledError):
        await serving
    health.clear_starts(settings)
    log.info("Stopped")
    # Python would wait for a thread that is stuck in a download. Everything is saved by now.
    leave = threading.Timer(1, os._exit, [0])
    leave.daemon = True
    leave.start()


def _give_memory_back() -> None:
    """After one large array, glibc would keep up to 64 MB of freed memory for each thread."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_MMAP_THRESHOLD, MB)
        mallopt(M_TRIM_THRESHOLD, 2 * MB)


async def _serve(settings: Settings) -> None:
    corpora.default(settings, corpora.available(settings))
    login.require_token(settings)
    with health.alone(settings, f"Another bot is already running on {settings.folder}."):
        try:
            # Before any request, since Discord also bans an IP address that it refuses too often.
            await _back_off(health.count_start(settings))
            account = await login.look_up(settings)
            await _back_off(account.wait_seconds)
            async with open_core(settings, processes=True) as core:
                logs.configure()
                await _connect(LoremClient(core, account), account)
        finally:
            health.beat(settings, "The bot has stopped.")


async def _back_off(seconds: int) -> None:
    if seconds:
        log.warning("The last runs ended badly. Waiting %d s before connecting", seconds)
        await asyncio.sleep(seconds)


async def _connect(client: LoremClient, account: login.Account) -> None:
    settings = client.core.settings
    async with client:
        try:
            for work in (_pulse(client), client.events.run(), _keep_up(client), _warm_up(client)):
                client.tasks.spawn(work)
            await client.login(settings.token)
            client.tree.link_commands(await login.sync_commands(client.tree, settings))
            print(f"Invite the bot to a server: {account.invite_link}", flush=True)
            await _stay_connected(client)
        except discord.PrivilegedIntentsRequired:
            raise LoremError("The message content intent was turned off. Start again.") from None
        except discord.ConnectionClosed as error:
            raise LoremError(
                f"Discord closed the connection with code {error.code}. Run: lorem doctor"
            ) from None
        except (discord.HTTPException, aiohttp.ClientError) as error:
            said = f"status {error.status}" if isinstance(error, discord.HTTPException) else None
            raise LoremError(
                f"Discord did not let the bot start ({said or type(error).__name__}). Try again."
            ) from None
        finally:
            await _wind_up(client)


async def _wind_up(client: LoremClient) -> None:
    """Events stop first and REST last, so that no task begins late or finds the session closed."""
    with suppress(TimeoutError):
        async with asyncio.timeout(DISCONNECT_SECONDS):
            await asyncio.gather(*(shard.disconnect() for shard in client.shards.values()))
    await client.tasks.wind_up()
    await client.tasks.wind_up()  # those that the first ones spawned as they ended
    await client.events.flush()


async def _stay_connected(client: LoremClient) -> None:
    """discord.py swallows a cancellation while it reconnects, so ours must not wait for it."""
    connection = asyncio.create_task(client.connect())
    try:
        await asyncio.shield(connection)
    finally:
        connection.cancel()


async def _warm_up(client: LoremClient) -> None:
    """Have the default corpus ready before anyone asks."""
    await client.core.models.of_corpus(client.voices.default)


async def _keep_up(client: LoremClient) -> None:
    await client.wait_until_ready()
    ready_at = time.monotonic()
    while True:
        try:
            if client.is_connected:
                await upkeep.erase_removed_servers(client.core)
            await upkeep.tidy(client.core)
            await client.reconciler.retry()
            if time.monotonic() - ready_at > health.STEADY_SECONDS:
                health.clear_starts(client.core.settings)
        except Exception as error:
            log_failure(error)
        await asyncio.sleep(UPKEEP_SECONDS)


async def _pulse(client: LoremClient) -> None:
    """Write the heartbeat, which stops if the event loop or the database is stuck."""
    while True:
        trouble = None
        if not client.is_connected:
            trouble = "The bot is not connected to Discord's gateway."
        try:
            await client.core.database.ping()
        except LoremError as error:
            trouble = str(error)
        await asyncio.to_thread(health.beat, client.core.settings, trouble)
        await asyncio.sleep(0.25 if trouble else health.PULSE_SECONDS)

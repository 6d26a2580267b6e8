"""Commands for whoever runs the bot."""

import signal
import sys
from argparse import Namespace

from bot.cli.setup import complete_settings
from bot.cli.terminal import progress
from bot.errors import LoremError
from bot.settings import Settings
from bot.wording import count


def run(settings: Settings, given: Namespace) -> None:
    import asyncio

    from bot.discord_app.run import run

    if not settings.token and sys.stdin.isatty() and sys.stderr.isatty():
        complete_settings(settings)
        settings = Settings.load()
    asyncio.run(run(settings))


def health(settings: Settings, given: Namespace) -> None:
    from bot.services.operations.health import check_pulse

    check_pulse(settings)
    print("The bot is connected and responsive.")


def doctor(settings: Settings, given: Namespace) -> None:
    import asyncio

    from bot.discord_app import login
    from bot.services.operations.doctor import Finding, findings

    found = [Finding("wrong", "Settings", mistake) for mistake in given.mistakes]
    with progress("Checking"):
        found += [*asyncio.run(login.findings(settings)), *findings(settings)]
    for finding in found:
        print(f"{finding.verdict:<6}{finding.subject}: {finding.text}", flush=True)
    if wrong := sum(finding.verdict == "wrong" for finding in found):
        raise LoremError(f"Found {count(wrong, 'problem')}.")


def backup(settings: Settings, given: Namespace) -> None:
    from bot.services.operations import backup, guards

    guards.check_exists(settings)
    _tidy_up_when_stopped()
    streamed = str(given.path) == "-"
    if streamed and sys.stdout.isatty():
        raise LoremError("Send the backup to a file with > FILE. Under Compose, add -T to exec.")
    with progress("Backing up"):
        if streamed:
            backup.to_stream(settings, sys.stdout.buffer)
        else:
            backup.to_file(settings, given.path)
    print(
        f"Backed up {settings.database} to {'standard output' if streamed else given.path}.",
        "It is encrypted: restoring needs the same LOREM_DATABASE_KEY."
        if settings.database_key
        else "It is not encrypted, since LOREM_DATABASE_KEY is not set.",
        "It does not hold the key, the token, your other settings or any corpus.",
        sep="\n",
        file=sys.stderr if streamed else sys.stdout,
    )


def restore(settings: Settings, given: Namespace) -> None:
    from bot.services.operations import backup

    _tidy_up_when_stopped()
    streamed = str(given.path) == "-"
    if streamed and sys.stdin.isatty():
        raise LoremError("Give the backup with < FILE. Under Compose, add -T to run.")
    with progress("Restoring"):
        reapplied, kept = backup.restore(settings, sys.stdin.buffer if streamed else given.path)
    print(f"Restored {settings.database}.")
    if reapplied is None:
        print("There was no database to take opt-outs from.")
    elif reapplied.whole or reapplied.opt_outs or reapplied.erased:
        print(
            f"Reapplied {count(reapplied.opt_outs, 'opt-out')} of the replaced database, "
            f"and erased {count(reapplied.erased, 'message')} that it had forgotten."
        )
    if kept:
        print(
            "The replaced database is damaged or has another key, so not all of its opt-outs "
            f"could be read. It is kept as {kept}: delete it once all is well."
        )
    if kept or reapplied is None or not reapplied.opt_outs:
        print("For anyone who opted out after this backup was made, run: lorem forget USER_ID")


def forget(settings: Settings, given: Namespace) -> None:
    import asyncio

    from bot.services import forgetting
    from bot.services.core import open_core
    from bot.services.operations.guards import check_exists

    async def erase() -> int:
        async with open_core(settings) as core:
            return await forgetting.forget(core, given.user)

    check_exists(settings)
    with progress("Erasing"):
        erased = count(asyncio.run(erase()), "message")
    print(f"Erased {erased} by {given.user}, who is now opted out. Older backups still hold them.")


def _tidy_up_when_stopped() -> None:
    """Make SIGTERM unwind the stack as Ctrl-C does, which deletes any unfinished copy."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)

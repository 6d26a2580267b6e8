"""`lorem setup` and `lorem rekey`, the commands that write `.env`."""

import sys
from argparse import Namespace

from bot.cli.terminal import note, progress
from bot.errors import LoremError
from bot.settings import ENV_FILE, Settings

WHERE = """\
Lorem Bot needs a bot's token from Discord:
  1. At https://discord.com/developers/applications, choose New Application.
  2. Under Bot, turn on Message Content Intent if the bot is to learn from chat.
  3. On the same page, choose Reset Token, and copy it."""
KEEP_A_COPY = "Keep a copy of .env somewhere safe: without its key the database can't be read."


def setup(settings: Settings, given: Namespace) -> None:
    link = complete_settings(settings)
    print("Start the bot with: make run, lorem run, or docker compose up -d")
    print(f"Invite it to a server: {link}\nThen type /setup there.")


def complete_settings(settings: Settings) -> str:
    """Add the token and the key to `.env`, if they are not set. Returns the invite link."""
    import asyncio
    from dataclasses import replace

    from bot.discord_app.login import look_up
    from bot.services.operations import keys

    if not ENV_FILE.exists() and ENV_FILE.resolve().parent == settings.folder.resolve():
        raise LoremError(
            "This is the data folder, and the key must not lie beside the database. Run this in "
            "another folder, or under Compose: docker compose run --rm setup"
        )
    if not settings.database_key:
        keys.check_first_key(settings)  # before anyone goes to fetch a token
    asking = not settings.token and sys.stdin.isatty()
    if asking:
        note(WHERE)
    while True:
        token = settings.token or _read_token()
        try:
            with progress("Asking Discord"):
                account = asyncio.run(look_up(replace(settings, token=token)))
            break
        except LoremError as error:
            if not asking:
                raise
            note(str(error))

    print(f"Discord knows the token as {account.name}.")
    added = keys.fill_in(token)
    print(f"Saved {' and '.join(added)} in .env." if added else "Nothing was missing.")
    if "LOREM_DATABASE_KEY" in added:
        print(KEEP_A_COPY)
    if not account.message_content:
        print("To learn from chat, turn on Message Content Intent in the portal, under Bot.")
    return account.invite_link


def _read_token() -> str:
    from getpass import getpass

    try:
        typed = getpass("Paste the token (it is not shown): ") if sys.stdin.isatty() else input()
    except EOFError:
        typed = ""
    if token := typed.strip().strip("\"'"):
        return token
    raise LoremError("No token was given, so nothing was changed. To try again: lorem setup")


def rekey(settings: Settings, given: Namespace) -> None:
    from bot.services.operations import keys

    if given.at_next_start:
        keys.save_new_key(settings)
        print("The new key is in .env. The database gets it at the bot's next start.")
    else:
        with progress("Encrypting"):
            keys.rekey(settings)
        print(f"{settings.database} now has the new LOREM_DATABASE_KEY.")
    print(f"LOREM_OLD_DATABASE_KEYS opens older backups. {KEEP_A_COPY}")

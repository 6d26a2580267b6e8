"""Writes the tables of commands.md and settings.md from the program itself (`make docs`)."""

import argparse
import asyncio
from dataclasses import fields
from tempfile import TemporaryDirectory

from discord import app_commands

from bot.cli.arguments import parsers
from bot.discord_app.client import LoremClient
from bot.discord_app.login import Account
from bot.services.core import open_core
from bot.settings import Settings, variable


def _table(head: list[str], rows: list[list[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(
        f"| {' | '.join(cell.replace('|', '&#124;') for cell in line)} |" for line in lines
    )


def settings() -> str:
    rows = [
        [
            f"`{variable(each.name)}`",
            f"`{each.default}`" * bool(each.default),
            each.metadata["meaning"],
        ]
        for each in fields(Settings)
    ]
    return _table(["Variable", "Default", "Meaning"], rows)


async def _command_tree() -> app_commands.CommandTree:
    with TemporaryDirectory() as folder:
        async with open_core(Settings(data_dir=folder)) as core:
            return LoremClient(core, Account("", "", True, True, None, 1, 0)).tree


def slash_commands(*, for_managers: bool) -> str:
    tree = asyncio.run(_command_tree())
    rows = []
    for command in tree.walk_commands():
        if isinstance(command, app_commands.Group):
            continue
        if bool((command.root_parent or command).default_permissions) == for_managers:
            names = [
                each.name if each.required else f"[{each.name}]" for each in command.parameters
            ]
            options = [f"`{each.name}`: {each.description}" for each in command.parameters]
            usage = " ".join([f"/{command.qualified_name}", *names])
            rows.append([f"`{usage}`", command.description, "<br>".join(options)])
    return _table(["Command", "What it does", "Options"], rows)


def command_line() -> str:
    commands = parsers()[1]
    model = "<br>".join(each for each in _options(commands["stats"]) if "--json" not in each)
    rows = [
        [
            f"`lorem {name}`",
            parser.description or "",
            "<br>".join(_options(parser)).replace(model, "*MODEL*"),
        ]
        for name, parser in commands.items()
    ]
    rows.append(["*MODEL*", "The default corpus, unless one of the first three is given.", model])
    return _table(["Command", "What it does", "Arguments"], rows)


def _options(parser: argparse.ArgumentParser) -> list[str]:
    # Not format_help(), whose layout differs between versions of Python.
    options = []
    for action in parser._actions[1:]:
        if isinstance(action, argparse._SubParsersAction):
            options += [f"`{each.dest} NAME`: {each.help}" for each in action._choices_actions]
            continue
        value = "/".join(action.choices or ()) or action.metavar or action.dest.upper()
        usage = " ".join([*action.option_strings, *[value] * (action.nargs != 0)])
        options.append(f"`{usage}{'...' * (action.nargs in ('*', '+'))}`: {action.help}")
    return options

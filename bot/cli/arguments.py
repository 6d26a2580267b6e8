"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from bot import __version__
from bot.cli import analysis, channel, corpora, operate, say, setup
from bot.settings import Settings

type Command = Callable[[Settings, Namespace], None]


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _at_least(least: int, what: str) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) < 2**63):
            raise ArgumentTypeError(f"{text!r} is not {what}")
        return int(text)

    return number


_positive = _at_least(1, "a whole number above zero")
_id = _at_least(1, "a Discord id, which is all digits")


def _source(text: str) -> int:
    return _at_least(1, "the number of a source")(text.removeprefix("#"))


def _picture(text: str) -> Path:
    if not text.lower().endswith(".png"):  # a slip must not overwrite some other file
        raise ArgumentTypeError(f"{text!r} does not end in .png")
    return Path(text)


def _file_options(command: Any) -> None:
    command.add_argument("--encoding", metavar="E", help="the file's, if the guess is wrong")
    command.add_argument("--column", metavar="C", help="the column of a table that holds the text")


def _model_options(command: ArgumentParser) -> Any:
    model = command.add_argument_group("model (the default corpus unless one is given)")
    choice = model.add_mutually_exclusive_group()
    choice.add_argument("--corpus", metavar="NAME", help="a corpus")
    choice.add_argument("--channel", metavar="ID", type=_id, help="a channel's own model")
    choice.add_argument(
        "--file",
        metavar="PATH",
        type=Path,
        action="append",
        help="a file, or - for standard input, read for this call only; repeat it to join several",
    )
    _file_options(model)
    return choice


def _json_option(command: ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print JSON")


def parsers() -> tuple[ArgumentParser, dict[str, ArgumentParser]]:
    """The parser of `lorem`, and those of its commands."""
    lorem = _Parser(
        prog="lorem",
        description="A Markov text bot for Discord. Try: lorem say the 30",
        suggest_on_error=True,
    )
    lorem.add_argument("--version", action="version", version=f"lorem {__version__}")
    commands = lorem.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(name: str, run: Command, summary: str) -> ArgumentParser:
        command = commands.add_parser(
            name, help=summary, description=summary, suggest_on_error=True
        )
        command.set_defaults(run=run, mistakes=None)
        return command

    write = add("say", say.say, "Write texts, one a line.")
    write.add_argument(
        "start",
        nargs="*",
        metavar="START",
        help="first words, then a length: the 30, or 3 sentences, paragraphs, characters, titles "
        "or items",
    )
    write.add_argument(
        "--words", metavar="N", type=int, help="the length; all of START is then text"
    )
    write.add_argument("--paragraphs", metavar="N", type=int, help="split it into this many")
    write.add_argument(
        "--order", choices=["auto", "1", "2", "3", "4"], default="auto", help="words of context"
    )
    write.add_argument("--anywhere", action="store_true", help="put START anywhere in the text")
    write.add_argument(
        "--seed", metavar="N", type=_at_least(0, "a whole number from 0"), help="repeat a text"
    )
    write.add_argument("--count", metavar="N", type=_positive, default=1, help="how many texts")
    write.add_argument(
        "--format",
        choices=["text", "markdown", "html", "json"],
        default="text",
        help="how it is printed",
    )
    write.add_argument("--explain", action="store_true", help="show how each text was made")
    _model_options(write)

    train = add("train", channel.train, "Add files to a channel's model, all of them or none.")
    train.add_argument(
        "paths", nargs="+", metavar="PATH", type=Path, help="the files, or - for standard input"
    )
    train.add_argument("--channel", metavar="ID", type=_id, required=True, help="the channel")
    train.add_argument("--replace", action="store_true", help="erase all that it learned before")
    _file_options(train)

    sources = add("sources", channel.sources, "List a channel's sources, or erase some.")
    sources.add_argument("--channel", metavar="ID", type=_id, required=True, help="the channel")
    sources.add_argument(
        "--remove",
        metavar="N",
        type=_source,
        nargs="+",
        action="extend",
        help="erase the sources with these numbers",
    )

    next_word = add("next", analysis.next_words, "List what follows one to four words.")
    next_word.add_argument("words", nargs="+", metavar="WORD", help="the words to look up")
    _json_option(next_word)
    _model_options(next_word)

    matrix = add("matrix", analysis.matrix, "Print a transition matrix, of 200 tokens at most.")
    _model_options(matrix).add_argument("--text", help="a text")
    matrix.add_argument(
        "--tokens", choices=["terms", "words"], default="terms", help="how text is split"
    )
    matrix.add_argument("--around", metavar="WORD", help="the tokens around this one")
    matrix.add_argument(
        "--format", choices=["table", "csv", "json"], default="table", help="how it is printed"
    )
    matrix.add_argument("--plot", metavar="PNG", type=_picture, help="also draw a heat map")

    rate = add("rate", analysis.rate, "Rate how much a text resembles a model.")
    rate.add_argument("text", nargs="+", metavar="TEXT", help="the text to compare")
    _json_option(rate)
    _model_options(rate)

    stats = add("stats", analysis.stats, "Show the size of a model.")
    _json_option(stats)
    _model_options(stats)

    listing = add("corpora", corpora.list_corpora, "List the corpora, or download one.")
    actions = listing.add_subparsers(title="commands", metavar="[fetch NAME]")
    fetch = actions.add_parser("fetch", help="download a book of the catalog")
    fetch.add_argument("name", metavar="NAME", help="as `lorem corpora` lists it")
    fetch.set_defaults(run=corpora.fetch)

    add("setup", setup.setup, "Ask for the token, make the key, and write both to `.env`.")
    add("run", operate.run, "Run the bot, and print its invite link.")
    doctor = add("doctor", operate.doctor, "Check the set-up, and say how to cure what is wrong.")
    doctor.set_defaults(mistakes=[])  # it collects bad settings, and reports them with the rest
    add("health", operate.health, "Exit with 0 if the running bot is well.")
    backup = add("backup", operate.backup, "Copy the database, even while the bot runs.")
    backup.add_argument(
        "path", metavar="PATH", type=Path, help="the file to write, or - for standard output"
    )
    restore = add("restore", operate.restore, "Put a backup in the database's place.")
    restore.add_argument(
        "path", metavar="PATH", type=Path, help="the backup, or - for standard input"
    )
    rekey = add("rekey", setup.rekey, "Change the database's key, there and in `.env`.")
    rekey.add_argument(
        "--at-next-start", action="store_true", help="leave the database to the bot's next start"
    )
    forget = add("forget", operate.forget, "Erase a member everywhere, and opt them out.")
    forget.add_argument("user", metavar="USER_ID", type=_id, help="the member's Discord id")
    return lorem, dict(commands.choices)


def parse(words: list[str]) -> Namespace:
    lorem, commands = parsers()
    if words and words[0] in ("say", "train", "next", "rate"):
        # Options may stand between their words.
        return commands[words[0]].parse_intermixed_args(words[1:])
    return lorem.parse_args(words or ["--help"])

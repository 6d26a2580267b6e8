"""Every limit on what is learned: how much room is left, and the refusal for passing one."""

from pathlib import Path
from typing import NamedTuple

from bot.errors import LoremError
from bot.settings import MB, Settings

# The average that is allowed. Real languages need 8 to 25 bytes a word, and a million words of
# 100 bytes would not fit in 1 GB.
BYTES_A_DISTINCT_WORD = 32

_REFUSALS = {
    "max_file_mb": "That file is larger than the limit of {} MB.",
    "max_file_passages": "That would take one model past its limit of {} rows or lines from files.",
    "max_channel_words": "That would take one model past its limit of {} words.",
    "max_distinct_words": "That would take one model past its limit of {} distinct words.",
    "max_server_words": "That would take this server past its limit of {} words.",
    "max_database_mb": "That would take the bot's database past its limit of {} MB.",
    "max_word_length": "That file has no word within the limit of {} characters.",
}
_TOO_LONG = "Those words are so long that they need more room than the limit of {} distinct words."


class Usage(NamedTuple):
    """How much is stored in a channel and around it."""

    channel_words: int
    server_words: int
    database_full: bool


class Allowance(NamedTuple):
    """How many words may be added, and which limit says so. Negative once that is passed."""

    amount: int
    limit: str


def refusal(settings: Settings, limit: str) -> LoremError:
    return settings.over(limit, _REFUSALS[limit])


def for_files(settings: Settings, usage: Usage, *, replacing: bool = False) -> Allowance:
    """The tightest of the limits on a channel, its server and the database."""
    freed = usage.channel_words if replacing else 0
    allowances = [
        Allowance(settings.max_channel_words - usage.channel_words + freed, "max_channel_words"),
        Allowance(settings.max_server_words - usage.server_words + freed, "max_server_words"),
    ]
    if usage.database_full:
        allowances.append(Allowance(freed or -1, "max_database_mb"))
    return min(allowances)


def for_messages(settings: Settings, usage: Usage, distinct_words: int) -> Allowance:
    """The same, given the latest count of distinct words, which is not redone for each message."""
    if distinct_words >= settings.max_distinct_words:
        return Allowance(-1, "max_distinct_words")
    return for_files(settings, usage)


def check_model(
    settings: Settings, passages: int, words: Allowance, distinct: int, vocabulary_bytes: int
) -> None:
    """Stop a model that is being built from files as soon as it has outgrown a limit."""
    if passages > settings.max_file_passages:  # each costs more memory than a word
        raise refusal(settings, "max_file_passages")
    if words.amount < 0:
        raise refusal(settings, words.limit)
    if distinct > settings.max_distinct_words:
        raise refusal(settings, "max_distinct_words")
    if vocabulary_bytes > settings.max_distinct_words * BYTES_A_DISTINCT_WORD:
        raise settings.over("max_distinct_words", _TOO_LONG)


def check_file_size(settings: Settings, size: int) -> None:
    if size > settings.max_file_mb * MB:
        raise refusal(settings, "max_file_mb")


def read_file(settings: Settings, path: Path) -> bytes:
    """A pipe has no size to check beforehand, so no more is read than the limit."""
    check_file_size(settings, size := path.stat().st_size)
    with path.open("rb") as file:
        data = file.read(size or settings.max_file_mb * MB + 1)
    check_file_size(settings, len(data))
    return data

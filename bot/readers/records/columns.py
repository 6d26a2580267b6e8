"""Finds the column of a table, or the field of a record, that holds what people wrote."""

import re
from collections.abc import Callable, Mapping, Sequence

from bot.errors import LoremError
from bot.readers.batches import plain_name
from bot.readers.text_file import NoTextError, TextFile, printable

type Samples = Mapping[str, Sequence[str]]

SAMPLED_RECORDS = 300
SAMPLED_CHARACTERS = 200
MOST_COLUMNS = 500

_MOST_LISTED = 20
_TEXT_NAME = re.compile(
    r"(?:full|message|msg|tweet|post|comment|quote|review)?"
    r"(?:text|content|body|message|msg|tweet|post|comment|quote|sentence|line|lyric|utterance)s?"
    r"|texte|texto|testo|tekst|nachricht|mensaje|mensagem|текст|сообщение"
    r"|本文|内容|テキスト|メッセージ|消息|訊息|메시지|ข้อความ"
)


def is_text_name(name: str) -> bool:
    return bool(_TEXT_NAME.fullmatch(_last_name(name)))


def is_bot_flag(name: str) -> bool:
    return plain_name(name) in {"bot", "isbot", "authorbot", "authorisbot", "userbot", "userisbot"}


def marks_a_bot(flag: object) -> bool:
    """Whether the value in a column that `is_bot_flag` says yes."""
    return str(flag).strip().lower() in ("true", "1", "yes")


def choose_column(file: TextFile, samples: Samples) -> str:
    """The column that was asked for, else the only likely one, given each one's first values."""
    if file.column is not None:
        return _asked_for(file, file.column, list(samples))
    written = [name for name, values in samples.items() if _are_written(values)]
    named = [name for name in samples if is_text_name(name)]
    if not (written or named):
        raise NoTextError(f"{file.name} has no text to learn. Use a file with words in a column.")
    likely = (
        [name for name in named if name in written]
        or [name for name in named if not any(samples[name])]
        + [name for name in written if _are_sentences(samples[name])]
        or named
        or (written if len(samples) == 1 else [])
    )
    # A field that occurs only once describes the file. A deeper one is in a quoted message.
    likely = [name for name in likely if len(samples[name]) > 1] or likely
    if all(map(is_text_name, likely)):
        likely = [name for name in likely if _depth(name) == min(map(_depth, likely))]
    if len(likely) != 1:
        raise NoTextError(
            f"It is not clear which column of {file.name} holds the text. "
            f"Name one with the column option: {_listed(list(samples))}."
        )
    return likely[0]


def _asked_for(file: TextFile, column: str, names: list[str]) -> str:
    spellings: list[Callable[[str], str]] = [str, plain_name, _last_name]
    for spelled in spellings:
        if len(found := [name for name in names if spelled(name) == spelled(column)]) == 1:
            return found[0]
    raise LoremError(
        f'{file.name} has no single column called "{printable(column)}". '
        f"Name one of these with the column option: {_listed(names)}."
    )


def _are_written(values: Sequence[str]) -> bool:
    """Words, as against numbers, dates, ids and links."""
    values = [value for value in values if value.strip()]
    written = sum(
        sum(map(str.isalpha, value)) > sum(map(str.isdigit, value))
        and (" " in value or "://" not in value)
        for value in values
    )
    return written * 3 > len(values)


def _are_sentences(values: Sequence[str]) -> bool:
    # In a script without spaces, a word is about two characters.
    lengths = [
        sum(word[-1:].isalpha() or word[:1].isalpha() for word in value.split())
        + sum("\u0e00" <= letter <= "\u9fff" for letter in value) // 3
        for value in values
        if value.strip()
    ]
    return sum(lengths) >= 3 * len(lengths)


def _last_name(name: str) -> str:
    return plain_name(name.rstrip(".*").rpartition(".")[2])


def _depth(name: str) -> int:
    return name.count(".")


def _listed(names: list[str]) -> str:
    listed = ", ".join(printable(name, 40) for name in names[:_MOST_LISTED])
    more = len(names) - _MOST_LISTED
    return f"{listed} and {more:,} more" if more > 0 else listed

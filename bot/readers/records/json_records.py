"""JSON and JSON Lines: a known export, or strings and objects of any shape."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from bot.readers.batches import Contents, Record, plain_name, post_batches
from bot.readers.chats.exports import Export, export_with
from bot.readers.records.columns import (
    MOST_COLUMNS,
    SAMPLED_CHARACTERS,
    SAMPLED_RECORDS,
    choose_column,
    is_bot_flag,
    marks_a_bot,
)
from bot.readers.records.json_stream import Path, groups, is_json_lines
from bot.readers.text_file import NoTextError, TextFile, printable

_STRING = r'"(?:[^"\\\n]|\\.)*"'
# What may stand before the JSON: comments, a code fence, or the variable of a Twitter archive.
_PREAMBLE = re.compile(
    r"(?:\s*+(?://|#|```).*\n){0,20}(?:\s*+window\.YTD\.(?P<twitter>\w++)[\w.]*+\s*+=)?"
)
# Prose may start with a bracket or a quotation too, so this asks for a little more.
_OPENING = re.compile(
    rf"[\s\[]*+\{{\s*+{_STRING}\s*+:"
    rf"|\s*+\[[\s\[]*+(?:-?\d++,\s*+)?{_STRING}\s*+(?:,\s*+[\"\d\[{{n]|\]\s*+(?:[,\[\]]|$))"
    r"|\s*+\[{8}"
)
_STRING_LINES = re.compile(rf"(?:\s*+{_STRING} *+\n){{2,}}[^\n]*+")


def read(file: TextFile) -> Contents | None:
    preamble = _PREAMBLE.match(file.head)
    if not (preamble and (preamble["twitter"] or _is_json(file, file.head[preamble.end() :]))):
        return None
    if preamble["twitter"] == "like":
        raise NoTextError(f"{file.name} holds likes, which other people wrote. Use tweets.js.")
    start = preamble.end()
    survey = _Survey(file, start)
    if survey.export and survey.export.is_wanted(file):
        return survey.export.read(file, lambda: _export_records(file, start, survey.export_path))
    format = "JSON Lines" if is_json_lines(file.head[start:]) else "JSON"
    columns = {".".join(path) or "strings": path for path in survey.samples}
    name = choose_column(file, {name: survey.samples[path] for name, path in columns.items()})
    flag = _bot_flag(columns[name], list(survey.samples))
    texts = chain.from_iterable(_texts(file, start, columns[name], flag))
    if columns[name]:
        format += f', column "{printable(name)}"'
    return Contents(format, post_batches(texts, file.skipped))


def _is_json(file: TextFile, head: str) -> bool:
    if file.is_named(".json", ".jsonl", ".ndjson"):
        return head.lstrip().startswith(("[", "{", '"'))
    if file.is_named(".md", ".markdown"):
        return False
    return bool(_OPENING.match(head) or ('\\"' in head and _STRING_LINES.fullmatch(head)))


class _Survey:
    """Reads until it has met a known export, or has samples enough of every column."""

    def __init__(self, file: TextFile, start: int) -> None:
        self.samples: dict[Path, list[str]] = {}
        self.export: Export | None = None
        self.export_path: Path = ()
        seen: dict[Path, int] = {}
        for path, records in groups(file, start):
            if path not in seen and len(seen) >= MOST_COLUMNS:
                continue
            if not records:
                self.samples.setdefault(path, [])
            for record in records[: max(0, SAMPLED_RECORDS - seen.get(path, 0))]:
                self._sample(path, record)
            seen[path] = seen.get(path, 0) + len(records)
            if (self.export or not path) and seen[path] >= SAMPLED_RECORDS:
                break

    def _sample(self, path: Path, record: Any) -> None:
        for message in islice(_messages(record), 0 if self.export else 10):
            if export := export_with(message):
                self.export, self.export_path = export, path
        for column, value in islice(_leaves(path, _as_record(record)), MOST_COLUMNS):
            if column in self.samples or len(self.samples) < MOST_COLUMNS:
                values = self.samples.setdefault(column, [])
                if isinstance(value, str | int | float) and len(values) < SAMPLED_RECORDS:
                    values.append(value[:SAMPLED_CHARACTERS] if isinstance(value, str) else "0")


def _export_records(file: TextFile, start: int, wanted: Path) -> Iterator[Record]:
    """The messages, each with the type and id of its chat where those came before it."""
    chat: dict[str, Any] = {}
    for path, records in groups(file, start):
        if path[-1:] == wanted[-1:]:
            for record in records:
                for message in _messages(record):
                    message["_chat"] = chat
                    yield message
        elif path[-1:] in (("type",), ("id",)) and records:
            chat[path[-1]] = records[0]


def _messages(record: Any) -> Iterator[dict[str, Any]]:
    """The record with its keys spelled plainly, or if it is a whole chat, each of its messages."""
    if isinstance(record, dict):
        inner = record.get("messages")
        for message in inner if isinstance(inner, list) else [record]:
            if isinstance(message, dict):
                yield {plain_name(key): value for key, value in message.items()}


def _bot_flag(text: Path, columns: list[Path]) -> Path | None:
    """The field beside the text, or in its author, that marks a bot."""
    beside = (path for path in columns if path[: len(text) - 1] == text[:-1])
    return next((path for path in beside if is_bot_flag("".join(path[len(text) - 1 :]))), None)


def _texts(file: TextFile, start: int, column: Path, bot_flag: Path | None) -> Iterator[list[str]]:
    for path, records in groups(file, start):
        if column[: len(path)] != path:
            continue
        keys = column[len(path) :]
        if bot_flag:
            flag = bot_flag[len(path) :]
            people = [
                record for record in records if not any(map(marks_a_bot, _found(record, flag)))
            ]
            file.skipped.update(["bot messages"] * (len(records) - len(people)))
            records = people
        key = keys[0] if len(keys) == 1 else None
        texts = []
        for record in records:
            if type(record) is dict and type(text := record.get(key)) is str:
                texts.append(text)
            elif type(record) is str:
                texts.append(record)
            else:
                found = _found(_as_record(record), keys)
                texts += [str(value) for value in found if type(value) in (str, int, float)] or [""]
        yield texts


def _as_record(record: Any) -> Any:
    """An array of plain values is a row of a table, whose columns are numbered."""
    if isinstance(record, list) and record and not isinstance(record[0], dict | list):
        return {str(number): cell for number, cell in enumerate(record[:MOST_COLUMNS], 1)}
    return record


def _leaves(path: Path, value: Any) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves((*path, key), inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(path, inner)
    else:
        yield path, value


def _found(record: Any, keys: Path) -> list[Any]:
    return [value for path, value in _leaves((), record) if path == keys]

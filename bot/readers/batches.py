"""What every reader returns: a format's name and its cleaned text, in batches."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import batched
from typing import Any, NamedTuple

from bot.cleaning.clean import clean_message, to_clean
from bot.markov.text.bot_commands import is_bot_command
from bot.markov.text.words import PASSAGE_END
from bot.readers.encoding import ungarbled
from bot.readers.text_file import BLOCK, in_blocks
from bot.readers.web_markup import without_web_markup

type Record = Mapping[str, Any]  # one message of an export, its keys spelled by `plain_name`
type Records = Callable[[], Iterator[Record]]  # each call starts again at the first record
type Message = tuple[str, int | None, int | None]  # the text, its id and its author's id

_GROUP = BLOCK * 9 // 10
_AT_ONCE = 16  # texts that are added to a group between two looks at its size


class Batch(NamedTuple):
    """A block of text, with Discord's ids for each of its passages where the file has them."""

    text: str
    message_ids: list[int | None] | None = None
    author_ids: list[int | None] | None = None


class Contents(NamedTuple):
    format: str
    batches: Iterator[Batch]
    from_discord: bool = False
    has_ids: bool = False


@lru_cache(maxsize=256)
def plain_name(name: str) -> str:
    """`Author ID`, `author_id` and `authorId` are one name."""
    return re.sub(r"[\W_]+", "", name.casefold())


def text_in(record: Record, key: str) -> str:
    return value if isinstance(value := record.get(key), str) else ""


def text_batches(
    texts: Iterable[str], skipped: Counter[str], *, from_the_web: bool = False
) -> Iterator[Batch]:
    """Each text is cleaned as a chat message and becomes a passage."""
    for group in _groups(texts):
        for index in to_clean(group):
            group[index] = _cleaned(group[index], skipped, from_the_web)
        text = PASSAGE_END.join(map(str.rstrip, filter(None, group)))
        yield from one_passage(in_blocks([text]) if len(text) > BLOCK else [text])


def post_batches(texts: Iterable[str], skipped: Counter[str]) -> Iterator[Batch]:
    """The same for texts that may come from a website, with its markup and its retweets."""
    return text_batches(texts, skipped, from_the_web=True)


def message_batches(messages: Iterable[Message], skipped: Counter[str]) -> Iterator[Batch]:
    """The same for messages from Discord, which keep their ids."""
    kept: list[Message] = []
    size = 0
    for text, message_id, author_id in messages:
        if len(text) > BLOCK:
            skipped["messages too long to be from Discord"] += 1
        elif text := _cleaned(text, skipped):
            kept.append((text, message_id, author_id))
            size += len(text) + 1
            if size > BLOCK:
                yield _with_ids(kept)
                kept, size = [], 0
    if kept:
        yield _with_ids(kept)


def one_passage(blocks: Iterable[str]) -> Iterator[Batch]:
    """Cleaned blocks that run on from one to the next."""
    previous = ""
    for block in blocks:
        if block and not block.isspace():
            if previous:
                yield Batch(previous if previous[-1].isspace() else previous + " ")
            previous = block
    if previous:
        yield Batch(previous.rstrip() + PASSAGE_END)


def joined(batches: Iterable[Batch], with_ids: bool) -> Iterator[Batch]:
    """The batches of many files as fewer and larger ones. Either all have ids or none has."""
    texts: list[str] = []
    message_ids: list[int | None] = []
    author_ids: list[int | None] = []
    size = 0

    def whole() -> Batch:
        return Batch("".join(texts), *((message_ids, author_ids) if with_ids else (None, None)))

    for batch in batches:
        texts.append(batch.text)
        size += len(batch.text)
        if with_ids:
            if not batch.text.endswith(PASSAGE_END):  # a row cannot run on into the next
                texts[-1] = batch.text.rstrip() + PASSAGE_END
            unknown = [None] * texts[-1].count(PASSAGE_END)
            message_ids += batch.message_ids or unknown
            author_ids += batch.author_ids or unknown
        if size > BLOCK // 2:
            yield whole()
            texts, message_ids, author_ids, size = [], [], [], 0
    if texts:
        yield whole()


def _groups(texts: Iterable[str]) -> Iterator[list[str]]:
    """Texts that together nearly fill a block."""
    group: list[str] = []
    room = _GROUP
    for some in batched(texts, _AT_ONCE, strict=False):
        group += some
        room -= sum(map(len, some)) + len(some)
        if room < 0:
            yield group
            group, room = [], _GROUP
    if group:
        yield group


def _cleaned(text: str, skipped: Counter[str], from_the_web: bool = False) -> str:
    """What is learned of a message, which may be nothing."""
    if not text.isascii():
        text = ungarbled(text)
    if from_the_web:
        text = without_web_markup(text)
    text = clean_message(text, skipped)
    if text[:3].isalpha():  # most messages, and none of those below
        return text
    if not text:
        kind = "messages without text"
    elif is_bot_command(text):
        kind = "commands to bots"
    elif from_the_web and text.startswith(("RT @", '"RT @')):
        kind = "retweets"
    elif from_the_web and text in ("[deleted]", "[removed]"):
        kind = "placeholders"
    else:
        return text
    skipped[kind] += 1
    return ""


def _with_ids(messages: list[Message]) -> Batch:
    texts, message_ids, author_ids = zip(*messages, strict=True)
    return Batch(_terminated(texts), list(message_ids), list(author_ids))


def _terminated(passages: Iterable[str]) -> str:
    return PASSAGE_END.join(passages) + PASSAGE_END

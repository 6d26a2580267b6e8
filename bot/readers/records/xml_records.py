"""XML: a document made of paragraphs, TTML subtitles, or records with the text in one field."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from bot.readers.batches import Contents, post_batches
from bot.readers.records.columns import (
    MOST_COLUMNS,
    SAMPLED_CHARACTERS,
    SAMPLED_RECORDS,
    choose_column,
)
from bot.readers.records.xml_stream import Start, events, texts_of
from bot.readers.text_file import NoTextError, TextFile, printable

_SAMPLED_EVENTS = 50_000
_PARAGRAPHS = ("p", "h", "l", "v", "para")


def paragraphs(file: TextFile) -> Iterator[str] | None:
    """The paragraphs or lines of verse, if the file is a document."""
    sample = islice(events(file), _SAMPLED_EVENTS)
    if file.column is None and any(
        isinstance(event, Start) and event.name in ("p", "l", "para") for event in sample
    ):
        return texts_of(file, _PARAGRAPHS)
    return None


def read(file: TextFile) -> Contents:
    """Elements and attributes are the columns. Unless one is named, the wordiest is read."""
    samples: defaultdict[str, list[str]] = defaultdict(list)
    spaces: Counter[str] = Counter()
    for name, text in _fields(file):
        if name in samples or len(samples) < MOST_COLUMNS:
            spaces[name] += text.count(" ")
            if len(samples[name]) < SAMPLED_RECORDS:
                samples[name].append(text[:SAMPLED_CHARACTERS])
    try:
        name = choose_column(file, samples)
    except NoTextError:
        if not spaces.total():
            raise NoTextError(f"{file.name} is XML with no text to learn.") from None
        [(name, _)] = spaces.most_common(1)
    element, _, attribute = name.partition(".@")
    if attribute:
        texts = _attributes(file, element, attribute)
    else:
        texts = texts_of(file, [element], anywhere=True)  # the record itself may be a <note>
    return Contents(f'XML, column "{printable(name)}"', post_batches(texts, file.skipped))


def _fields(file: TextFile) -> Iterator[tuple[str, str]]:
    path: list[str] = []
    for event in islice(events(file), _SAMPLED_EVENTS):
        if isinstance(event, Start):
            path.append(event.name)
            yield from ((f"{event.name}.@{key}", text) for key, text in event.attributes.items())
        elif event is None:
            path.pop()
        elif event.strip():
            yield path[-1], event.strip()


def _attributes(file: TextFile, element: str, attribute: str) -> Iterator[str]:
    for event in events(file):
        if isinstance(event, Start) and event.name == element:
            yield event.attributes.get(attribute, "")

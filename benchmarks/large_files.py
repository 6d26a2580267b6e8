"""Large files of each kind, made from the sample texts, and what reading each format costs."""

import csv
import gzip
import html
import io
import json
import subprocess
import sys
import tempfile
import textwrap
from functools import cache
from itertools import count, cycle
from pathlib import Path

from benchmarks.report import duration, table, times
from benchmarks.texts import CHAT, ROOT, book, english_books, passages
from tests.readers.making import docx, epub, pdf, pdf_page, word_paragraph, zipped

FIRST_ID = 900_000_000_000_000_000


@cache
def _chat():
    return passages(CHAT)


def _lines_of(*paths):
    return cycle("\n\n".join(passages(*paths)).splitlines(keepends=True))


def prose():
    return _lines_of(*english_books())


def records():
    yield "["
    for number, text in enumerate(cycle(_chat())):
        yield "," * bool(number) + json.dumps({"number": number, "room": "help", "text": text})


def rows():
    yield "number,date,room,text\n"
    for number, text in enumerate(cycle(_chat())):
        line = io.StringIO()
        csv.writer(line).writerow([number, "2024-05-01T12:00:00", "help", text])
        yield line.getvalue()


def export():
    """As DiscordChatExporter writes it, less the fields that would only make it easier."""
    yield '{"guild": {"id": "1"}, "channel": {"id": "2"}, "messages": ['
    for number, text in enumerate(cycle(_chat())):
        author = {"id": str(FIRST_ID + number % 500)}
        message = {"id": str(FIRST_ID + number), "content": text, "author": author}
        yield "," * bool(number) + json.dumps(message, separators=",:")


def distinct():
    return (f"w{number:x}. " for number in count())


def long_distinct():
    """Under a million words in 100 MB, each as long as a word may be."""
    return (f"{number * 0x9E3779B1 % 2**32:08x}" * 12 + "end." + " " * 6 for number in count())


def both_limits():
    """Nearly 12 million words in 100 MB, nearly a million of them distinct."""
    for number in count():
        words = (f"w{(number * 10 + place) ** 2 % 1_970_003:06x}" for place in range(10))
        yield " ".join(words) + " " * 8 + "\n"


def short_rows():
    """Nearly the three million rows that a file may have, and 12 million words."""
    yield "number,room,text\n"
    for number in count():
        yield f"{number:07},help,this is number {number % 500_000:06}.\n"


def unspaced():
    while True:
        yield "abcdefghij" * 1000


def chinese():
    return ("".join(line.split()) for line in _lines_of(book("zh-xiyouji")))


KINDS = {
    "Prose": (prose, "prose.txt", ""),
    "JSON": (records, "records.json", "]"),
    "CSV": (rows, "rows.csv", ""),
    "Discord export with ids": (export, "export.json", "]}"),
    "All-distinct words": (distinct, "distinct.txt", ""),
    "All-distinct words of 100 characters": (long_distinct, "long.txt", ""),
    "Near both word limits": (both_limits, "both.txt", ""),
    "Three million rows": (short_rows, "short.csv", ""),
    "No white space, Latin": (unspaced, "unspaced.txt", ""),
    "No white space, Chinese": (chinese, "chinese.txt", ""),
}


def large_file(kind, size):
    """A name and at most `size` bytes."""
    lines, name, ending = KINDS[kind]
    data = io.BytesIO()
    for line in map(str.encode, lines()):
        if data.tell() + len(line) + len(ending) > size:
            break
        data.write(line)
    return name, data.getvalue() + ending.encode()


def _paragraphs(size):
    """About `size` characters of a long book."""
    text = passages(book("war-and-peace"))[0]
    paragraphs = (text * (1 + size // len(text)))[:size].split("\n\n")
    return [" ".join(paragraph.split()) for paragraph in paragraphs]


def _groups(items, size):
    return [items[at : at + size] for at in range(0, len(items), size)]


def _tagged(paragraphs):
    return "".join(f"<p>{html.escape(paragraph)}</p>\n" for paragraph in paragraphs)


def _each(template):
    return lambda texts: "".join(template.format(*item) for item in enumerate(texts)).encode()


def _slack(texts):
    messages = [{"type": "message", "ts": "1.2", "text": text} for text in texts]
    days = enumerate(_groups(messages, 10))
    return zipped(
        {"channels.json": "[]"} | {f"{n}/2024-03-05.json": json.dumps(d) for n, d in days}
    )


def _pdf(texts):
    lines = [line for text in texts for line in textwrap.wrap(text, 90)]
    return pdf([pdf_page(page) for page in _groups(lines, 55)])


FORMATS = {
    "texts.zip": lambda texts: zipped(
        {f"{n}.txt": "\n\n".join(group) for n, group in enumerate(_groups(texts, 20))}
    ),
    "slack.zip": _slack,
    "book.txt.gz": lambda texts: gzip.compress("\n\n".join(texts).encode(), 1),
    "book.docx": lambda texts: docx("".join(map(word_paragraph, texts))),
    "book.epub": lambda texts: epub([_tagged(group) for group in _groups(texts, 100)]),
    "book.html": lambda texts: f"<html>{_tagged(texts)}".encode(),
    "book.xml": lambda texts: f"<book>{_tagged(texts)}</book>".encode(),
    "book.pdf": _pdf,
    "chat.log": _each("10:01 <user{}> {}\n"),
    "verses.txt": lambda texts: "".join(
        f"1:{n % 99} {text}\n" for n, text in enumerate(texts)
    ).encode(),
    "fortunes.txt": _each("{1}\n%\n"),
    "film.ass": _each("Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{1}\n"),
    "film.sbv": _each("0:00:01.000,0:00:02.000\n{1}\n\n"),
}
USUAL_SIZE = 1_000_000  # characters: a long novel
# Linux would count the memory of the process that started this one in getrusage's figure.
_MEASURE = """
import os, re, resource, sys
from pathlib import Path
from bot.services.files import File, model_of_files
from bot.settings import Settings
model_of_files(Settings(), [File(sys.argv[1], Path(sys.argv[1]).read_bytes())])
peak = int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
print(sum(os.times()[:4]), peak + resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _cost(name, texts):
    """Processor seconds and peak MB of a process that builds the model, with its parser's."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / name).write_bytes(FORMATS[name](texts))
        output = subprocess.check_output([sys.executable, "-c", _MEASURE, path], cwd=ROOT)
    seconds, kilobytes = map(float, output.split())
    return seconds, kilobytes / 1024


def main(names=FORMATS):
    usual, large = _paragraphs(USUAL_SIZE), _paragraphs(10 * USUAL_SIZE)

    def row(name):
        (seconds, mb), (more_seconds, more_mb) = _cost(name, usual), _cost(name, large)
        time = duration(seconds), duration(more_seconds), times(more_seconds / seconds)
        return name, *time, f"{mb:.0f} MB", f"{more_mb:.0f} MB"

    head = ["File", "1 MB of text", "10 MB", "Ratio", "Peak, 1 MB", "Peak, 10 MB"]
    table("A model from each format", head, map(row, names))


if __name__ == "__main__":
    main(sys.argv[1:] or FORMATS)

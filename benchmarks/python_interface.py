"""Every method of `Chain`, and every unit and format, on a corpus, books and chat."""

import random
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.beside_markovify import all_books
from benchmarks.report import duration, table, timed
from benchmarks.texts import CHAT, ROOT, book
from bot import Chain

REPEATS = 11


def _measure(path):
    chains = []
    figures = {"`from_files`": timed(lambda: chains.append(Chain.from_files(path)))}
    [chain], rng = chains, random.Random(0)
    figures["The first text"] = timed(chain.say)
    texts = [chain.say(length=30) for _ in range(REPEATS)]
    words = [word for word in chain.say(length=500, order=2).split() if word.isalpha()]
    works = {
        "`say`, 30 words": lambda: chain.say(rng.choice(words), 30),
        "`say`, anywhere": lambda: chain.say(rng.choice(words), 30, anywhere=True),
        "`say`, order 2": lambda: chain.say(rng.choice(words), 30, order=2),
        "`say`, 1,000 words": lambda: chain.say(length=1000),
        "`say`, 3 sentences": lambda: chain.say(length="3 sentences"),
        "`say`, 140 characters": lambda: chain.say(length="140 characters"),
        "`say`, 5 titles in Markdown": lambda: chain.say(length="5 titles", format="markdown"),
        "`say`, 5 items in JSON": lambda: chain.say(length="5 items", format="json"),
        "`say`, 2 paragraphs in HTML": lambda: chain.say(length="2 paragraphs", format="html"),
        "`say`, lorem ipsum 50": lambda: chain.say("lorem ipsum", 50),
        "`explain`": lambda: chain.explain(rng.choice(texts)),
        "`next`": lambda: chain.next(rng.choice(words)),
        "`rate`": lambda: chain.rate(rng.choice(texts)),
        "`matrix`": lambda: chain.matrix(around=rng.choice(words)),
        "Adding a sentence": lambda: chain + Chain.from_text(rng.choice(texts)),
    }
    for name, work in works.items():
        figures[name] = median(timed(work) for _ in range(REPEATS))
    return figures


def main() -> None:
    rows = defaultdict(list)
    with TemporaryDirectory() as folder:
        paths = {
            "A corpus": ROOT / "corpora" / "knight.txt",
            "A book": book("moby-dick"),
            "All the books": all_books(Path(folder)),
        } | ({"The chat log": CHAT} if CHAT.exists() else {})
        for path in paths.values():
            for name, seconds in _measure(path).items():
                rows[name].append(duration(seconds))
    table("From Python", ["Work", *paths], [[name, *cells] for name, cells in rows.items()])

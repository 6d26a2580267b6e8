"""How well `order: auto` reads beside markovify: `python -m benchmarks.quality`.

Prints the tables of docs/benchmarks.md, and exits with 1 if a figure is past its limit.
"""

import argparse
import math
import random
import sys
import time
from collections.abc import Callable, Iterator
from itertools import repeat
from pathlib import Path

import markovify
import numpy as np

from benchmarks import measures, texts
from benchmarks.peer import peer_of, sentence_from, text_from
from bot.markov.index.build import Builder
from bot.markov.index.model import Model
from bot.markov.text.words import PASSAGE_END
from bot.markov.writing.generate import generate
from bot.markov.writing.request import Request

TUNING = "alice-in-wonderland", "pride-and-prejudice", "don-quixote"
KEPT_ASIDE = (
    "treasure-island",
    "frankenstein",
    "sherlock-holmes-adventures",
    "moby-dick",
    "war-and-peace",
)
STARTS = {"knight": "the", "lorem": "sed", "office": "the", "banter": "i"}
TEXTS = 200
BOOK_WORDS, CHAT_WORDS = 30, 12
LARGE = 100_000


def ours(model: Model, start: str, length: int | None, seed: int, order: int | None = None) -> str:
    """Each text is a call of its own, as from a command, so none knows of the others."""
    return next(generate(model, Request(start, length, order=order), np.random.default_rng(seed)))


def plain_words(model: Model) -> Iterator[str]:
    """Words without punctuation, drawn from the running text."""
    rng = np.random.default_rng(0)
    while True:
        words = model.vocabulary.spell(model.ids[rng.choice(model.order, 100)])
        yield from filter(str.isalpha, words)


def peer_texts(peer: markovify.Text, starts: Iterator[str], length: int) -> list[str]:
    """From the first words that it can start with, which are then our starts too."""
    random.seed(0)
    written = (text_from(peer, start, length) for start in starts)
    return [text for text, _ in zip(filter(None, written), range(TEXTS), strict=False)]


def compare(path: Path, perplexity: Callable[[list[str]], float] | None) -> Iterator[str]:
    """Prints one row of the table, and yields what is past its limit."""
    passages = texts.passages(path)
    model, length = texts.model_of(passages), CHAT_WORDS if path == texts.CHAT else BOOK_WORDS
    peer = peer_of(passages)

    def both(starts: Iterator[str]) -> tuple[list[str], list[str]]:
        theirs = peer_texts(peer, starts, length)
        return [
            ours(model, text.split()[0], length, seed) for seed, text in enumerate(theirs)
        ], theirs

    written, theirs = both(plain_words(model))
    variety, same_start = (
        measures.distinct_share(own) / measures.distinct_share(peers)
        for own, peers in [(written, theirs), both(repeat("i" if model.is_chat else "The"))]
    )
    ratio = perplexity(written) / perplexity(theirs) if perplexity else math.nan
    copy = measures.longest_copy(written, passages)
    last_words = {word for passage in passages for word in passage.split()[-1:]}
    complete = np.mean([measures.is_complete(text, last_words) for text in written])
    exact = np.mean([len(text.split()) == length for text in written])
    print(
        f"| {path.stem} | {model.words:,} | {ratio:.2f} "
        f"| {copy} / {measures.longest_copy(theirs, passages)} | {variety:.2f} | {same_start:.2f} "
        f"| {complete:.1%} | {exact:.1%} |",
        flush=True,
    )
    missed = {
        "perplexity": ratio > (0.65 if model.words >= LARGE else 0.85),
        "longest copy": copy > 7,
        "distinct 4-grams": min(variety, same_start) < 0.95,
        "complete": complete < 0.98,
        "exact length": exact < 1,
    }
    yield from (f"{path.stem}: {figure}" for figure, is_past in missed.items() if is_past)


def favourites(name: str, start: str) -> Iterator[str]:
    """How many texts with one start share the five words that most of them have."""
    model = bundled(name)
    length = None if model.is_chat else BOOK_WORDS
    share = measures.commonest_share([ours(model, start, length, seed) for seed in range(TEXTS)])
    print(f"| {name} | {start} | {share:.1%} |", flush=True)
    if share > 0.05:
        yield f"{name}: commonest five words"


def channel(size: int) -> Iterator[str]:
    """How new the messages are that come of the log's first ones, with banter and without."""
    messages, builder = texts.passages(texts.CHAT)[:size], Builder()
    builder.add("".join(text + PASSAGE_END for text in messages).encode(), range(1, size + 1))
    model, cells = builder.finish(), []
    for support in bundled("banter"), None:
        written = [
            next(generate(model, Request(), np.random.default_rng(seed), support=support))
            for seed in range(TEXTS)
        ]
        copied, distinct = measures.copied_share(written, messages), len(set(written)) / TEXTS
        cells += [f"{copied:.0%}", f"{distinct:.0%}"]
        if copied or distinct < 0.8:
            yield f"{size:,} messages: copied or distinct"
    print(f"| {size:,} | {' | '.join(cells)} |", flush=True)


def bundled(name: str) -> Model:
    return texts.model_of(texts.passages(texts.ROOT / "corpora" / f"{name}.txt"))


def race(name: str, paths: list[Path], limit: float) -> Iterator[str]:
    """Times 30 words beside one sentence of markovify's, from words that open its sentences."""
    passages = texts.passages(*paths)
    model, peer = texts.model_of(passages), peer_of(passages)
    random.seed(0)
    usable = (word for word in plain_words(model) if sentence_from(peer, word))
    starts = [next(usable) for _ in range(TEXTS // 2)]

    def milliseconds(write: Callable[[int, str], object]) -> float:
        random.seed(0)
        began = time.process_time()
        for seed, start in enumerate(starts):
            write(seed, start)
        return (time.process_time() - began) * 1000 / len(starts)

    rounds = [
        (
            milliseconds(lambda seed, start: ours(model, start, BOOK_WORDS, seed)),
            milliseconds(lambda _, start: sentence_from(peer, start)),
        )
        for _ in range(5)
    ]
    own, peers = np.min(rounds, axis=0)
    print(f"| {name} | {own:.2f} ms | {peers:.1f} ms | {own / peers:.3f} |", flush=True)
    if own / peers > limit:
        yield f"{name}: time"


def heading(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n| --- |" + " --: |" * (len(columns) - 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="use the books meant for tuning")
    parser.add_argument(
        "--no-judge", action="store_true", help="skip perplexity, which needs torch"
    )
    options, perplexity = parser.parse_args(), None
    if not options.no_judge:
        from benchmarks.judge import Judge

        perplexity = Judge().perplexity
    books = [texts.book(name) for name in (TUNING if options.tuning else KEPT_ASIDE)]
    heading(
        "Source", "Words", "Perplexity", "Longest copy", "4-grams", "One start", "Complete", "Exact"
    )
    missed = [figure for path in [*books, texts.CHAT] for figure in compare(path, perplexity)]
    heading("Corpus", "Start", "Commonest five words")
    missed += [figure for name, start in STARTS.items() for figure in favourites(name, start)]
    heading("Messages", "Copied", "Distinct", "Copied, without banter", "Distinct, without banter")
    missed += [figure for size in (300, 1000, 50_000) for figure in channel(size)]
    heading("Model", "`auto`", "markovify", "Ratio")
    missed += race("Don Quixote", [texts.book("don-quixote")], 1)
    missed += race("All English books", texts.english_books(), 0.25)
    if missed:
        sys.exit("Past the limit: " + "; ".join(missed))


if __name__ == "__main__":
    main()

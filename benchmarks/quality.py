"""How well `order: auto` reads beside markovify: `python -m benchmarks.quality`.

Prints the tables of docs/benchmarks.md, and exits with 1 if a figure is past its limit.
"""

import argparse
import random
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import markovify
import numpy as np

from benchmarks import measures, texts
from benchmarks.judge import Judge
from benchmarks.peer import peer_of, sentence_from, text_from
from bot.markov.index.model import FIRST_WORD, Model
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
TEXTS = 200
BOOK_WORDS, CHAT_WORDS = 30, 12
LARGE = 100_000


def ours(model: Model, start: str, length: int, seed: int, order: int | None = None) -> str:
    """Each text is a call of its own, as from a command, so none knows of the others."""
    return next(generate(model, Request(start, length, order=order), np.random.default_rng(seed)))


def plain_words(model: Model) -> Iterator[str]:
    """Words without punctuation, drawn from the running text."""
    rng = np.random.default_rng(0)
    while True:
        words = model.vocabulary.spell(model.ids[rng.choice(model.order, 100)])
        yield from filter(str.isalpha, words)


def peer_texts(model: Model, peer: markovify.Text, length: int) -> list[str]:
    """From the first words that it can start with, which are then our starts too."""
    random.seed(0)
    written = (text_from(peer, start, length) for start in plain_words(model))
    return [text for text, _ in zip(filter(None, written), range(TEXTS), strict=False)]


def compare(path: Path, judge: Judge) -> Iterator[str]:
    """Prints one row of the table, and yields what is past its limit."""
    passages = texts.passages(path)
    model, length = texts.model_of(passages), CHAT_WORDS if path == texts.CHAT else BOOK_WORDS
    theirs = peer_texts(model, peer_of(passages), length)
    written = [ours(model, text.split()[0], length, seed) for seed, text in enumerate(theirs)]
    perplexity, peer_perplexity = judge.perplexity(written), judge.perplexity(theirs)
    ratio = perplexity / peer_perplexity
    variety = measures.distinct_share(written) / measures.distinct_share(theirs)
    copy = measures.longest_copy(written, passages)
    last_words = {word for passage in passages for word in passage.split()[-1:]}
    complete = np.mean([measures.is_complete(text, last_words) for text in written])
    ids = np.random.default_rng(0).integers(FIRST_WORD, len(model.vocabulary), 5 * TEXTS)
    starts = enumerate(model.vocabulary.spell(ids))
    exact = np.mean(
        [len(ours(model, word, length, seed).split()) == length for seed, word in starts]
    )
    print(
        f"| {path.stem} | {model.words:,} | {perplexity:.0f} / {peer_perplexity:.0f} | {ratio:.2f} "
        f"| {copy} / {measures.longest_copy(theirs, passages)} | {variety:.3f} "
        f"| {complete:.1%} | {exact:.1%} |",
        flush=True,
    )
    met = {
        "perplexity": ratio <= (0.65 if model.words >= LARGE else 0.85),
        "longest copy": copy <= 7,
        "distinct 4-grams": variety >= 0.95,
        "complete": complete >= 0.98,
        "exact length": exact == 1,
    }
    yield from (f"{path.stem}: {figure}" for figure, good in met.items() if not good)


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="use the books meant for tuning")
    books = [texts.book(name) for name in (TUNING if parser.parse_args().tuning else KEPT_ASIDE)]
    judge = Judge()
    print("| Source | Words | Perplexity | Ratio | Longest copy | 4-grams | Complete | Exact |")
    print("| --- |" + " --: |" * 7)
    missed = [figure for path in [*books, texts.CHAT] for figure in compare(path, judge)]
    print("\n| Model | `auto` | markovify | Ratio |\n| --- |" + " --: |" * 3)
    missed += race("Don Quixote", [texts.book("don-quixote")], 0.5)
    missed += race("All English books", texts.english_books(), 0.1)
    if missed:
        sys.exit("Past the limit: " + "; ".join(missed))


if __name__ == "__main__":
    main()

"""Plots text quality against the size of the source: `python -m benchmarks.growth`."""

from itertools import islice
from pathlib import Path
from tempfile import gettempdir

import numpy as np
from matplotlib.figure import Figure

from benchmarks import measures, texts
from benchmarks.judge import Judge
from benchmarks.quality import BOOK_WORDS, TEXTS, ours, plain_words

PICTURE = Path(gettempdir()) / "lorem-quality.png"
SIZES = 1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000, None
ORDERS = {"order 1": (1, "#999999"), "order 2": (2, "#e69f00"), "auto": (None, "#0072b2")}
FIRST = texts.book("david-copperfield")  # Every size up to 300,000 words is of this one book.
FRONT_MATTER = 2_000  # Words, left out so that the smallest sources are not a table of contents.


def first_words(books: list[list[str]], size: int | None) -> list[str]:
    """The passages that hold so many words, or all of them."""
    passages = []
    for words in books:
        passages.append(" ".join(words[:size]))
        if size is not None and (size := size - len(words)) <= 0:
            break
    return passages


def main() -> None:
    paths = sorted(texts.english_books(), key=lambda path: path != FIRST)
    books = [book.split() for book in texts.passages(*paths)]
    del books[0][:FRONT_MATTER]
    judge, sizes = Judge(), []
    results: dict[str, list[tuple[float, float]]] = {name: [] for name in ORDERS}
    for size in SIZES:
        passages = first_words(books, size)
        model = texts.model_of(passages)
        sizes.append(model.words)
        starts = list(enumerate(islice(plain_words(model), TEXTS)))
        for name, (order, _) in ORDERS.items():
            written = [ours(model, start, BOOK_WORDS, seed, order) for seed, start in starts]
            figures = judge.perplexity(written), measures.longest_copy(written, passages)
            results[name].append(figures)
            print(f"{model.words:>9,} words, {name}: {figures[0]:.0f}, copies {figures[1]}")

    figure = Figure(figsize=(10, 3.8), layout="constrained")
    reading, copying = figure.subplots(1, 2, sharex=True)
    for name, (_, colour) in ORDERS.items():
        for axes, values in zip((reading, copying), np.transpose(results[name]), strict=True):
            axes.plot(sizes, values, "o-", color=colour, label=name)
    reading.set_title("Perplexity under distilgpt2 (lower reads better)")
    copying.set_title(f"Longest copied run in {TEXTS} texts of {BOOK_WORDS} words")
    for axes in reading, copying:
        axes.set(xscale="log", xlabel="Words in the source", ylim=0)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    copying.legend(frameon=False)
    figure.savefig(PICTURE, dpi=110)


if __name__ == "__main__":
    main()

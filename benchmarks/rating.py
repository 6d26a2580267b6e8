"""How often the rating's score puts unseen text of a source above text that is not of it.

A source is the first nine tenths of a book or of the chat log, and the unseen text is from the last
tenth. The score's constants and its table of usual English come from the other English books.
"""

import random
from collections import Counter
from itertools import pairwise
from statistics import mean, median

from benchmarks import texts
from benchmarks.report import table
from bot.markov.analysis.rating import rate

BOOKS = "pride-and-prejudice moby-dick dracula treasure-island middlemarch anna-karenina".split()  # noqa: SIM905
CHAT_MESSAGES = 30_000
LENGTHS = 10, 30, 100
TRIALS = 500


def stretch(words, length, rng):
    start = rng.randrange(len(words) - length)
    return words[start : start + length]


def trials(model, learned, unseen, others, length, count, rng):
    """For each trial, the scores of unseen text, its shuffle, another's text and a common pair."""
    common = [pair for pair, _ in Counter(pairwise(learned)).most_common(20)]
    for _ in range(count):
        real = stretch(unseen, length, rng)
        rivals = (
            rng.sample(real, length),
            stretch(rng.choice(others), length, rng),
            rng.choice(common),
        )
        yield [rate(model, " ".join(words)).score for words in (real, *rivals)]


def main():
    sources = {name: " ".join(texts.passages(texts.book(name))).split("\n") for name in BOOKS}
    sources["chat"] = texts.passages(texts.CHAT)[:CHAT_MESSAGES]
    words = {name: " ".join(lines).split() for name, lines in sources.items()}
    results = {length: {} for length in LENGTHS}
    for name, lines in sources.items():
        cut = len(lines) * 9 // 10
        model = texts.model_of(lines[:cut] if name == "chat" else ["\n".join(lines[:cut])])
        learned, unseen = (" ".join(part).split() for part in (lines[:cut], lines[cut:]))
        others = [words[other] for other in BOOKS if other != name]
        for length in LENGTHS:
            rng = random.Random(length)
            results[length][name] = list(
                trials(model, learned, unseen, others, length, TRIALS, rng)
            )

    head = (
        "Source",
        "Its shuffle",
        "Another author",
        "Two common words",
        "Median scores of the four",
    )
    for length, by_source in results.items():
        by_source["all"] = [trial for some in by_source.values() for trial in some]
        rows = (
            [
                name,
                *(f"{mean(trial[0] > trial[rival] for trial in some):.0%}" for rival in (1, 2, 3)),
                " ".join(f"{median(scores):.2f}" for scores in zip(*some, strict=True)),
            ]
            for name, some in by_source.items()
        )
        table(f"How often {length} unseen words of a source outrank", head, rows)

"""Compares sampled Latin with the classic Lorem ipsum passage: `python -m benchmarks.latin`."""

import numpy as np

from benchmarks import texts
from bot.markov.analysis.rating import rate
from bot.markov.index.model import Model
from bot.markov.text.words import ends_sentence, fold
from bot.markov.writing.generate import generate
from bot.markov.writing.request import Request

TEXTS = 200


def describe(name: str, samples: list[str], classic: Model) -> None:
    words = [word for sample in samples for word in sample.split()]
    letters = np.mean([len(fold(word)) for word in words if fold(word).isalpha()])
    sentence = len(words) / sum(map(ends_sentence, words))
    cosine = np.mean([rate(classic, sample).cosine for sample in samples])
    print(f"| {name} | {letters:.1f} | {sentence:.1f} | {cosine:.3f} |")


def main() -> None:
    passage = texts.passages(texts.book("lorem-ipsum"))
    classic = texts.model_of(passage)
    sources = {
        "the `lorem` corpus": [texts.ROOT / "corpora" / "lorem.txt"],
        "Cicero, *De finibus*": [texts.book(f"la-cicero-de-finibus-{n}") for n in range(1, 6)],
    }
    print("| Text | Letters a word | Words a sentence | Cosine |\n| --- | --: | --: | --: |")
    describe("The classic passage", passage, classic)
    for name, paths in sources.items():
        model, request = texts.model_of(texts.passages(*paths)), Request(words=classic.words)
        samples = list(generate(model, request, np.random.default_rng(0), TEXTS))
        describe(f"`auto` from {name}", samples, classic)


if __name__ == "__main__":
    main()

"""Small models for the engine's tests, and the awkward texts to make them from."""

import numpy as np
from hypothesis import strategies as st

from bot.markov.index.build import Builder
from bot.markov.index.model import END, FIRST_WORD, GAP
from bot.markov.text.words import PASSAGE_END

PIECES = [
    *"a a a b b c A b. Mr. “a,” don’t don't ß SS é ... :-) 😀 👨‍👩‍👧 1️⃣ ❤️ a-b नमस्ते 한국어".split(),  # noqa: SIM905
    *["eightchr", "eightchrs", "sixteen_bytes_16", "sixteen_bytes_16x", "x" * 101, "я" * 100],
    *[
        "今日は",
        "天気です。",
        "「猫が",
        "我们",
        "天氣很好，",
        "สวัสดีครับ",
        "<:party:1200000000000000061>",
    ],
]
SPACES = [" "] * 6 + ["", "\n", "\n\n", "\xa0", "\u3000"]
awkward_texts = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from(SPACES)), max_size=25
).map(lambda pairs: "".join(piece + space for piece, space in pairs))
repetitive_texts = st.lists(st.sampled_from("aaaab"), max_size=30).map(" ".join)
texts = awkward_texts | repetitive_texts


def learn(passages, base=None, **options):
    """A model of messages, from a dict by key or from a list, whose keys count from 1."""
    if not isinstance(passages, dict):
        passages = dict(enumerate(passages, 1))
    builder = Builder(base, **options)
    builder.add("".join(text + PASSAGE_END for text in passages.values()).encode(), list(passages))
    return builder.finish()


def spelled(model):
    """The words of each passage, with None for a GAP."""
    return [
        [None if word == GAP else model.vocabulary[word] for word in model.ids[start:][:length]]
        for start, length in zip(model.passage_starts, model.passage_lengths, strict=True)
    ]


def ids_of(model, text):
    return [model.vocabulary.find(word) for word in text.split()]


def naive_order(model):
    ids = model.ids.tolist()

    def following(position):
        words = ids[position : position + 8]
        return words[
            : min((i + 1 for i, word in enumerate(words) if word in (END, GAP)), default=8)
        ]

    return sorted((p for p, word in enumerate(ids) if word >= FIRST_WORD), key=following)


def assert_same(model, expected):
    for owner, other, names in [
        (model.vocabulary, expected.vocabulary, "text offsets ends"),
        (model, expected, "ids rows passage_starts keys paragraph_starts order"),
    ]:
        for name in names.split():
            np.testing.assert_array_equal(
                getattr(owner, name), getattr(other, name), name, strict=True
            )


def chatter(messages, seed=0, words=3000):
    """Messages of made-up words, a few of them common and most of them rare."""
    rng = np.random.default_rng(seed)
    return [
        " ".join(f"w{number}" for number in rng.zipf(1.4, rng.integers(1, 15)) % words)
        for _ in range(messages)
    ]

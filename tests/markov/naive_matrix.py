"""The matrix and the rating by their definitions, in plain Python, and texts to try them on."""

import math
import re
from collections import Counter, defaultdict
from itertools import pairwise

from hypothesis import strategies as st

from bot.markov.index.build import Builder
from bot.markov.text.words import PASSAGE_END

BLOCKED = "bad"
WORDS = ["a", "b", "c", "A", "a,", "b.", "“A", "a-b", "c's", "...", "3.14", "_b_", "Я!", BLOCKED]
passage = st.lists(st.sampled_from(WORDS), min_size=1, max_size=25).map(" ".join)
passages = st.lists(passage.map("a {}".format) | passage.map("{} b".format), min_size=1, max_size=4)


def model_of(*texts):
    """One passage a text, with keys from 1."""
    builder = Builder(blocked=frozenset([BLOCKED]))
    block = "".join(text + PASSAGE_END for text in texts)
    builder.add(block.encode(), range(1, len(texts) + 1))
    return builder.finish()


def tokens_of(text, convention):
    if convention == "words":
        return text.split()
    return re.findall(r"[^\W_]+(?:'[^\W_]+)*|\S", text.lower())


def occurrences(texts, convention):
    """In order of first appearance."""
    return Counter(t for text in texts for t in tokens_of(text, convention) if t != BLOCKED)


def counts(texts, convention):
    """C[u][v], with None for the end column."""
    rows = defaultdict(Counter)
    for text in texts:
        tokens = tokens_of(text, convention)
        if convention == "words":
            tokens.append(tokens[-1] if len(texts) == 1 else None)
        for u, v in pairwise(tokens):
            if BLOCKED not in (u, v):
                rows[u][v] += 1
    return rows


def chances(texts, convention):
    """P[u, v], where it is not zero."""
    rows = counts(texts, convention)
    return {(u, v): n / row.total() for u, row in rows.items() for v, n in row.items()}


def cosine(one, other):
    product = sum(chance * other.get(pair, 0) for pair, chance in one.items())
    return product and product / math.hypot(*one.values()) / math.hypot(*other.values())


def longest_copy(texts, text):
    """Its length, and the key of the first passage with one that long."""
    words, best = text.split(), (0, None)
    for key, source in enumerate(texts, 1):
        lengths = [0] * (len(words) + 1)
        for word in source.split():
            matches = zip(words, lengths, strict=False)
            lengths = [0, *(n + 1 if ours == word != BLOCKED else 0 for ours, n in matches)]
            if max(lengths) > best[0]:
                best = max(lengths), key
    return best

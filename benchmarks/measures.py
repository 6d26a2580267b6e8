"""Measures of sampled text that need no judge. They share no code with the sampler."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

_PAIRS = "()", "[]", "{}", "“”", "«»"
_SMILEY = re.compile(r"(?<!\S)>?[:;=]['-]?[()\[\]]+(?!\w)|(?<=\w)[:;]-?[()]+(?!\S)")
_SENTENCE_END = re.compile(r"[.!?…][\"'”’»)\]_*]*$")


def grams(words: Sequence[str], size: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[shift:] for shift in range(size)), strict=False)


def distinct_share(texts: Sequence[str]) -> float:
    """Of all the texts' 4-grams together."""
    every = [gram for text in texts for gram in grams(text.split(), 4)]
    return len(set(every)) / len(every)


def longest_copy(texts: Sequence[str], passages: Sequence[str]) -> int:
    """The longest run of words of any text that stands in one passage."""
    source = [passage.split() for passage in passages]
    lines = [text.split() for text in texts]

    def is_copied(size: int) -> bool:
        ours = {gram for words in lines for gram in grams(words, size)}
        return any(not ours.isdisjoint(grams(words, size)) for words in source)

    size = 7  # The likely answer, since each look reads the whole source.
    while size and not is_copied(size):
        size -= 1
    while is_copied(size + 1):
        size += 1
    return size


def is_complete(text: str, last_words: set[str]) -> bool:
    """Whether it ends as a sentence or some passage does, with its marks matched."""
    ended = bool(_SENTENCE_END.search(text)) or text.split()[-1] in last_words
    return ended and is_matched(text)


def is_matched(text: str) -> bool:
    """Smileys are not brackets, and a closing single quote may be an apostrophe."""
    text = _SMILEY.sub("", text)
    for opener, closer in _PAIRS:
        depth = 0
        for character in text:
            depth += (character == opener) - (character == closer)
            if depth < 0:
                return False
        if depth:
            return False
    closed = len(re.findall(r"(?<=\S)’(?!\w)", text))
    surely_closed = len(re.findall(r"[.,;!?]’(?!\w)", text))
    return text.count('"') % 2 == 0 and surely_closed <= text.count("‘") <= closed


def copied_share(messages: Sequence[str], passages: Sequence[str]) -> float:
    """Of messages of three words or more, those of which one run of the source covers over 70%."""
    source = "\n".join(f" {' '.join(passage.split())} " for passage in passages)

    def is_copied(words: list[str]) -> bool:
        size = min(round(0.7 * len(words)), 7) + 1
        return any(f" {' '.join(gram)} " in source for gram in grams(words, size))

    long_enough = [words for message in messages if len(words := message.split()) >= 3]
    return sum(map(is_copied, long_enough)) / len(long_enough)


def commonest_share(texts: Sequence[str]) -> float:
    """Of the texts, those that hold the five words in a row that most of them do."""
    holding = Counter(gram for text in texts for gram in set(grams(text.split(), 5)))
    return max(holding.values()) / len(texts)

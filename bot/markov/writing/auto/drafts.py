"""The things that `auto`'s search passes around."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.markov.writing.auto.joins import Join

Phrase = tuple[int, int, int]


def phrases(words: Sequence[int]) -> frozenset[Phrase]:
    return frozenset(zip(words, words[1:], words[2:], strict=False))


class Goal(NamedTuple):
    """How many words to add, and whether they must finish a chat message."""

    fewest: int
    most: int
    message: bool = False


@dataclass(slots=True)
class Draft:
    words: tuple[int, ...]  # The context and what was added, with END where a passage ended.
    due: str = ""  # Closing quotes and brackets.
    position: int = 0  # In the model, of the last word. 0 if that is not known.
    voice: float = 0  # Positive if that word is from speech, negative if from narration.
    length: int = 0  # Words added.
    cost: float = 0
    faults: int = 0  # Jumps, copies, unmatched marks, and stopping in mid-sentence.
    phrases: frozenset[Phrase] = frozenset()
    joins: Sequence[Join] = ()  # Empty once it is finished.
    rate: float = 0  # The cost a word, counting the join that has to come next.


class Run(NamedTuple):
    """Words of the model that could follow a draft."""

    draft: Draft
    join: Join
    words: tuple[int, ...]
    position: int  # Of the last word.
    voice: float
    cost: float  # Of the draft with these words.
    ends_passage: bool

"""`order: auto`: writes a paragraph or a chat message, a stretch at a time."""

from collections.abc import Sequence

import numpy as np

from bot.markov.index.model import END, Model
from bot.markov.text import quotes
from bot.markov.writing.auto.beam import Effort, Search
from bot.markov.writing.auto.drafts import Draft, Goal, Phrase, phrases
from bot.markov.writing.auto.joins import LONGEST_COPY

_STRETCH = Goal(15, 40)  # A search's work grows faster than its length, so long text takes many.
_SHORT = 10  # Fewer words than this had better stop in mid-sentence than jump.
_MESSAGE_WORDS = 3, 30
_MESSAGE_SLACK = 5  # Words that a message may run over in order to end as one does.

_USUAL = Effort(back=100, width=2, made=3, breadth=1)
# A fault is most often at the very end, so these redo as little as they can.
_HARDER = Effort(9, 3, 6, 2), Effort(18, 6, 12, 3), Effort(100, 10, 20, 6)
_LAST_RESORT = Effort(9, 4, 8, 6, jumps=True)


class Writer:
    """One text. It remembers what it has said, so as not to say it again."""

    def __init__(self, model: Model, rng: np.random.Generator) -> None:
        self._model = model
        self._rng = rng
        self._tail = Draft(())  # The end of the text, from which the next search sets out.
        self._said: set[Phrase] = set()
        self._failures = 0  # Stretches in a row that kept a fault.

    def paragraph(self, start: Sequence[int], length: int) -> list[int]:
        """Exactly `length` words from `start` on, with END between two where a passage ended."""
        words, left = self._begin(start), length - len(start)
        while left:
            goal = _STRETCH
            if self._model.is_chat:
                goal = _message(message_length(self._model, self._rng))
            if left < goal.most + _SHORT:
                goal = Goal(left, left)
            added = self._add(goal, may_jump=length >= _SHORT)
            words += added
            left -= len(added) - added.count(END)
        return words

    def message(self, start: Sequence[int], length: int) -> list[int]:
        """One chat message that opens with `start`, of about `length` words."""
        words = self._begin(start) + self._add(_message(length - len(start)), may_jump=False)
        return words[: [*words, END].index(END)]

    def _begin(self, start: Sequence[int]) -> list[int]:
        self._tail.words += tuple(start)
        self._tail.due, _ = quotes.follow_all("", [self._model.vocabulary[word] for word in start])
        self._said |= phrases(start)
        return list(start)

    def _add(self, goal: Goal, may_jump: bool) -> list[int]:
        # Some models allow no faultless text, and trying hard at every stretch would only be slow.
        efforts = [_USUAL, *(_HARDER if self._failures < 2 else ()), *[_LAST_RESORT] * may_jump]
        tail = self._tail
        best = Search(self._model, goal, self._said, self._rng).best(tail, efforts)
        self._tail = Draft(best.words[-LONGEST_COPY:], best.due, best.position, best.voice)
        self._said |= best.phrases
        self._failures = self._failures + 1 if best.faults else 0
        return list(best.words[len(tail.words) :])


def message_length(model: Model, rng: np.random.Generator) -> int:
    """The length of some message of the model, within reason."""
    first = model.passage_starts[rng.integers(model.passages)]
    words: list[int] = model.ids[first : first + _MESSAGE_WORDS[1]].tolist()
    return max([*words, END].index(END), _MESSAGE_WORDS[0])


def _message(length: int) -> Goal:
    return Goal(max(length, 1), max(length, 1) + _MESSAGE_SLACK, message=True)

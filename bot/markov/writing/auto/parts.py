"""A model's sentences, and stretches of them. In chat, a message counts as one sentence."""

from typing import NamedTuple

import numpy as np

from bot.markov.arrays import Flags, Floats, Ids, Indices, union
from bot.markov.index.likeness import likeness_of
from bot.markov.index.model import DEPTH, END, GAP, Model
from bot.markov.index.spelling import LOWER, MARK
from bot.markov.writing.auto import costs

LONGEST = 26  # Words in a new sentence. Each seven of them need another change, which may break it.
_UNPUNCTUATED = 200  # With more words than this to a sentence, the text is cut at intervals.
_INTERVAL = 11


class Parts(NamedTuple):
    """Stretches of the model's text, each within one sentence."""

    starts: Indices
    lengths: Indices
    costs: Floats

    def take(self, chosen: Indices | Flags) -> Parts:
        return Parts(self.starts[chosen], self.lengths[chosen], self.costs[chosen])

    def beside(self, others: Parts) -> Parts:
        return Parts(
            np.append(self.starts, others.starts),
            np.append(self.lengths, others.lengths),
            np.append(self.costs, others.costs),
        )

    def cheapest(self, count: int) -> Parts:
        return (
            self.take(self.costs.argpartition(count)[:count]) if len(self.costs) > count else self
        )


class Sentences:
    """Where a model's sentences begin and end. For `Model.derived`."""

    def __init__(self, model: Model) -> None:
        self._ids, self._ends = model.ids, model.vocabulary.ends
        self._pauses, self._is_chat = model.derived(likeness_of).pauses, model.is_chat
        starts = model.paragraph_starts if model.is_chat else _true_starts(model)
        stop = len(model.ids) - DEPTH
        if len(starts) * _UNPUNCTUATED < model.words:
            starts = union(starts, np.sort(model.order)[::_INTERVAL])
        self._bounds = np.append(starts, np.uint32(stop))
        self.nbytes = self._bounds.nbytes

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def holding(self, positions: Indices | Ids) -> Indices:
        """The numbers of the sentences that these positions are in."""
        return self._bounds.searchsorted(positions.astype(np.uint32), "right") - 1

    def whole(self, numbers: Indices) -> Parts:
        starts = self._bounds.take(numbers).astype(np.int64)
        stops = self._bounds.take(numbers + 1).astype(np.int64)
        ends_passage = self._ids.take(stops - 1) == END
        stops -= ends_passage
        last = self._ids.take(stops - 1)
        finished = self._ends.take(last) | (ends_passage & self._is_chat & (last != GAP))
        return Parts(starts, stops - starts, np.float32(costs.UNFINISHED) * ~finished)

    def ending(self, whole: Parts, lengths: Indices) -> Parts:
        """The last so many words of each sentence, to be used as if they were all of one."""
        starts = whole.starts + whole.lengths - lengths
        pauses = self._pauses.take(self._ids.take(starts - 1))
        cut = costs.CUT.take(np.minimum(pauses, 1 + (lengths >= costs.SHORTEST_CLAUSE)))
        return Parts(starts, lengths, whole.costs + cut * (starts > whole.starts))

    def around(self, positions: Indices) -> Parts:
        """The whole sentences that these positions are in."""
        return self.whole(self.holding(positions))

    def onward(self, whole: Parts, positions: Indices) -> Parts:
        """From a position in each of the sentences to its end."""
        return self.ending(whole, whole.starts + whole.lengths - positions)


def draw(numbers: range, count: int, rng: np.random.Generator) -> Indices:
    """About so many different ones of the numbers, each as likely as any other."""
    if len(numbers) <= count:
        return np.arange(numbers.start, numbers.stop)
    return numbers.start + ((np.arange(count) + rng.random(count)) * (len(numbers) / count)).astype(
        np.int64
    )


def _true_starts(model: Model) -> Ids:
    """The sentence starts, without such as `said` in `“Why?” said he.`"""
    likeness, starts = model.derived(likeness_of), model.sentence_starts
    case = likeness.case.take(model.ids.take(starts))
    # Some languages set a dash between speech and speaker.
    dashes = np.flatnonzero(case == MARK)
    case[dashes] = likeness.case.take(model.ids.take(starts[dashes] + 1))
    goes_on = case == LOWER
    uses_capitals = 2 * np.count_nonzero(goes_on) < len(starts)
    return union(starts[~goes_on] if uses_capitals else starts, model.paragraph_starts)

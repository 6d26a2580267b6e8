"""How a finished text was made, worked out again from the text and the models that wrote it.

Nothing is kept from the writing, so `auto`'s text is explained as the fewest runs of the source
that make each sentence. An explanation holds no word but the text's own, and of those only the
ones that a model still has: a word that was since erased or blocked is not repeated.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from bot.markov.analysis.counts import spans_of
from bot.markov.analysis.retracing import Word, retrace
from bot.markov.index.model import DEPTH, GAP, Model
from bot.markov.pacing import paced
from bot.markov.text.words import ends_sentence, join
from bot.wording import count

_GONE = "(a word that the source does not have now)"


class Run(NamedTuple):
    """Words that stand together in a model. It has none in place of a word that no model has."""

    words: tuple[str, ...]
    shared: int = 0  # How many of the first are also the last of the run before: their join.
    model: int = 0  # Its index among the models.


class Step(NamedTuple):
    """A word that follows its context `times` times out of `total`. An opening has no context."""

    context: tuple[str, ...]
    word: str | None  # None if the model does not have it.
    times: int = 0
    total: int = 0

    @property
    def probability(self) -> float:
        return self.times / self.total if self.total else 0.0


@dataclass(frozen=True)
class Explanation:
    """The runs of a text of `auto`, whose order is None, or the steps of any other."""

    order: int | None
    runs: list[Run]
    steps: list[Step]

    def render(self, limit: int = 1900, names: Sequence[str] = ()) -> str:
        """Plain text of at most `limit` characters. `names` say which model each run is from."""
        lines = self._step_lines() if self.order else self._run_lines(names)
        if len(text := "\n".join(lines)) <= limit:
            return text
        room = max(limit - len(f"\n… and {len(lines):,} more."), 0)
        kept = text[: room + 1].split("\n")[:-1]
        return "\n".join([*kept, f"… and {len(lines) - max(len(kept), 1):,} more."])[:limit]

    def _run_lines(self, names: Sequence[str]) -> list[str]:
        lines = [
            f"This text is made of {count(sum(bool(run.words) for run in self.runs), 'run')} of "
            "words from the source. Words that two runs share, if any, are in [brackets]."
        ]
        several = len({run.model for run in self.runs if run.words} | {0}) > 1
        for (words, shared, model), after in pairwise([*self.runs, Run(())]):
            # A word in both joins is shown in the first only.
            end = max(len(words) - after.shared, shared)
            first, middle, last = map(join, (words[:shared], words[shared:end], words[end:]))
            parts = first and f"[{first}]", middle, last and f"[{last}]"
            source = f" (from {names[model]})" if several and model < len(names) else ""
            lines.append(" ".join(filter(None, parts)) + source if words else _GONE)
        return lines

    def _step_lines(self) -> list[str]:
        before = f"{self.order} words" if self.order != 1 else "word"
        lines = [
            f"Each word was drawn by how often it follows the {before} before it in the source."
        ]
        for step in self.steps:
            if step.word is None:
                lines.append(_GONE)
            elif not step.context:
                lines.append(f"{step.word}: a beginning")
            else:
                chance = f"{step.times:,} of {count(step.total, 'time')}"
                percent = f"{float(f'{100 * step.probability:.3g}'):f}".rstrip("0").rstrip(".")
                lines.append(f"{join(step.context)} → {step.word}: {chance}, {percent}%")
        return lines


def explain(models: Sequence[Model], text: str, order: int | None = None) -> Explanation:
    """Explains a text as the generator gave it. Orders 1 to 4 speak from the first model alone."""
    if order:
        words = retrace(models[:1], text, mended=False)
        return Explanation(order, [], list(_steps(models[0], words, order)))
    words = retrace(models, text, mended=True)
    runs = [run for sentence in _sentences(words) for run in _runs(models, sentence)]
    return Explanation(None, runs, [])


def _sentences(words: list[Word]) -> Iterator[list[Word]]:
    starts = [
        at
        for at, word in enumerate(words)
        if not at or word.line_breaks or ends_sentence(words[at - 1].text)
    ]
    return (words[start:stop] for start, stop in pairwise([*starts, len(words)]))


def _runs(models: Sequence[Model], words: list[Word]) -> Iterator[Run]:
    """Each run reaches as far as any can that still joins the one before."""
    by_model = [
        _run_starts(model, [word.ids[index] for word in words])
        for index, model in enumerate(models)
    ]
    starts = [min(each) for each in zip(*by_model, strict=True)]
    done = 0
    while done < len(words):
        last, latest_start = done, max(starts[done], done - 1)
        if latest_start > done:
            yield Run(())
        else:
            while last + 1 < len(words) and starts[last + 1] <= latest_start:
                last += 1
            model = [each[last] for each in by_model].index(starts[last])
            run = tuple(word.text for word in words[starts[last] : last + 1])
            yield Run(run, done - starts[last], model)
        done = last + 1


def _run_starts(model: Model, choices: list[list[int]]) -> list[int]:
    """For each word, where the longest run begins that ends with it. Just after it, if unknown.

    A run longer than the index is deep counts as whole if each DEPTH words of it stand together.
    """
    starts, start = [], 0
    for stop in paced(range(1, len(choices) + 1)):
        while start < stop and not spans_of(model, choices[max(start, stop - DEPTH) : stop]):
            start = max(start, stop - DEPTH) + 1
        starts.append(start)
    return starts


def _steps(model: Model, words: list[Word], order: int) -> Iterator[Step]:
    context: list[Word] = []
    for word in paced(words):
        step = _step(model, context, word)
        # A line begins where a passage ended, but a paragraph may begin anywhere.
        if word.line_breaks == 1 or (word.line_breaks and not step.times):
            context, step = [], _step(model, [], word)
        yield step
        context = [*context, word][-order:]


def _step(model: Model, context: list[Word], word: Word) -> Step:
    """As in the walk, a context that nothing but blocked words follows is shortened."""
    if not word.ids[0]:
        return Step((), None)
    for depth in range(len(context), 0, -1):
        spans = spans_of(model, [each.ids[0] for each in context[-depth:]])
        blocked, *hits = (
            sum(len(range(*model.narrow(*span, depth, follower, follower))) for span in spans)
            for follower in (GAP, *word.ids[0])
        )
        if total := sum(stop - start for start, stop in spans) - blocked:
            return Step(tuple(each.text for each in context[-depth:]), word.text, sum(hits), total)
    return Step((), word.text)

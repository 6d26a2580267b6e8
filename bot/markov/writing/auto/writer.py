"""Writes sentences or chat messages until they add up to the length that was asked for."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from bot.errors import LoremError
from bot.markov.text import quotes
from bot.markov.text.words import join
from bot.markov.writing.auto import costs
from bot.markov.writing.auto.copies import SHORTEST_NEW
from bot.markov.writing.auto.parts import LONGEST
from bot.markov.writing.auto.picking import Search, Start
from bot.markov.writing.auto.sentence import Sentence, SentenceMaker
from bot.markov.writing.auto.support import Material, wants_support

_ANY_LENGTH = range(SHORTEST_NEW, LONGEST + 1)
_SHORTEST_LAST = 6  # Words to leave for a last sentence, since few real ones are shorter.
_ONE_MESSAGE = 16  # So many words of chat read better as one message than as several.
_DRAFTS = 2  # Finished in each search, and a few more in the widest.
_LONGEST_CLOSING = 16  # Words in the sentence that fills a text's last characters.
_CLOSINGS = 8  # So many are tried.
# Ever less fussy searches: whether only the wanted lengths will do, the breadth, and the patience,
# which is how many times a good cost is then accepted.
_SEARCHES = (True, 1, 1.3), (True, 1, 2.7), (False, 2, 6), (False, 16, 80), (False, 100, 80)
_NO_START = Start()


class TooLittleError(LoremError):
    """A model's messages are too few to make a text that is not one of them."""

    def __str__(self) -> str:
        return "There are too few messages to make a new one from. Try again when there are more."


class Writer:
    """One text."""

    def __init__(self, material: Material, rng: np.random.Generator) -> None:
        self._model = material.model
        self._maker = SentenceMaker(material, rng)
        # Being fussy with few messages would give the same few texts.
        self._good = costs.GOOD * (3 if wants_support(material.model) else 1)

    def text(self, sentences: Sequence[Sentence]) -> str:
        """A paragraph, or a line for each message."""
        if self._model.is_chat:
            return "\n".join(join(sentence.spelled) for sentence in sentences)
        return join(word for sentence in sentences for word in sentence.spelled)

    def words(self, count: int, start: Start) -> list[Sentence]:
        """Sentences of exactly so many words together."""
        sentences = []
        while count:
            lengths = [
                n
                for n in range(1, LONGEST + 1)
                if n == count or SHORTEST_NEW <= n <= count - SHORTEST_NEW
            ]
            wanted = [n for n in self._usual(_ANY_LENGTH, start, count) if n in lengths]
            if self._model.is_chat and count <= _ONE_MESSAGE:
                wanted = [count]
            sentences.append(self._keep(self._best(wanted, lengths, start)))
            count, start = count - len(sentences[-1].words), _NO_START
        return sentences

    def sentences(self, count: int, start: Start) -> list[Sentence]:
        """So many sentences or messages."""
        starts = [start] + [_NO_START] * (count - 1)
        return [self._keep(self._any(_ANY_LENGTH, each, self._is_single)) for each in starts]

    def lines(self, lengths: range, start: Start) -> Iterator[Sentence]:
        """Short sentences without speech in them, for as long as they are asked for."""
        while True:
            allowed = range(lengths.start, max(lengths.stop, len(start.words) + SHORTEST_NEW))
            yield self._keep(self._any(allowed, start, self._is_plain))
            start = _NO_START

    def characters(self, most: int, start: Start) -> list[Sentence]:
        """Sentences that come close to so many characters. None if not one word fits."""
        sentences: list[Sentence] = []
        room = most
        while sentence := self._fitting(room, start, 1 if not sentences else SHORTEST_NEW):
            sentences.append(self._keep(sentence))
            room, start = room - len(join(sentence.spelled)) - 1, _NO_START
        return sentences

    def _fitting(self, room: int, start: Start, fewest: int) -> Sentence | None:
        """A sentence of `fewest` words or more that leaves room for another, or else little."""
        sample = self._model.ids.take(self._model.order[:: self._model.words // 50 + 1])
        word = (len(join(self._model.vocabulary.spell(sample))) + 1) / len(sample)
        best, best_size, length = None, 0, int(room / word)
        fewest = max(fewest, len(start.words))
        if length < fewest - 1 and not start.words and fewest > 1:
            return None
        for _ in range(_CLOSINGS):
            if length > _LONGEST_CLOSING:
                sentence = self._any(
                    range(SHORTEST_NEW, min(length - _SHORTEST_LAST, LONGEST)), start
                )
            else:
                length = max(length, fewest)
                sentence = self._best([length], range(min(length, SHORTEST_NEW), length + 1), start)
            size = len(join(sentence.spelled))
            if best_size < size <= room:
                best, best_size = sentence, size
            if size <= room and (length > _LONGEST_CLOSING or room - size < word):
                break
            length = min(
                length + round((room - size) / word / 2 - 0.5 * (size > room)), _LONGEST_CLOSING
            )
        if not best and start.words:
            best = self._maker.last_resort(0, start._replace(as_typed=True))
        return best

    def _keep(self, sentence: Sentence) -> Sentence:
        self._maker.keep(sentence)
        return sentence

    def _is_single(self, words: list[int]) -> bool:
        """Whether nobody would count two sentences in it, as in `“Why?” said he.`"""
        return self._model.is_chat or not self._model.vocabulary.ends.take(words[:-1]).any()

    def _is_plain(self, words: list[int]) -> bool:
        spelled = [self._model.vocabulary[word] for word in words]
        has_quotes = any(quotes.follow("", word) != ("", []) for word in spelled)
        return not has_quotes and self._is_single(words)

    def _usual(self, lengths: range, start: Start, total: int | None = None) -> list[int]:
        """A few of the lengths that real sentences have, with room for the start."""
        usual = self._maker.picker.usual_lengths(lengths, total)
        return [length for length in usual if length >= len(start.words) + SHORTEST_NEW - 1]

    def _any(
        self, lengths: range, start: Start, suits: Callable[[list[int]], bool] = bool
    ) -> Sentence:
        return self._best(self._usual(lengths, start), lengths, start, suits)

    def _best(
        self,
        wanted: Sequence[int],
        lengths: Sequence[int],
        start: Start,
        suits: Callable[[list[int]], bool] = bool,
    ) -> Sentence:
        """A sentence of a wanted length if a good one is found, or else of any of the lengths."""
        model, best, lowest = self._model, None, math.inf
        for search, patience in self._searches(wanted, lengths, start):
            for sentence in self._maker.make(search, suits, _DRAFTS + search.breadth // 16, lowest):
                if sentence.cost_per_word <= self._good:
                    return sentence
                if sentence.cost_per_word < lowest:
                    best, lowest = sentence, sentence.cost_per_word
            if lowest <= self._good * patience:
                break
        if best:
            return best
        if model.is_chat and lengths[-1] >= max(SHORTEST_NEW, len(start.words) + 1):
            raise TooLittleError
        return self._maker.last_resort(lengths[-1], start)

    def _searches(
        self, wanted: Sequence[int], lengths: Sequence[int], start: Start
    ) -> Iterator[tuple[Search, float]]:
        """Those that could find a new sentence, each with its patience."""
        model, size = self._model, len(start.words)
        if (
            size
            and model.vocabulary.ends[start.words[-1]]
            and not (model.is_chat or start.anywhere)
        ):
            return  # The start is a sentence's end, so it stands alone.
        wanted, lengths = (
            [length for length in each if length >= max(size + 1, SHORTEST_NEW)]
            for each in (wanted, lengths)
        )
        for is_wanted, breadth, patience in _SEARCHES:
            if allowed := wanted if is_wanted else lengths:
                yield Search(allowed, lengths, start, breadth), patience

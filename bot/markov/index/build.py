"""Builds a model from cleaned text.

`model_of` takes passages as strings. `Builder` takes them as they are stored, in blocks of UTF-8
where PASSAGE_END follows each passage. In either, a blank line starts a paragraph.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from bot.markov.arrays import Bytes, Flags, Ids, Indices, chunks, insert, look_up, offsets_of
from bot.markov.index.editing import censored, censored_text, extended, gapped
from bot.markov.index.interning import KEY_BYTES, Interner
from bot.markov.index.model import DEPTH, END, FIRST_WORD, Model, Text
from bot.markov.index.sorting import sort_all
from bot.markov.index.vocabulary import LINE_FEED, Lines, Vocabulary
from bot.markov.index.withholding import withheld_positions
from bot.markov.text.words import MAX_WORD, PASSAGE_END, needs_separating, separate

_PIECE_BYTES = 1 << 17
_WHITE_SPACE = re.compile(b"[\0- ]")


def model_of(
    passages: Iterable[str], *, blocked: frozenset[str] = frozenset(), are_messages: bool = False
) -> Model:
    """The model of one file's passages, or of so many messages.

    >>> model = model_of(["I like soup", "you like bread"])
    >>> model.passages, model.words, model.distinct_words
    (2, 6, 5)
    """
    texts = [text.replace(PASSAGE_END, " ") + PASSAGE_END for text in passages]
    builder = Builder(blocked=blocked)
    builder.add("".join(texts).encode(), np.arange(len(texts)) + 1 if are_messages else -1)
    return builder.finish()


class Builder:
    """Collects passages, to follow those of `base`. Blocked words and secrets become GAP."""

    def __init__(
        self,
        base: Model | None = None,
        *,
        blocked: frozenset[str] = frozenset(),
        longest: int = MAX_WORD,
    ) -> None:
        self.skipped = 0  # Words of more than `longest` characters.
        self._base = None if base is None else censored(base, blocked)
        self._blocked = blocked
        self._longest = longest
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._interner = Interner(FIRST_WORD)
        self._added = 0
        self._base_words: frozenset[str] = frozenset()
        self._compared = FIRST_WORD  # Bytes of distinct words that were looked for in the base.
        self._new_words = self._new_bytes = 0  # The number and size of those that it lacks.
        # The text so far, in parts. Words are numbered in the order they came, until `finish`.
        self._numbers: list[Ids] = [np.array([END], np.uint32)]
        self._paragraph_starts = [np.empty(0, np.uint32)]
        self._keys = [np.empty(0, np.int64)]
        # How far reading has got.
        self._position = 1
        self._key = 0
        self._in_passage = self._in_paragraph = self._after_line_feed = False

    @property
    def words(self) -> int:
        return self._added + (self._base.words if self._base else 0)

    @property
    def passages(self) -> int:
        """How many have ended."""
        return sum(map(len, self._keys)) + (self._base.passages if self._base else 0)

    @property
    def distinct_words(self) -> int:
        self._count_new_words()
        return self._new_words + (self._base.distinct_words if self._base else 0)

    @property
    def vocabulary_bytes(self) -> int:
        """The length of all the distinct words together, in UTF-8."""
        self._count_new_words()
        own = len(self._base.vocabulary.text) - len(self._base.vocabulary) if self._base else 0
        return self._new_bytes + own

    def _count_new_words(self) -> None:
        lines = self._interner.lines[self._compared :]
        self._compared += len(lines)
        if self._base:
            new = self._missing_from(self._base.vocabulary, lines.decode().split("\n")[:-1])
            lines = bytearray("\n".join([*new, ""]).encode())
        words = lines.count(LINE_FEED)
        self._new_words += words
        self._new_bytes += len(lines) - words

    def _missing_from(self, vocabulary: Vocabulary, words: list[str]) -> list[str]:
        if vocabulary.prefers_bisection(self._interner.size):
            return [word for word in words if vocabulary.find(word) is None]
        self._base_words = self._base_words or frozenset(vocabulary.words())
        return [word for word in words if word not in self._base_words]

    def add(self, block: bytes, keys: int | Sequence[int] | Indices) -> None:
        """Reads a block, with one key for all its passages or one for each.

        A block that ends in white space is continued by the next. Any other ends its last passage.
        """
        if not block:
            return
        if not block[-4:].decode(errors="ignore")[-1].isspace():  # PASSAGE_END is white space too.
            block += PASSAGE_END.encode()
        has_words = np.concatenate([self._read(piece) for piece in _pieces(block)])
        given, passages = np.asarray(keys, np.int64), len(has_words)
        if given.ndim == 0:
            given = np.broadcast_to(given, passages + 1)
        if len(given) not in (passages, passages + 1):
            raise ValueError(f"{len(given)} keys were given for {passages} passages.")
        self._keys.append(given[:passages][has_words])
        if len(given):
            self._key = int(given[-1])

    def finish(self) -> Model:
        """The model of everything so far. It may have no words."""
        text = censored_text(self._take_text(), self._blocked)
        if self._base is None:
            self._base = text.indexed(sort_all(text), self._blocked)
        elif text.passages:
            self._base = extended(self._base, text, self._blocked)
        return self._base

    def _read(self, piece: bytes) -> Flags:
        """Takes in a piece. Returns, for each passage that ends in it, whether it has words."""
        data = np.frombuffer(piece, np.uint8)
        if not piece.isascii() and needs_separating(str(data[data > 127].data, "utf-8")):
            piece = _separated(piece)
        before = b"\n" if self._after_line_feed else b" "
        data = np.frombuffer(b"".join([before, piece, b" " * KEY_BYTES]), np.uint8)
        self._after_line_feed = piece.endswith(b"\n")
        starts, lengths = self._find_words(data)

        # Each end of a passage or start of a paragraph is noted as the index of the next word.
        ends = starts.searchsorted(np.flatnonzero(data == ord(PASSAGE_END)))
        sizes = np.diff(np.concatenate([[-self._in_passage], ends, [len(starts)]]))
        has_words, self._in_passage = sizes[:-1] > 0, bool(sizes[-1])
        ends = ends[has_words]
        line_feed = data == LINE_FEED
        opens = np.zeros(len(starts) + 1, np.bool_)
        opens[0] = not self._in_paragraph
        opens[starts.searchsorted(np.flatnonzero(line_feed[1:] & line_feed[:-1]))] = True
        opens[ends] = True
        paragraphs, self._in_paragraph = np.flatnonzero(opens[:-1]), not opens[-1]
        paragraphs += self._position + ends.searchsorted(paragraphs, "right")

        numbers = self._interner.number(data, starts, lengths)
        self._numbers.append(insert(numbers, ends, np.full(len(ends), END, np.uint32)))
        self._paragraph_starts.append(paragraphs.astype(np.uint32))
        self._added += len(starts)
        self._position += len(starts) + len(ends)
        return has_words

    def _find_words(self, data: Bytes) -> tuple[Indices, Indices]:
        """The starts and lengths of the words that are short enough."""
        in_word = data > ord(" ")
        edges = np.flatnonzero(in_word[1:] != in_word[:-1])
        starts, lengths = edges[::2] + 1, edges[1::2] - edges[::2]
        overlong = [
            word
            for word in np.flatnonzero(lengths > self._longest).tolist()
            if len(str(data.data[starts[word] :][: lengths[word]], "utf-8")) > self._longest
        ]
        if not overlong:
            return starts, lengths
        self.skipped += len(overlong)
        return np.delete(starts, overlong), np.delete(lengths, overlong)

    def _take_text(self) -> Text:
        """Hands over what was read, and frees the memory that it took."""
        if self._in_passage:
            self.add(PASSAGE_END.encode(), self._key)
        words = Lines.parse(bytes(self._interner.lines))
        ids = np.concatenate([*self._numbers, np.full(DEPTH, END, np.uint32)])
        keys, paragraph_starts = np.concatenate(self._keys), np.concatenate(self._paragraph_starts)
        self._start_afresh()

        vocabulary, id_of = Vocabulary.of(words)
        look_up(id_of, ids, out=ids)
        counts = np.zeros(len(vocabulary), np.int64)
        for chunk in chunks(len(ids)):
            np.add.at(counts, ids[chunk], 1)
        counts[END] = 0
        opens_passage = look_up(ids, paragraph_starts - 1) == END
        passage_starts = paragraph_starts[opens_passage].astype(np.int64)
        text = Text(vocabulary, ids, offsets_of(counts), passage_starts, keys, paragraph_starts)
        return gapped(text, withheld_positions(text))


def _separated(piece: bytes) -> bytes:
    """`separate`, for only the passages that may need it. In chat those are often very few."""
    passages = piece.decode().split(PASSAGE_END)
    unusual = [at for at, passage in enumerate(passages) if not passage.isascii()]
    separated = separate(PASSAGE_END.join([passages[at] for at in unusual]))
    for at, passage in zip(unusual, separated.split(PASSAGE_END), strict=True):
        passages[at] = passage
    return PASSAGE_END.join(passages).encode()


def _pieces(block: bytes) -> Iterator[bytes]:
    """The block, cut at white space into pieces that stay in the CPU's cache."""
    start = 0
    while start < len(block):
        space = _WHITE_SPACE.search(block, start + _PIECE_BYTES)
        stop = space.end() if space else len(block)
        yield block[start:stop]
        start = stop

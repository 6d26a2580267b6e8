"""Finds what no model may hold: secrets, and messages that are commands to other bots.

Each passage is judged by itself, so it makes no difference when it was added. Numpy picks the few
words that could matter from the vocabulary, and only those are read.
"""

from collections.abc import Iterator

import numpy as np

from bot.markov.arrays import CharacterTable, Flags, Ids, Indices, code_points, ranges, where
from bot.markov.index.model import END, Text
from bot.markov.index.vocabulary import Vocabulary
from bot.markov.pacing import paced
from bot.markov.text.bot_commands import PREFIXES, is_bot_command
from bot.markov.text.characters import as_seen
from bot.markov.text.secrets import FEWEST_DIGITS, MOST_WORDS, SHORTEST_KEY, secret_words

_BATCH = 2048  # Words read between two checkpoints.
_DIGIT, _DOT, _AT_SIGN, _LINE_END = 1, 2, 3, 4
_KINDS = {".": _DOT, ":": _DOT, "@": _AT_SIGN, "\n": _LINE_END}
_LONE_SEPARATORS = list(b"-+/")


@CharacterTable
def _kinds(character: str) -> int:
    seen = as_seen(character)
    return _DIGIT if seen.isdecimal() else _KINDS.get(seen, 0)


def withheld_positions(text: Text) -> Ids:
    """The positions of the words to leave out, ascending."""
    vocabulary = text.vocabulary
    lengths, digits, dots, at_signs = _survey(vocabulary)
    suspect = (lengths >= SHORTEST_KEY) | (digits >= FEWEST_DIGITS) | (at_signs > 0)
    suspect |= (digits > 0) & (dots > 1)
    is_secret = _secrets_among(vocabulary, np.flatnonzero(suspect))

    first_bytes = vocabulary.text[vocabulary.offsets[:-1]]
    in_number = (digits > 0) | ((lengths == 1) & np.isin(first_bytes, _LONE_SEPARATORS))
    positions = where(is_secret | in_number, text.ids)
    words = text.ids[positions]
    found = positions[is_secret[words]], *_spread_secrets(text, positions, digits[words])
    return np.unique(np.concatenate([*found, _commands(text)])).astype(np.uint32)


def _survey(vocabulary: Vocabulary) -> list[Indices]:
    """By word: how many characters, digits, dots or colons, and @ signs it has."""
    kinds = _kinds(code_points(str(vocabulary.text.data, "utf-8")))
    places = np.flatnonzero(kinds > 0)
    kinds = kinds[places]
    ends = kinds == _LINE_END
    words = ends.cumsum()
    counts = (
        np.bincount(words[kinds == kind], minlength=len(vocabulary))
        for kind in (_DIGIT, _DOT, _AT_SIGN)
    )
    return [np.diff(places[ends], prepend=-1) - 1, *counts]


def _secrets_among(vocabulary: Vocabulary, suspects: Indices) -> Flags:
    is_secret = np.zeros(len(vocabulary), np.bool_)
    for start in paced(range(0, len(suspects), _BATCH)):
        batch = suspects[start : start + _BATCH]
        is_secret[batch[list(secret_words(vocabulary.spell(batch), "\n"))]] = True
    return is_secret


def _spread_secrets(text: Text, positions: Ids, digits: Indices) -> Iterator[Indices]:
    """Of these positions, those of numbers that are written as several words."""
    firsts = np.flatnonzero(np.diff(positions, prepend=-1) != 1)
    sizes = np.diff(firsts, append=len(positions))
    long_enough = (sizes > 1) & (np.add.reduceat(digits, firsts) >= FEWEST_DIGITS)
    # Each run of neighbours gets an END after it, read as a line feed, to part it from the next.
    sizes = sizes[long_enough] + 1
    runs = ranges(positions[firsts[long_enough]], sizes)
    ids = text.ids[runs]
    ids[sizes.cumsum() - 1] = END
    for start in paced(range(0, len(runs), _BATCH)):
        words = [w or "\n" for w in text.vocabulary.spell(ids[start:][: _BATCH + MOST_WORDS])]
        yield runs[start:][list(secret_words(words, " ", starting_before=_BATCH))]


def _commands(text: Text) -> Indices:
    """The positions of all the words of messages that are commands to other bots."""
    vocabulary, openers = text.vocabulary, text.ids[text.passage_starts]
    is_message = text.is_message
    starts = vocabulary.offsets[openers]
    first, second = vocabulary.text[starts], vocabulary.text[starts + 1]
    suspect = np.isin(first, list(PREFIXES.encode())) | (second == ord("!"))
    words = np.unique(openers[suspect & is_message])
    commands = words[list(map(is_bot_command, vocabulary.spell(words)))]
    passages = np.isin(openers, commands) & is_message
    return ranges(text.passage_starts[passages], text.passage_lengths[passages])

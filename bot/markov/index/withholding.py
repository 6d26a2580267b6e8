"""Finds what no model may hold: secrets, and messages that are commands to other bots.

Each passage is judged by itself, so it makes no difference when it was added. Numpy picks the few
words that could matter from the vocabulary, and only those are read.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bot.markov.arrays import (
    Bytes,
    CharacterTable,
    Flags,
    Ids,
    Indices,
    chunks,
    code_points,
    look_up,
    ranges,
    where,
)
from bot.markov.index.model import END, Text
from bot.markov.index.vocabulary import LINE_FEED, Vocabulary
from bot.markov.pacing import paced
from bot.markov.text.bot_commands import PREFIXES, is_bot_command
from bot.markov.text.characters import as_seen
from bot.markov.text.secrets import (
    IN_A_NUMBER,
    MOST_WORDS,
    SHORTEST_KEY,
    SHORTEST_NUMBER,
    secret_words,
)

_BATCH = 2048  # Words read between two checkpoints.
_DIGIT, _COLON, _AT_SIGN = 1, 2, 4
_LONE_SEPARATORS = list(b"-+/")
_is_figure = CharacterTable(lambda character: bool(re.match(IN_A_NUMBER, character)))


@CharacterTable
def _kinds(character: str) -> int:
    seen = as_seen(character)
    return (
        _DIGIT * any(map(str.isdecimal, seen)) | _COLON * (":" in seen) | _AT_SIGN * ("@" in seen)
    )


class _Survey(NamedTuple):
    """By word. Figures are digits, and the marks that a number may have between them."""

    is_suspect: Flags  # Whether it could hold a whole secret.
    leading: Bytes  # How many figures it starts with, as far as SHORTEST_NUMBER.
    trailing: Bytes
    is_all_figures: Flags


def withheld_positions(text: Text) -> Ids:
    """The positions of the words to leave out, ascending."""
    survey = _survey(text.vocabulary)
    is_secret = _secrets_among(text.vocabulary, np.flatnonzero(survey.is_suspect))
    found = [where(is_secret, text.ids).astype(np.int64), _commands(text)]
    found += _spread_secrets(text, survey)
    return np.unique(np.concatenate(found)).astype(np.uint32)


def _survey(vocabulary: Vocabulary) -> _Survey:
    codes = code_points(str(vocabulary.text.data, "utf-8"))
    stops = np.flatnonzero(codes == LINE_FEED)
    lengths = np.diff(stops, prepend=-1) - 1
    kinds = np.bitwise_or.reduceat(_kinds(codes), stops - lengths)
    is_suspect = (lengths >= SHORTEST_KEY) | (kinds & _AT_SIGN > 0) | (kinds == _DIGIT | _COLON)
    is_separator = (lengths == 1) & np.isin(codes[stops - 1], _LONE_SEPARATORS)
    numeric = np.flatnonzero((kinds & _DIGIT > 0) | is_separator)

    leading, trailing = np.zeros((2, len(vocabulary)), np.uint8)
    is_all_figures = np.zeros(len(vocabulary), np.bool_)
    for words in paced(numeric[chunk] for chunk in chunks(len(numeric))):
        codes = code_points(as_seen(str(vocabulary.take(words).text.data, "utf-8")))
        # Each other character, such as a word's line feed, ends a row of figures, or of none.
        stops = np.flatnonzero(_is_figure(codes) == 0)
        rows = np.minimum(np.diff(stops, prepend=-1) - 1, SHORTEST_NUMBER)
        last = np.flatnonzero(codes[stops] == LINE_FEED)
        first = np.append(0, last[:-1] + 1)
        leading[words], trailing[words] = rows[first], rows[last]
        is_all_figures[words] = first == last
        is_suspect[words] |= np.maximum.reduceat(rows, first) == SHORTEST_NUMBER
        is_suspect[words] |= np.diff(stops[last], prepend=-1) > SHORTEST_KEY
    return _Survey(is_suspect, leading, trailing, is_all_figures)


def _secrets_among(vocabulary: Vocabulary, suspects: Indices) -> Flags:
    is_secret = np.zeros(len(vocabulary), np.bool_)
    for start in paced(range(0, len(suspects), _BATCH)):
        batch = suspects[start : start + _BATCH]
        is_secret[batch[list(secret_words(vocabulary.spell(batch), "\n"))]] = True
    return is_secret


def _spread_secrets(text: Text, survey: _Survey) -> Iterator[Indices]:
    """The positions of numbers that are written as several words.

    Only a row of figures that runs across a space, and is long enough, has to be read.
    """
    spaces = where(survey.trailing > 0, text.ids)  # Each by the position of the word before it.
    spaces = spaces[look_up(survey.leading, look_up(text.ids[1:], spaces)) > 0]
    before, after = look_up(text.ids, spaces), look_up(text.ids[1:], spaces)
    goes_on = (np.diff(spaces, prepend=spaces[:1]) == 1) & look_up(survey.is_all_figures, before)
    firsts = np.flatnonzero(~goes_on)
    figures = np.add.reduceat(look_up(survey.leading, after), firsts, dtype=np.uint32)
    long_enough = survey.trailing[before[firsts]] + figures >= SHORTEST_NUMBER
    # Each row's words get an END after them, read as a line feed, to part them from the next.
    sizes = np.diff(firsts, append=len(spaces))[long_enough] + 2
    runs = ranges(spaces[firsts[long_enough]], sizes)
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

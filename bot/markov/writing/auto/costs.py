"""What makes one sentence of `auto` more likely to hold than another.

Costs add up, and 1 is the risk of a usual swap. They were set by reading, and by how often a parser
gave the new words the same parts to play as the old.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.markov.arrays import Flags, Ids
from bot.markov.index.model import FIRST_WORD
from bot.markov.writing.auto.likeness import Floats, Likeness

# The doubt about words in the place of others. Distances run from 0, for the same word, to about 1.
_LEAST = 0.02  # The squared distance between two words of one kind.
_OTHER_CASE = np.float32(0.15)  # Added to a distance.
_OTHER_ENDING = np.float32(0.1)  # Likewise for the last letter, and again for the last two.
_WORST_WORD = 2.0  # Times the largest distance, since one misfit is enough to break a sentence.
_BINDING = 0.55  # For each word that binds the next, as verbs and prepositions do.
_COMMON = 0.002  # A word with a larger share of the text is mostly there for the grammar.
_GRAMMAR_WORD = np.float32(0.25)
_RARE_WORD = np.float32(0.2)  # Little is known about it.
_OTHER_MARKS = np.float32(1.5)
_NEXT_WORD = 0.75  # Times the distance between the words that came next in the two sentences.
BINDING_PLACE = 1.5  # Times how much the words bind that usually stand where a swap begins.
OTHER_CONTEXT = 0.25  # A swap's word was seen after the last word, but not after the last two.
JOIN = 0.4  # The same for a join, as a flat amount.
# A jump makes neighbours of two words that never were.
JUMP_AFTER_SWAP = 0.45
JUMP_AT_JOIN = 1.0
JUMP_BEFORE_SWAP = 1.5
_USUAL_DOUBT = 2.2

# The cost of a part of a sentence.
AFTER_PAUSE = 3.0  # It is to open a sentence, but stood after a comma or the like.
MID_CLAUSE = 6.0  # The same, after no punctuation at all.
BEFORE_START = 0.1  # The share of those two that counts for a word that is then dropped.
UNFINISHED = 30.0  # It is to close one, but has no full stop: a heading, say.
HEADING = 2.0  # For each word in capitals.
USED = 4.0  # For each time that this text has had it.
NOISE = 0.85  # The most that chance adds, so that the same few parts do not always win.
EXTENDED = 0.5  # It has the start put before its own first word.

# The cost of a sentence.
NEW_WORD = -0.25  # For each that a join brings, so that more is changed where that is safe.
UNJOINED = 0.3  # It is one real sentence with swaps.
UNCHANGED = 0.6  # For each word of a message that swaps will have to change on top of the join.
MENDED = 0.3  # A quote or bracket had to be closed or dropped at its end.
DROPPED_MARK = 3.0  # Or one had to be dropped before that.
UNMATCHED = 20.0  # One is inside a word, where it can't be mended.
REPEAT = 2.0  # Four words in a row, for each time that the text has said them.
RARER = 0.25  # For each factor of e by which a swap's word is rarer than the one it replaces.
REPEATED_WORD = 1.0  # A swap brings one that the sentence has already.
STUTTER = 15.0  # It has the same word twice in a row.
SHORT_COPY = 6.0  # It is a real one of under five words.
TINY_COPY = 10.0  # It copies more, because a tiny prose text has nothing to swap in.
NOT_THEIRS = 5.0  # It has no word that sets the model apart from its support.
GOOD = 0.21  # For each word. A sentence that costs no more is taken without looking further.
_WORDS_TO_A_SWAP = 6


def of_doubt(doubt: Floats) -> Floats:
    """The risk grows much faster than the doubt: two safe changes beat one rash one."""
    scaled = doubt / np.float32(_USUAL_DOUBT)
    cost: Floats = scaled * scaled * scaled
    return cost


def of_copy(words: NDArray[Any], limit: Any) -> Floats:
    """A guess at the swaps that a copied run of so many words will need."""
    return np.where(words > limit, 0.7 + (words - limit) / _WORDS_TO_A_SWAP, 0).astype(np.float32)


def doubt_about(likeness: Likeness, old: Ids, new: Ids, jump: float) -> tuple[Floats, Flags]:
    """The doubt about putting the first 1, 2, 3... words of a new run in the place of an old run's.

    Words run along the first axis and runs along the last, so that `old` of shape (n, ..., a) and
    `new` of shape (n, ..., b) give (n - 1, ..., a, b). Also gives which of the n words differ.
    """

    # `take` would convert them for every table.
    olds, news = old.astype(np.intp), new.astype(np.intp)

    def differ(table: NDArray[np.generic]) -> Flags:
        differs: Flags = table.take(olds)[..., None] != table.take(news)[..., None, :]
        return differs

    old_kind, new_kind = (likeness.kind.take(ids).astype(np.intp) for ids in (olds, news))
    alike = likeness.vectors.take(old_kind, 0) @ likeness.vectors.take(new_kind, 0).swapaxes(-1, -2)
    changed = differ(likeness.stem)
    distance = np.sqrt(1 + _LEAST - alike)
    distance += _OTHER_CASE * differ(likeness.case)
    distance += _OTHER_ENDING * differ(likeness.suffix1) + _OTHER_ENDING * differ(likeness.suffix2)
    distance *= changed

    binding, share = likeness.binding, likeness.share
    wary = _BINDING * binding + _GRAMMAR_WORD * (share > _COMMON) + _RARE_WORD * (share == 0)
    each = np.maximum(wary.take(old_kind)[..., None], wary.take(new_kind)[..., None, :])
    each = each * changed + _OTHER_MARKS * differ(likeness.marks)
    each += np.where(new < FIRST_WORD, np.float32(np.inf), np.float32(0))[..., None, :]
    worst = distance[:-1].copy()
    for place in range(1, len(worst)):  # Much faster than `accumulate` along the first axis.
        each[place] += each[place - 1]
        np.maximum(worst[place], worst[place - 1], out=worst[place])
    doubt: Floats = each[:-1] + _WORST_WORD * worst + _NEXT_WORD * distance[1:]
    other = old[..., None] != new[..., None, :]
    of_jump = jump + _BINDING * binding.take(new_kind[:-1])[..., None, :]
    doubt += np.where(other[:-1] & other[1:], of_jump, np.float32(0))
    return doubt, changed

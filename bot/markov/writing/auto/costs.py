"""What makes one sentence of `auto` more likely to hold than another.

Costs add up, and 1 is the risk of a usual swap. They were set by reading, and by how often a parser
gave the new words the same parts to play as the old.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.markov.arrays import Flags, Floats, Ids, Indices
from bot.markov.index.likeness import likeness_of
from bot.markov.index.model import FIRST_WORD, Model

# The doubt about words in the place of others. Distances run from 0, for the same word, to about 1.
_LEAST = 0.02  # The squared distance between two words of one kind.
_OTHER_CASE = np.float32(0.15)  # Added to a distance.
_OTHER_ENDING = np.float32(0.1)  # Likewise for the last letter, and again for the last two.
_WORST_WORD = 2.6  # Times the largest distance, since one misfit is enough to break a sentence.
_BINDING = 1.6  # For each word that binds the next, as verbs and prepositions do.
_COMMON = 0.002  # A word with a larger share of the text is mostly there for the grammar.
_GRAMMAR_WORD = np.float32(0.5)
_RARE_WORD = np.float32(0.2)  # Little is known about it.
_OTHER_MARKS = np.float32(1.5)
_NEXT_WORD = 0.75  # Times the distance between the words that came next in the two sentences.
BINDING_PLACE = 2.2  # Times how much the words bind that usually stand where a swap begins.
# A swap's word was seen after the last word, but not after the last two.
OTHER_CONTEXT = np.float32(0.35)
JOIN = 0.6  # The same for a join, as a flat amount.
# A jump makes neighbours of two words that never were.
JUMP_AFTER_SWAP = 0.45
JUMP_AT_JOIN = 1.0
JUMP_BEFORE_SWAP = 1.5
_USUAL_DOUBT = 3.2

# The cost of a part of a sentence.
# For a part that opens a new sentence but began in the middle of a real one. The three costs are
# for one that stood after no punctuation, after a comma or the like, and after a semicolon.
CUT = np.array([6, 3, 0], np.float32)
SHORTEST_CLAUSE = 8  # Fewer words after a semicolon are often no sentence.
# A head may begin one word before the start, and that word is dropped after the join.
# The cost of such a head is multiplied by this.
BEFORE_START = 0.1
UNFINISHED = 30.0  # The real sentence has no full stop or the like, as in a heading.
HEADING = 2.0  # For each word in capitals.
USED = 4.0  # For each time that this text has had it.
NOISE = 0.8  # The most that chance adds, so that the same few parts do not always win.
_EXTENDED = 0.25  # It has the start put before its own first word.
_RARE_TAIL, _RISKY_TAIL = 2.0, 1.5  # See `of_tails`.
_MISFIT, _FITS = 3.0, 0.08  # See `of_misfit`.
_OPENS_OFTEN, _NO_SUBJECT = 0.02, 4.0  # See `of_extending`.

# The cost of a sentence.
NEW_WORD = -0.25  # For each that a join brings, so that more is changed where that is safe.
UNJOINED = 0.3  # It is one real sentence with swaps.
UNCHANGED = 0.6  # For each word of a message that swaps will have to change on top of the join.
MENDED = 0.3  # A quote or bracket had to be closed or dropped at its end.
DROPPED_MARK = 3.0  # Or one had to be dropped before that.
UNMATCHED = 20.0  # One is inside a word, where it can't be mended.
REPEAT = 2.0  # Four words in a row, for each time that the text has said them.
RARER = 0.22  # For each factor of e by which a swap's word is rarer than the one it replaces.
REPEATED_WORD = 1.0  # A swap brings one that the sentence has already.
STUTTER = 15.0  # It has the same word twice in a row.
SHORT_COPY = 6.0  # It is a real one of under five words.
TINY_COPY = 10.0  # It copies more, because a tiny prose text has nothing to swap in.
NO_OWN_WORD = 5.0  # It has no word that sets the model apart from its support.
# What a word usually costs. It is subtracted when drafts are ranked, so that long ones can compete.
USUAL = 0.21
GOOD = 0.27  # For each word. A sentence that costs no more is taken without looking further.
# A word is familiar if it occurs this often and makes up this share of the text.
_FAMILIAR_COUNT, _FAMILIAR_SHARE = 100, 0.002
_WORDS_TO_A_SWAP = 6
_OF_EXCESS = np.array(
    [0, *(0.7 + excess / _WORDS_TO_A_SWAP for excess in range(1, 40))], np.float32
)


def rarities(model: Model) -> Floats:
    """For `Model.derived`. By how many factors of e each word is rarer than a familiar one."""
    familiar = np.float32(max(_FAMILIAR_COUNT, _FAMILIAR_SHARE * model.words))
    table: Floats = np.log(familiar / np.diff(model.rows).astype(np.float32).clip(1, familiar))
    return table


def of_tails(model: Model, starts: Indices, lengths: Indices) -> Floats:
    """What speaks against sentences: rare words, and no safe places for swaps."""
    likeness, places = model.derived(likeness_of), np.arange(2 + 4 * _WORDS_TO_A_SWAP)[:, None]
    ids, within = model.ids.take(starts + places, mode="clip").astype(np.intp), places < lengths
    rarity = (model.derived(rarities).take(ids) * within).sum(axis=0) / lengths
    kinds = likeness.kind.take(ids).astype(np.intp)
    doubt = model.derived(_wariness).take(kinds[2:])
    doubt += BINDING_PLACE * likeness.binding_next.take(kinds[1:-1])
    # Past the first two words come four stretches. Each that is half full needs a swap.
    stretches = np.where(within[2:], doubt, np.inf).reshape(-1, _WORDS_TO_A_SWAP, len(lengths))
    needed = within[4::_WORDS_TO_A_SWAP]
    risk = stretches.min(axis=1).sum(axis=0, where=needed) / needed.sum(axis=0).clip(min=1)
    cost: Floats = _RARE_TAIL * rarity + _RISKY_TAIL * risk
    return cost


def of_misfit(model: Model, words: Ids, start: int) -> Floats:
    """For each word, the cost of being unlike the start, which is to take its place."""
    likeness = model.derived(likeness_of)
    distance = 1 - likeness.vectors @ likeness.vectors[likeness.kind[start]]
    cost: Floats = _MISFIT * (distance - _FITS).clip(min=0).take(likeness.kind.take(words))
    return cost


def of_extending(model: Model, starts: Indices) -> Floats:
    """`The cook` can replace `Tom` in `Tom left`, but not a first word such as `It` or `Perhaps`.

    Unlike most names, those are very common, or stand before a word that could open the sentence.
    """
    likeness = model.derived(likeness_of)
    first, second = (likeness.kind.take(model.ids.take(starts + place)) for place in (0, 1))
    is_doubtful = likeness.share.take(first) > _COMMON
    is_doubtful |= likeness.opening.take(second) > _OPENS_OFTEN
    cost: Floats = np.where(is_doubtful, _NO_SUBJECT, _EXTENDED).astype(np.float32)
    return cost


def of_doubt(doubt: Floats) -> Floats:
    """The risk grows much faster than the doubt: two safe changes beat one rash one."""
    scaled = doubt / np.float32(_USUAL_DOUBT)
    cost: Floats = scaled * scaled * scaled
    return cost


def of_copy(words: NDArray[Any], limit: Any) -> Floats:
    """A guess at the swaps that a copied run of so many words will need."""
    cost: Floats = _OF_EXCESS.take(words - limit, mode="clip")
    return cost


def doubt_about(model: Model, old: Ids, new: Ids, jump: float) -> tuple[Floats, Flags, Flags]:
    """The doubt about putting the first 1, 2, 3... words of a new run in the place of an old run's.

    Words run along the first axis and runs along the last, so that `old` of shape (n, ..., a) and
    `new` of shape (n, ..., b) give (n - 1, ..., a, b).
    Also gives which of the n words have another stem, and which have other marks.
    """
    likeness, wariness = model.derived(likeness_of), model.derived(_wariness)
    # `take` would convert them for every table.
    olds, news = old.astype(np.intp)[..., None], new.astype(np.intp)[..., None, :]

    old_kind, new_kind = likeness.kind.take(olds), likeness.kind.take(news).astype(np.intp)
    old_vectors = likeness.vectors.take(old_kind[..., 0], 0)
    alike = old_vectors @ likeness.vectors.take(new_kind[..., 0, :], 0).swapaxes(-1, -2)
    tables = likeness.stem, likeness.marks, likeness.case, likeness.suffix1, likeness.suffix2
    changed, other_marks, other_case, other_last, other_last_two = (
        table.take(olds) != table.take(news) for table in tables
    )
    distance = np.sqrt(1 + _LEAST - alike)
    distance += _OTHER_CASE * other_case
    distance += _OTHER_ENDING * (other_last.view(np.uint8) + other_last_two.view(np.uint8))
    distance *= changed

    each = np.maximum(wariness.take(old_kind[:-1]), wariness.take(new_kind[:-1])) * changed[:-1]
    each += _OTHER_MARKS * other_marks[:-1]
    np.copyto(each, np.inf, where=news[:-1] < FIRST_WORD)
    worst = distance[:-1] * _WORST_WORD
    for place in range(1, len(worst)):  # Much faster than `accumulate` along the first axis.
        each[place] += each[place - 1]
        np.maximum(worst[place], worst[place - 1], out=worst[place])
    doubt: Floats = each + worst + _NEXT_WORD * distance[1:]
    other = old[..., None] != new[..., None, :]
    of_jump = jump + _BINDING * likeness.binding.take(new_kind[:-1])
    np.add(doubt, of_jump, out=doubt, where=other[:-1] & other[1:])
    return doubt, changed, other_marks


def _wariness(model: Model) -> Floats:
    """By kind of word, the doubt about changing one at all."""
    likeness = model.derived(likeness_of)
    by_share = _GRAMMAR_WORD * (likeness.share > _COMMON) + _RARE_WORD * (likeness.share == 0)
    wariness: Floats = _BINDING * likeness.binding + by_share
    return wariness

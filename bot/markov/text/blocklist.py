"""Finds blocked words as a reader would: in any case, style or disguise, but not in `badge`."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from bot.markov.arrays import SCRAMBLER, CharacterTable, Ids, code_points
from bot.markov.text.characters import as_seen
from bot.markov.text.punctuation import PAUSES, SENTENCE_ENDS
from bot.markov.text.words import SEAM, is_letter, is_unspaced, lower

# An ordinary accent makes another word (año, ano). A disguise is what no language writes: accents
# that fit no letter, three accented letters in a row, two alphabets in one word, or a row of the
# letters that flags are made of.
_DISGUISE = regex.compile(
    r"(?V1)[\p{Latin}\p{Cyrillic}\p{Greek}]\p{M}|[\p{Latin}--\p{ASCII}]{3}"
    r"|[a-z][\p{Cyrillic}\p{Greek}]|[\p{Cyrillic}\p{Greek}][a-z]"
    r"|\p{Cyrillic}\p{Greek}|\p{Greek}\p{Cyrillic}|\p{Regional_Indicator}{3}"
)
_ACCENT = regex.compile(r"\p{M}")
_LOOK_ALIKES = str.maketrans("авсԁенһіјкморѕтхуαβεηικνορτυχ", "abcdehhijkmopstxyabehikvoptux")
_LOOK_ALIKES |= {ord("🇦") + n: ord("a") + n for n in range(26)}
_SPELLED_OUT = regex.compile(rf"\b[a-zа-я](?: {SEAM}?[a-zа-я]\b){{2,}}")  # h e c k
_is_spaced_letter = CharacterTable(lambda each: is_letter(each) and not is_unspaced(each))


class Blocklist:
    """Words to look for, in lower case.

    A match may begin and end anywhere except between two letters of a spaced script. So a text is
    read in pieces, each a run of such letters or one other character.
    """

    def __init__(self, words: Iterable[str]) -> None:
        self.words = sorted(set(words) - {""})
        self.longest = max(map(len, self.words), default=0)
        prefixes = (_scrambled(code_points(word)).cumsum() for word in self.words)
        self._prefix_sums = np.unique(np.concatenate([np.zeros(1, np.uint64), *prefixes]))

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where the words start and stop in a text in lower case. They may overlap."""
        codes = code_points(text)
        letters = _is_spaced_letter(codes)
        is_edge = np.ones(len(codes) + 1, np.bool_)
        is_edge[1:-1] = letters[1:] & letters[:-1] == 0
        edges = np.flatnonzero(is_edge)
        # A piece is worth reading only if it has the same checksum as the start of some word.
        sums, known = np.add.reduceat(_scrambled(codes), edges[:-1]), self._prefix_sums
        firsts = np.flatnonzero(known.take(known.searchsorted(sums), mode="clip") == sums)
        spans = (self._longest(text, edges.data[first:]) for first in firsts.tolist())
        return [(start, stop) for start, stop in spans if stop > start]

    def _longest(self, text: str, edges: Sequence[int]) -> tuple[int, int]:
        """The span of the longest word that starts at the first edge. It is empty if none does."""
        longest = edges[0]
        for skips_marks in False, True:
            spelled = ""
            for start, stop in pairwise(edges):
                piece = text[start:stop]
                if piece == SEAM or (skips_marks and _is_read_past(spelled[-1:], piece)):
                    continue
                spelled += piece
                place = bisect_left(self.words, spelled)
                if place == len(self.words) or not self.words[place].startswith(spelled):
                    break
                if self.words[place] == spelled:
                    longest = max(longest, stop)
        return edges[0], longest


def _scrambled(codes: Ids) -> NDArray[np.uint64]:
    """Large numbers, so that different characters hardly ever have the same sum."""
    numbers: NDArray[np.uint64] = (codes.astype(np.uint64) + np.uint64(1)) * SCRAMBLER
    numbers ^= numbers >> np.uint64(29)
    return numbers


def _is_read_past(before: str, piece: str) -> bool:
    """Whether a piece is a mark that leaves its word legible, as in `he)ck` but not `he'll`."""
    if not before.isalpha() or is_letter(piece[0]) or piece.isspace() or piece == "'":
        return False
    # Where there are no spaces, punctuation is all that keeps two words apart.
    return not (is_unspaced(before) and piece in SENTENCE_ENDS + PAUSES)


def _is_disguised(word: str) -> bool:
    return not word.isascii() and _DISGUISE.search(word) is not None


def _undisguised(word: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFD", word)).translate(_LOOK_ALIKES)


@lru_cache(maxsize=32)
def blocklists(blocked: frozenset[str]) -> tuple[Blocklist, Blocklist]:
    """The list for ordinary words, and the list for words that were taken out of a disguise."""
    seen = [lower(as_seen(word)) for word in blocked]
    return Blocklist([*map(lower, blocked), *seen]), Blocklist(map(_undisguised, seen))


def blocked_parts(parts: list[str], blocked: frozenset[str]) -> set[int]:
    """The indices of the parts of a text that hold a blocked word, or some of one."""
    ordinary, undisguised = blocklists(blocked)
    text = SEAM.join(parts)
    written, seen = lower(text), lower(as_seen(text))
    if " " in seen:
        seen = _SPELLED_OUT.sub(lambda letters: letters[0].replace(" ", "-"), seen)
    # Both count: `bad™` holds a word as it is written, and `ｂａｄ` as it is seen.
    versions = [(version, ordinary) for version in {written, seen}]
    if not seen.isascii():
        bare = [_undisguised(part) if _is_disguised(part) else " " for part in seen.split(SEAM)]
        versions += [(SEAM.join(bare), undisguised)] if set(bare) != {" "} else []
    found: set[int] = set()
    for version, words in versions:
        if spans := words.spans(version):
            seams = np.flatnonzero(code_points(version) == ord(SEAM))
            for first, last in seams.searchsorted(spans).tolist():
                found.update(range(first, last + 1))
    return found


def holds_blocked(text: str, blocked: frozenset[str]) -> bool:
    return bool(blocked_parts([text.replace(SEAM, "")], blocked))

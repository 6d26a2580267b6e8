"""The last look at a text before it is sent. Joining words can spell what no model holds."""

import re
from itertools import groupby

from bot.cleaning.links import holds_link
from bot.markov.text.characters import as_seen
from bot.markov.text.punctuation import HAN, KANA, THAI
from bot.markov.text.secrets import secret_words
from bot.markov.text.words import SEAM, is_unspaced

# A part is a word with the white space after it. Without spaces, it is one character.
_ALONE = f"{HAN}{KANA}{THAI}、。"
_SPACED_PART = r"\S++\s*+|\s++"
_ANY_PART = rf"(?:[{_ALONE}][\u3099\u309a\uff9e\uff9f]?|[^\s{_ALONE}]++)\s*+|\s++"


def screened(text: str, blocked: frozenset[str] = frozenset()) -> str:
    """The text with `…` for whatever reads as a blocked word, a link, an address or a secret.

    >>> screened("oh he)ck, ring 555 867 5309 now", frozenset(["heck"]))
    'oh … ring … now'
    """
    text = text.replace(SEAM, "")
    # The stand-in could itself be blocked, or spell something with its neighbours.
    for stand_in in "…", "", "":
        parts = re.findall(_ANY_PART if is_unspaced(text) else _SPACED_PART, text)
        if not (hidden := _hidden(parts, blocked)):
            return text
        kept = []
        for is_hidden, run in groupby(range(len(parts)), hidden.__contains__):
            words = "".join(parts[at] for at in run)
            kept.append(stand_in + words[len(words.rstrip()) :] if is_hidden else words)
        text = "".join(kept)
    return ""


def _hidden(parts: list[str], blocked: frozenset[str]) -> set[int]:
    hidden = secret_words(parts, "")
    hidden.update(at for at, part in enumerate(parts) if holds_link(as_seen(part)))
    if blocked:
        from bot.markov.text.blocklist import blocked_parts  # It loads `regex`, which is slow.

        hidden |= blocked_parts(parts, blocked)
    return hidden

"""Which encoding a file has, and what becomes of the words that were garbled or damaged."""

import codecs
import io
import re
from collections import Counter
from functools import cache, lru_cache
from typing import NamedTuple

from bot.errors import LoremError
from bot.markov.text.punctuation import UNSPACED
from bot.readers.text_file import DAMAGE, printable

_STEP = 16_384
_SAMPLE = 65_536
_ASCII = bytes(range(128))
_WITHOUT_IRC_CODES = bytes.maketrans(b"\x02\x03\x04\x07\x0f\x11\x16\x1d\x1e\x1f", b" " * 10)
_TERMINAL_CODE = re.compile(rb"\x1b(?=[\[\]])")
# These rare encodings have letters where Windows-1252 has quotes, and so win on a short "Don’t".
_NEVER_GUESSED = ["mac-latin2", "mac-iceland", "mac-turkish"]
_LEAST_CONFIDENCE = 0.1
# Python calls these encodings, but no file is saved in them.
_NOT_FOR_FILES = {"idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape"}

# UTF-8 that was once read as Latin-1 or Windows-1252 has a letter such as Ã and then one or two
# odd marks, as in "cafÃ©". Looking for their bytes is ten times faster than for the characters.
_MARK = rb"(?:[\xc2\xc5\xc6\xcb].|\xe2..)"
_GARBLED = re.compile(rb"\xc3(?:[\x82-\x9f]|[\xa0-\xb4]%s)%s" % (_MARK, _MARK))
_WORD = re.compile(r"[^\0- ]{2,400}")


class Guess(NamedTuple):
    encoding: str | None  # None for binary data
    media_type: str
    is_doubtful: bool


def guess_encoding(data: bytes) -> Guess:
    import chardet

    # ASCII says nothing about the encoding, so the sample starts where there is something else.
    steps = range(0, len(data), _STEP)
    start = next((at for at in steps if not data[at : at + _STEP].isascii()), 0)
    sample = data[start : start + _SAMPLE + 1]  # one more shows chardet that the file goes on
    # chardet takes colour codes for binary data. In UTF-16, those bytes are parts of letters.
    if sample.count(0) * 100 < len(sample):
        sample = _TERMINAL_CODE.sub(b" ", sample.translate(_WITHOUT_IRC_CODES))
    guess = chardet.detect(
        sample,
        exclude_encodings=_NEVER_GUESSED,
        max_bytes=_SAMPLE,
        compat_names=False,
        prefer_superset=not sample.isascii(),
    )
    encoding = guess["encoding"]
    is_doubtful = bool(encoding and _is_doubtful(sample, encoding, guess["confidence"]))
    return Guess(encoding, guess["mime_type"] or "", is_doubtful)


def _is_doubtful(sample: bytes, encoding: str, confidence: float) -> bool:
    """Whether to refuse chardet's guess. No other encoding is ever tried in its place."""
    if encoding.startswith("utf") or sample.isascii():
        return False
    # One stray byte makes chardet confident that UTF-8 is something else.
    beyond_ascii = sample.decode(errors="replace").encode().translate(None, _ASCII).decode()
    is_damaged_utf8 = beyond_ascii.count(DAMAGE) * 2 <= len(beyond_ascii)
    # No short text gives confidence, so a guess that agrees with the commonest encoding stands.
    is_usual = sample.decode(encoding, "replace") == sample.decode("cp1252", "replace")
    return is_damaged_utf8 or (confidence < _LEAST_CONFIDENCE and not is_usual)


def known_encoding(encoding: str) -> str:
    """Python's name for the encoding that a user named."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)  # refuses codecs such as zip
        if (name := codecs.lookup(encoding).name) not in _NOT_FOR_FILES:
            return name
    except LookupError, ValueError:
        pass
    raise LoremError(
        f'There is no encoding called "{printable(encoding)}". '
        "Try utf-8, utf-16, windows-1252 or shift_jis, or leave the option out."
    )


def ungarbled(text: str) -> str:
    """Restores the words that some program once read in the wrong encoding.

    >>> ungarbled("un cafÃ© très noir")
    'un café très noir'
    """
    if text.isascii() or not _GARBLED.search(text.encode(errors="ignore")):
        return text
    return _WORD.sub(lambda word: word[0] if word[0].isascii() else _restored(word[0]), text)


@lru_cache(maxsize=20_000)
def _restored(word: str) -> str:
    if not _GARBLED.search(word.encode(errors="ignore")):
        return word
    import ftfy

    return ftfy.fix_encoding(f" {word} ").strip(" ")


def without_damage(text: str, skipped: Counter[str]) -> str:
    """Leaves out each word that holds a byte which could not be decoded."""
    if DAMAGE not in text:
        return text
    text, words = _damaged_word().subn("", text)
    skipped["damaged words"] += words
    return text


@cache
def _damaged_word() -> re.Pattern[str]:
    letter = f"[^\0- {UNSPACED}]"
    return re.compile(f"(?<!{letter})[^\0- {UNSPACED}{DAMAGE}]*+{DAMAGE}{letter}*+")

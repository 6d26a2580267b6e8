"""Finds what nobody means the bot to repeat: keys, IP addresses, phone and card numbers.

They are known by their shape alone. Where a shape could be either, as `1.2.3.4` could be a
version, it counts as a secret. No pattern reads far from where it starts, or starts twice in one
run of characters, which keeps the time linear.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate

from bot.markov.text.characters import as_seen
from bot.markov.text.punctuation import PAIRED_MARKS
from bot.markov.text.words import SEAM

SHORTEST_KEY = 20
SHORTEST_NUMBER = 7  # In characters other than spaces, as in 1.2.3.4.
MOST_WORDS = 32  # One number can be spread over at most so many.

# Alphabetic scripts only: Chinese and Japanese put no space between an address and its sentence.
_LETTER = r"a-z\u00c0-\u052f"
_MAILBOX = rf"[{_LETTER}0-9_.%+'-]"
EMAIL = rf"(?<!{_MAILBOX}){_MAILBOX}++@(?:[{_LETTER}0-9-]++\.){{1,9}}[{_LETTER}]{{2,}}+"

_RUN = rf"(?a)(?<![\w+/=.-])(?P<run>[\w+/=.-]{{{SHORTEST_KEY},}}+)"
_KNOWN_KEY = r"""(?ax)
      (?<![\w-]) (?: [spr]k[-_] | gh[pousr]_ | github_pat_ | glpat- | xox[a-z]- | hf_ | npm_
                   | AKIA | ASIA | AIza | eyJ ) [\w-]{16}
    | (?<![\w-]) [\w-]{23,28} \. [\w-]{6,7} \. [\w-]{27}        # a Discord token
    | (?<![^\W_]) (?i: (?=\d{0,31}[a-f]) (?=[a-f]{0,31}\d) [\da-f]{32}
                     | [\da-f]{8} (?:-[\da-f]{4}){3} -[\da-f]{12} )
"""
# Random characters keep changing between digits and letters, and from small letters to capitals.
_TURN = r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[a-zA-Z])"

_DASH = r"\u2010-\u2015\u2212\u30fc-"
_BREAK = rf"[ ().·_{_DASH}]{{1,3}}"
# Apart from spaces, _PHONE, _CARD and _IPV4 match nothing but these.
IN_A_NUMBER = rf"[\d+/\[\]。().·_{_DASH}]"
# Not in the middle of a number. After four digits, a comma separates the numbers of a list.
_START = r"(?=[\d+(])(?<!\d)(?<!\d[.:])(?:(?<!\d,)|(?<=\d{4},))"
_STOP = r"(?![a-wyzA-Z\d]|[.:]\d)"  # An x may bring an extension.
# _PHONE and _CARD consume nothing, so a match that fails its check cannot hide an overlapping one.
# Without a + or a 0 in front, a phone number must be grouped as some country groups them.
_PHONE = rf"""(?x) {_START} (?=
    (?: (?P<international> \+ \ ?\(? (?!\d+\.\d+(?![.\d])) \d (?:(?:{_BREAK})?\d){{7,14}} )
      | (?P<national> (?<![a-zA-Z]) (?<!\d[/_-]) \(? (?!\d\d\D\d\d\D(?:19|20)\d\d(?!\d)) 0\d
                      (?:(?:{_BREAK}|\ ?/\ ?)?\d){{7,13}} )
      | (?P<grouped>
          (?:[178]{_BREAK})? \(? (?!1\d\d\ ) \d{{3}} {_BREAK} \d{{3}} {_BREAK} \d\d [ -]? \d\d
        | \(\d{{2,4}}\) \ ? \d{{3,5}} [ {_DASH}]? \d{{4}}
        | [6-9]\d\d (?:[ -]\d\d){{3}}
        | 1[3-9]\d [ -] \d{{4}} [ -] \d{{4}}
        | (?!\d{{4}}0.\d{{4}}0) [6-9]\d{{4}} [ -] \d{{5}}
        | (?<![\w$€£-]) (?!\d\d0-\d{{3}}0) [2-9]\d\d - \d{{4}} (?!-\d) )
      | (?P<unbroken> (?<![a-zA-Z$€£]) (?!1\d{{9}}(?!\d)) \d{{10,11}} )
    ) {_STOP} )
"""
_CARD = rf"""(?x) {_START} (?=
    (?P<card> \d{{4}} (?: (?:(?:{_BREAK}|/)\d{{4}}){{3}} | {_BREAK}\d{{6}}{_BREAK}\d{{4,5}}
                        | \d{{9,12}} | \d{{15}} ) ) (?!\d) )
"""
# After a letter, as in v1.2.3.4, one digit starts a version.
_IPV4 = r"""(?x) (?<!\d) (?<!\d\.) (?!(?<=[a-zA-Z_-])\d\.)
    (?P<ipv4> \d{1,3} (?: (?: \. | \[\.\] | 。\ ? ) \d{1,3} ){3} ) (?!\.?\d)
"""
_IPV6 = r"(?i)(?<![a-z\d])(?P<ipv6>[\da-f]{4}(?::[\da-f]{0,4}){2,7})(?![a-z\d])"
# Where the patterns for numbers are worth trying.
_FIGURES = rf"[\d+(](?=[^a-zA-Z\n]{{6}})(?: *+{IN_A_NUMBER}){{{SHORTEST_NUMBER - 1}}}[^a-zA-Z\n]*+"
# Stricter than words.CUSTOM_EMOJI: what Discord would not draw as a picture can show a secret.
_REAL_EMOJI = r"(?a)<a?:\w{2,32}:\d{17,20}>"
_WITHOUT_MARKS = str.maketrans("", "", PAIRED_MARKS)

_pattern = cache(re.compile)  # Each is compiled on first use: most commands need none.


def _is_key(run: str) -> bool:
    return bool(_pattern(_KNOWN_KEY).search(run)) or any(map(_looks_random, run.split(".")))


def _looks_random(part: str) -> bool:
    """Whether it changes often between digits, small letters and capitals.

    Names of files and classes do too. So more changes are needed, unless it is a long, unbroken
    mix of letters and digits.
    """
    if len(part) < (32 if part.isalpha() else SHORTEST_KEY):
        return False
    is_unbroken_mix = part.isalnum() and not part.isalpha() and len(part) >= 24
    enough = 3 if is_unbroken_mix else min(max(len(part) / 5, 5), 12)
    return len(_pattern(_TURN).findall(part)) >= enough


def _digits(text: str) -> list[int]:
    return list(map(int, filter(str.isdecimal, text)))


def _is_phone(number: str) -> bool:
    """Not a round number, a list of round numbers, a row of bits, or one digit repeated."""
    digits, words = _digits(number), number.split()
    is_list = len(words) > 2 and all(map(_is_round, words))
    return max(digits) > 1 and len(set(digits)) > 1 and any(digits[-5:]) and not is_list


def _is_round(word: str) -> bool:
    """To a person, as 250 is, or to a computer, as 512 is."""
    return word.endswith("0") or (word.isdecimal() and int(word) % 128 == 0)


def _is_unbroken_phone(number: str) -> bool:
    near_power_of_two = any((int(number) + step).bit_count() == 1 for step in (0, 1))
    return _is_phone(number) and int(number) % 1000 > 0 and not near_power_of_two


def _is_card(number: str) -> bool:
    """It starts as an issuer's do and passes Luhn's check. If grouped, it may fail the check."""
    digits = _digits(number)
    if not [2, 2] <= digits[:2] <= [6, 9] or not any(digits[4:]):
        return False
    doubled = (sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    is_valid = (sum(digits[::-2]) + sum(doubled)) % 10 == 0
    is_grouped = not number.isdecimal() and "/" not in number  # Slashes mostly set out a list.
    return is_valid or (is_grouped and any(digits[2:4] + digits[6:8]))


def _is_ipv4(text: str) -> bool:
    """Not `1.000.000.000`, which is how many languages write a large number."""
    return max(map(int, re.findall(r"\d+", text))) < 256 and not text.endswith(".000")


# By the name of a pattern's group: whether what it matched is a secret.
_CHECKS: dict[str, Callable[[str], bool]] = {
    "run": _is_key,
    "international": _is_phone,
    "national": _is_phone,
    "grouped": _is_phone,
    "unbroken": _is_unbroken_phone,
    "card": _is_card,
    "ipv4": _is_ipv4,
    "ipv6": lambda text: bool(_digits(text)) and ("::" in text or text.count(":") == 7),
}


def secret_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where secrets start and stop, in no order. They may overlap.

    >>> list(secret_spans("ring +44 7700 900123 at 10:30"))[0]
    (5, 20)
    """
    if "<" in text:
        text = _pattern(_REAL_EMOJI).sub(lambda emoji: "#" * len(emoji[0]), text)
    searches = [(_RUN, 0, len(text))]
    if "::" in text or text.count(":") >= 7:
        searches.append((_IPV6, 0, len(text)))
    for figures in _pattern(_FIGURES).finditer(text):
        start, stop = figures.start(), figures.end() + 1  # With the letter after them.
        searches += [(source, start, stop) for source in (_PHONE, _CARD, _IPV4)]
    for source, start, stop in searches:
        for match in _pattern(source).finditer(text, start, stop):
            if (kind := match.lastgroup) and _CHECKS[kind](match[kind]):
                yield match.span(kind)


def secret_words(words: list[str], between: str, starting_before: int | None = None) -> set[int]:
    """The indices of the words that show a secret, a part of one, or an e-mail address.

    `between` is what stands between two of them: a line feed if each is to be judged alone.
    With `starting_before`, later words count only as the rest of a secret that began earlier.
    """
    seen = as_seen(SEAM.join(words)).split(SEAM)
    stops = list(accumulate(len(word) + len(between) for word in seen))
    found = {
        at
        for at, word in enumerate(seen)
        if "@" in word and _pattern(f"(?i){EMAIL}").search(word.translate(_WITHOUT_MARKS))
    }
    for start, stop in secret_spans(between.join(seen)):
        first = bisect_right(stops, start)
        if starting_before is None or first < starting_before:
            found.update(range(first, bisect_left(stops, stop) + 1))
    return found

"""Chat logs with a message a line, from IRC clients and bouncers, Twitch and their like.

No program has a pattern of its own here. Whichever way of writing a name opens the most lines is
the log's, and a line that has a time but no such name is an event: a join, a quit or a ban.
"""

import re
from collections import Counter
from collections.abc import Iterator

from bot.cleaning.normalising import normalise
from bot.readers.batches import Contents, text_batches
from bot.readers.text_file import LONGEST_RECORD, TextFile
from bot.readers.web_markup import is_html_tag

_SAMPLED_LINES = 200
_TAB = "\ufdd0"  # Unicode keeps this out of texts, so it can stand in for a moment
_CLOCK = (
    r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,9})?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
    r"(?:Z| (?:UTC|GMT|[ECMP][SD]T|CES?T)\b| ?[+-]\d\d:?\d\d)?"
)
_DATE = r"(?:(?:[^\W\d]{3}\.?|\d[\d./-]{0,9}),? {1,2}){0,4}(?:\d[\d-]{7,9}[T_])?"
YEAR = r"[12]\d{3}"
STAMP = rf"(?:[\[(][^\])\n]{{0,24}}?\d[:.]\d\d[^\])\n]{{0,24}}[\])]|{_DATE}{_CLOCK}|\d{{10}}\b)"
_STAMP = re.compile(
    rf" *+(?:\[[^\]:]*?\d{{4}}[^\]:]{{0,30}}\] |\d{{15,20}} )?{STAMP}(?=[\s<\[:|]|(?<=[\])])|$)"
)

# Between the time and the name there may be a channel, a badge or a level of logging.
_BEFORE_NAME = r"[\s:|-]*+(?:#\S++\s++|\[[^\[\]]{1,40}\]:?\s*+){0,3}"
_NOT_IN_A_NAME = r"(?:has|have|was|is|sets?|changed|joined|left|quit|subscribed|gifted|by|for)\b"
_BRACKETED = re.compile(rf"{_BEFORE_NAME}<(?P<name>[^<>/][^<>]{{0,49}})>:?(?:\s|$)")
_IN_SQUARE_BRACKETS = re.compile(
    rf"\s*+\[(?P<name>[^\W\d][^\[\]:]{{0,30}})\] (?:{STAMP} )?(?![\s<\[])"
)
_PROTOCOL = re.compile(r"\s*+(?:@\S++ )?:(?P<name>[^\s!]++)\S*+ PRIVMSG \S++ :?")
_BEFORE_COLON = re.compile(
    rf"{_BEFORE_NAME}(?![*<=-]|\[[^\]:]*+: )(?P<name>[^\s:/]{{1,40}}"
    rf"(?: {{1,2}}(?!{_NOT_IN_A_NAME})[^\s:#/]{{1,30}}){{0,5}}) ?:(?:\s|$)"
)
_IN_A_COLUMN = re.compile(
    r"\s++(?:#\S++\t)?(?P<name>[~&@%+]?[\w\[\\`^{][^\s]{0,30}(?: [^\s]{1,20}){0,2})"
    r"(?:\t(?!.*\t)| [|│] |> )"
)
# Each way of writing a name, with the share of lines that must have it: of those that have a
# time, and of all lines in a log without times. People address each other as "name:" too.
_NAMES = [
    (_PROTOCOL, 0.05, 0.05),
    (_BRACKETED, 0.05, 0.3),
    (_IN_A_COLUMN, 0.2, 1),
    (_BEFORE_COLON, 0.3, 0.7),
    (_IN_SQUARE_BRACKETS, 0.5, 0.7),
]
# A line without a time goes on with the message above, unless the program wrote it.
_NOTICE = re.compile(
    r"\s*+(?:[-*=<>!]{2}|\[[^\[\]]++\]\s*+$|[*#→←⇐] |%$|[:@]\S++ \S|PING |Session \w++:"
    r"|\W?\d+[-/.]\d+[-/.]\d"
    r"|\S++ (?:[(\[]\S++ )?(?:(?:has|was) (?:joined|quit|left|kicked|been (?:timed|banned|perm))"
    r"|is now known|subscribed (?:at|with))|.{0,80}\d{4} \d\d:\d\d:\d\d)"
)
_BOT_NAME = re.compile(
    r"(?:Bot|[ _]bot|[a-z]Serv)$|^(?i:(?:night|moo|fossa|wize)bot|stream(?:elements|labs)|\*+\w*)$"
)


def is_bot_name(name: str) -> bool:
    return bool(_BOT_NAME.search(name))


def read(file: TextFile) -> Contents | None:
    if file.is_named(".csv", ".tsv", ".tab", ".md", ".markdown"):
        return None
    head = file.head.split("\n", _SAMPLED_LINES)[:_SAMPLED_LINES]
    lines = [line for line in _plain("\n".join(line[:200] for line in head)) if line.strip()]
    timed = [line[stamp.end() :] for line in lines if (stamp := _STAMP.match(line))]
    has_times = len(timed) * 5 > len(lines)
    if has_times and "\t" in lines[0] and not _STAMP.match(lines[0]):
        return None  # a table under its header
    lines = timed if has_times else lines
    patterns: list[re.Pattern[str]] = []
    for pattern, timed_share, share in _NAMES:
        names = [found["name"] for found in map(pattern.match, lines) if found]
        if patterns:  # a second way counts too, but not for notices such as "BAN: name"
            names = [name for name in names if pattern is _BEFORE_COLON and not name.isupper()]
        if len(names) > len(lines) * (timed_share if has_times else share):
            is_lone = len(names) == 1 < len(lines) and pattern is _BEFORE_COLON and not patterns
            if not is_lone and (has_times or _are_people(names, pattern, lines)):
                patterns.append(pattern)
    if not patterns:
        return None
    return Contents("chat log", text_batches(_texts(file, patterns), file.skipped))


def _are_people(names: list[str], pattern: re.Pattern[str], lines: list[str]) -> bool:
    """Whether these are people's names, and neither tags, years nor the fields of a form."""
    if pattern is _BEFORE_COLON:
        likely = sum(name.count(" ") < 3 and not re.fullmatch(YEAR, name) for name in names)
        # Where many lines have no name, those that have one are addressed to somebody.
        unnamed = sum(not (pattern.match(line) or _NOTICE.match(line)) for line in lines)
        is_regular = likely > len(names) * 0.9 and unnamed < len(lines) * 0.15
        return 1 < len(set(names)) < len(names) and is_regular
    is_one_person = len(names) > 2 and names[0].isidentifier() and not is_html_tag(names[0])
    return len(set(names)) > 1 or is_one_person or pattern is _PROTOCOL


def _plain(text: str) -> list[str]:
    """The lines without colour codes, but with the tabs that cleaning would make spaces."""
    return normalise(text.replace("\t", _TAB)).replace(_TAB, "\t").replace("\xa0", " ").split("\n")


def _texts(file: TextFile, names: list[re.Pattern[str]]) -> Iterator[str]:
    text = None
    for block in file.whole_lines():
        for line in filter(str.strip, _plain(block.replace("\x01ACTION ", ""))):
            stamp = _STAMP.match(line)
            start = stamp.end() if stamp else 0
            said = names[0].match(line, start) or names[-1].match(line, start)
            if text is not None:
                if not (stamp or said or _NOTICE.match(line)) and len(text) < LONGEST_RECORD:
                    text += "\n" + line
                    continue
                yield text
            text = _message(said, file.skipped)
    if text is not None:
        yield text


def _message(said: re.Match[str] | None, skipped: Counter[str]) -> str | None:
    if not said:
        skipped["system messages"] += 1
    elif is_bot_name(said["name"].strip(" ~&@%+")):
        skipped["bot messages"] += 1
    else:
        return said.string[said.end() :]
    return None

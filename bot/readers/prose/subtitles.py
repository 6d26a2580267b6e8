"""Subtitles in SRT, WebVTT, SBV, ASS or MicroDVD, whose sentences run on from cue to cue."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from bot.cleaning.markup import without_entities
from bot.cleaning.normalising import normalise
from bot.readers.batches import Contents
from bot.readers.encoding import ungarbled
from bot.readers.prose.labels import without_labels
from bot.readers.prose.plain import prose_batches
from bot.readers.text_file import TextFile, in_blocks

_TIMING = r" *+(?:\d{1,2}:)?\d\d?:\d\d(?:[,.]\d{1,3})? *+--> *+\d"
_SBV_TIMING = r"\d++:\d\d:\d\d\.\d++,\d++:\d\d:\d\d\.\d++ *+$"
_FRAMES = re.compile(r"\{\d++\}\{\d*+\}")
_FORMATS = [
    ("WebVTT", re.compile(r"\A\s*+WEBVTT\b")),
    ("SRT", re.compile(rf"^ *+\d++ *+\n++{_TIMING}|\A\s*+{_TIMING}", re.MULTILINE)),
    ("SBV", re.compile(f"^{_SBV_TIMING}", re.MULTILINE)),
    ("ASS", re.compile(r"^\[Script Info\]|^Dialogue: *+[\w=]++,\d++:\d\d:", re.MULTILINE)),
    ("MicroDVD", re.compile(rf"\A\s*+{_FRAMES.pattern}")),
]
# With its counter, or in WebVTT its name, on the line above.
_CUE_HEADING = re.compile(
    r"^(?: *+\d++ *+\n++|(?<=\n\n)[^\n]++\n)? *+[\d:,.]++ *+-->[^\n]*+"
    r"|^\d++\n\d\d:[\d:,. >-]*+$"  # or with its times cut short
    rf"|^{_SBV_TIMING}",
    re.MULTILINE,
)
_VTT_SECTION = re.compile(r"\n\n(?:WEBVTT|NOTE|STYLE|REGION)(?=\s).*(?:\n.+)*")
_STYLING = re.compile(r"</?[a-zA-Z\d][^<>\n]*+>|\{\\[^{}\n]*+\}|[♪♫]")
_SOUND = re.compile(r"\[[^\[\]]{0,200}+\]|^[- ]*+\([^()]{0,200}+\) *+$", re.MULTILINE)
_SPEAKER = re.compile(
    r"^ *+(?:(?:[-–]|>>++) *+)?(?:[A-Z][A-Z\d .]{1,20}+:\s)?(?:\.\.\.|…)?", re.MULTILINE
)
_OVERRIDE = re.compile(r"\{[^{}]*+\}")
_DRAWING = re.compile(r"\\p[1-9]")
_SAMPLED_CUES = 200
_LONGEST_REPEAT = 60  # words


def read(file: TextFile) -> Contents | None:
    kind = next((kind for kind, sign in _FORMATS if sign.search(file.head, 0, 500)), None)
    if kind is None:
        return None
    cues = {"ASS": _ass_cues, "MicroDVD": _framed_cues}.get(kind, _timed_cues)(file)
    return read_cues(f"{kind} subtitles", cues, file.skipped)


def read_cues(format: str, cues: Iterable[str], skipped: Counter[str]) -> Contents:
    spoken: Iterator[list[str]] = filter(None, (_words(cue, skipped) for cue in cues))
    sample = list(islice(spoken, _SAMPLED_CUES))
    spoken = chain(sample, spoken)
    # Live and automatic captions roll: each cue opens with the end of the one before.
    repeats = (" ".join(cue[: _repeated(before, cue)]) for before, cue in pairwise(sample))
    if sum(len(repeat) > 7 for repeat in repeats) * 3 < max(len(sample), 1):
        blocks = without_labels(in_blocks(" ".join(cue) + "\n" for cue in spoken), skipped)
    else:
        new = (cue[_repeated(before, cue) :] for before, cue in pairwise(chain([[]], spoken)))
        blocks = in_blocks(" ".join(words) + " " for words in new if words)
    return Contents(format, prose_batches(blocks, skipped))


def _timed_cues(file: TextFile) -> Iterator[str]:
    for block in file.blocks():
        yield from _CUE_HEADING.split(_VTT_SECTION.sub("", "\n\n" + block))


def _framed_cues(file: TextFile) -> Iterator[str]:
    for line in file.lines():
        if not line.startswith("{1}{1}"):  # this one gives the frame rate
            yield _OVERRIDE.sub("", line).replace("|", "\n")


def _ass_cues(file: TextFile) -> Iterator[str]:
    """The text is an event's last field. Signs and effects repeat one event in several layers."""
    commas, previous = 9, ""
    for line in file.lines():
        if line.startswith("Format:") and line.rstrip().endswith("Text"):
            commas = line.count(",")
        elif line.startswith("Dialogue:") and not _DRAWING.search(line):
            *fields, text = line.split(",", commas)
            text = re.sub(r"\\[Nn]", "\n", _OVERRIDE.sub("", text)).replace("\\h", " ")
            if (event := f"{fields[1:2]}{text}") != previous:
                yield text
            previous = event


def _words(cue: str, skipped: Counter[str]) -> list[str]:
    cue = without_entities(_STYLING.sub("", normalise(ungarbled(cue)))).replace("\xa0", " ")
    cue, sounds = _SOUND.subn("", cue.replace("[br]", "\n"))
    skipped.update(["descriptions of sounds"] * sounds)
    return _SPEAKER.sub("", cue).split()


def _repeated(before: list[str], cue: list[str]) -> int:
    """How many words at the start of a cue were the end of the one before."""
    most = min(len(before), len(cue), _LONGEST_REPEAT)
    return next((size for size in range(most, 0, -1) if before[-size:] == cue[:size]), 0)

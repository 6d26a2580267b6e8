"""SRT and WebVTT subtitles, whose sentences run on from cue to cue."""

import re
from collections import Counter
from collections.abc import Iterator

from bot.cleaning.markup import without_entities
from bot.readers.batches import Contents
from bot.readers.prose.plain import read_blocks
from bot.readers.text_file import TextFile

_TIMING = r" *+(?:\d{1,2}:)?\d\d?:\d\d(?:[,.]\d{1,3})? *+--> *+\d"
_OPENING = re.compile(rf"^ *+\d++ *+\n++{_TIMING}|\A\s*+(?:WEBVTT\b|{_TIMING})", re.MULTILINE)
# With its counter, or in WebVTT its name, on the line above.
_CUE_HEADING = re.compile(
    r"^(?: *+\d++ *+\n++|(?<=\n\n)[^\n]++\n)? *+[\d:,.]++ *+-->[^\n]*+"
    r"|^\d++\n\d\d:[\d:,. >-]*+$",  # or with its times cut short
    re.MULTILINE,
)
_VTT_SECTION = re.compile(r"\n\n(?:WEBVTT|NOTE|STYLE|REGION)(?=\s).*(?:\n.+)*")
_STYLING = re.compile(r"</?[a-zA-Z\d][^<>\n]*+>|\{\\[^{}\n]*+\}|[♪♫]")
_SOUND = re.compile(r"\[[^\[\]]{0,200}+\]|^[- ]*+\([^()]{0,200}+\) *+$", re.MULTILINE)
_SPEAKER = re.compile(r"^ *+(?:[-–] *+)?(?:[A-Z][A-Z .]{1,20}+: )?(?:\.\.\.|…)?", re.MULTILINE)


def read(file: TextFile) -> Contents | None:
    if not _OPENING.search(file.head, 0, 500):
        return None
    is_vtt = file.head.lstrip().startswith("WEBVTT")
    blocks = file.blocks()
    if is_vtt:
        blocks = (_VTT_SECTION.sub("", "\n\n" + block) for block in blocks)
    blocks = ("\n".join(_cues(block, file.skipped)) + "\n" for block in blocks)
    return read_blocks("WebVTT subtitles" if is_vtt else "SRT subtitles", blocks, file.skipped)


def _cues(block: str, skipped: Counter[str]) -> Iterator[str]:
    for cue in _CUE_HEADING.split(block):
        cue, sounds = _SOUND.subn("", _STYLING.sub("", cue))
        if sounds:
            skipped["descriptions of sounds"] += sounds
        if words := without_entities(_SPEAKER.sub("", cue)).split():
            yield " ".join(words)

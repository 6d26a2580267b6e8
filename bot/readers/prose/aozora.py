"""Japanese books from Aozora Bunko, without their readings and their typists' notes."""

import re
from collections import Counter

from bot.readers.batches import Contents
from bot.readers.prose.plain import read_blocks
from bot.readers.text_file import TextFile

# Chinese puts titles in the same brackets, so only a reading in kana is a sign of this format.
_SIGN = re.compile(r"《(?<=[\u3400-\u9fff々]《)[ぁ-ゖー]++》")
_RUBY = re.compile(r"《[^《》\n]*+》")
_NOTE = re.compile(
    r"※?［＃[^［］\n]*+］"
    r"|^-{20,}+\n【テキスト中に現れる記号について】(?s:.{0,2000}?)-{20,}"
    r"|^底本：.*(?:\n\n?.+){0,60}",
    re.MULTILINE,
)


def read(file: TextFile) -> Contents | None:
    if "［＃" not in file.head and not _SIGN.search(file.head):
        return None
    blocks = (_without_notes(block, file.skipped) for block in file.blocks())
    return read_blocks("Aozora Bunko text", blocks, file.skipped)


def _without_notes(text: str, skipped: Counter[str]) -> str:
    text, notes = _NOTE.subn("", text)
    text, readings = _RUBY.subn("", text)
    skipped += Counter({"typists' notes": notes, "ruby readings": readings})
    return text.replace("｜", "")

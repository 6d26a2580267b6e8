"""Which font draws a character: the bundled one (Latin, Greek, Cyrillic), or the system's."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from PIL import ImageFont
from PIL.ImageFont import FreeTypeFont

BUNDLED = Path(__file__).with_name("NotoSans-Regular.ttf")
FOLDERS = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/Library/Fonts", "~/Library/Fonts"),
    *("C:/Windows/Fonts", "~/AppData/Local/Microsoft/Windows/Fonts"),
)
COLOUR_EMOJI = "notocoloremoji"
COLOUR_EMOJI_SIZE = 109  # The font holds bitmaps of this size only.
NO_CHARACTER = "\U0010ffff"
# Tried after the Noto font of a character's own script.
_GENERAL = "notosanscjk", "notosanssymbols", "notosanssymbols2", "notosansmath", "dejavusans"
_UPRIGHT_FONT = re.compile(r"([a-z0-9]+)(-regular|-vf|\[.*\])?\.(ttf|otf|ttc)")
# Debian's packages: what each lets a picture show, and some characters of that.
_PACKAGES = {
    "fonts-noto-core": ("Arabic, Hebrew, Indic scripts and Thai", "مשहก"),
    "fonts-noto-cjk": ("Chinese, Japanese and Korean", "猫が한"),
    "fonts-noto-color-emoji": ("emoji", "🦊"),
}


def missing_fonts() -> dict[str, str]:
    """The Debian packages that this machine's pictures lack, and what each is for."""
    missing = {
        package: purpose
        for package, (purpose, samples) in _PACKAGES.items()
        if not all(font_for(sample, 20, emoji=purpose == "emoji") for sample in samples)
    }
    if not shapes(plain_font(20)):
        missing["libfribidi0"] = "joined letters and emoji sequences"
    return missing


@lru_cache(maxsize=4096)
def font_for(characters: str, size: int, emoji: bool = False) -> FreeTypeFont | None:
    """The first font that has all the characters. Colour emoji come in their own size."""
    for font in _candidates(characters[0], size, emoji):
        if font and all(_has(font, character) for character in characters):
            return font
    return None


@cache
def plain_font(size: int) -> FreeTypeFont:
    return FreeTypeFont(BUNDLED, size)


def shapes(font: FreeTypeFont) -> bool:
    """Whether letters are joined and ordered. For that Pillow needs the FriBiDi library."""
    return font.layout_engine == ImageFont.Layout.RAQM


def _candidates(character: str, size: int, emoji: bool) -> Iterator[FreeTypeFont | None]:
    if emoji:
        yield _open(COLOUR_EMOJI, COLOUR_EMOJI_SIZE)
    yield plain_font(size)
    # A character's name begins with its script, and so does that of its Noto font.
    name = unicodedata.name(character, "").lower().split()
    for script in ("".join(name[:words]) for words in (1, 2, 3)):
        yield _open(f"notosans{script}", size) or _open(f"notoserif{script}", size)
    for family in _GENERAL:
        yield _open(family, size)


def _open(family: str, size: int) -> FreeTypeFont | None:
    path = _installed().get(family)
    return _load(path, size) if path else None


@cache
def _installed() -> dict[str, Path]:
    """The system's font files, by their family's name in lower case."""
    # Path.expanduser would raise for a user without a home.
    folders = map(Path, map(os.path.expanduser, FOLDERS))
    paths = sorted(path for folder in folders for path in folder.rglob("*"))
    return {
        found[1]: path for path in paths if (found := _UPRIGHT_FONT.fullmatch(path.name.lower()))
    }


@cache
def _load(path: Path, size: int) -> FreeTypeFont | None:
    try:
        return FreeTypeFont(path, size)
    except OSError:
        return None


@cache
def _unshaped(font: FreeTypeFont) -> tuple[FreeTypeFont, bytes]:
    """The font without shaping, which adds marks of its own, and its box for a missing glyph."""
    plain = font.font_variant(layout_engine=ImageFont.Layout.BASIC)
    return plain, bytes(plain.getmask(NO_CHARACTER))


def _has(font: FreeTypeFont, character: str) -> bool:
    """Pillow has no look-up for this, but a font draws all that it lacks as the same box."""
    plain, box = _unshaped(font)
    return bytes(plain.getmask(character)) != box

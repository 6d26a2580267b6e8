"""A token as a small picture of one line, in any script, with no empty boxes."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby, islice

import regex
from PIL import Image, ImageDraw
from PIL.ImageFont import FreeTypeFont

from bot.markov.text.words import CUSTOM_EMOJI
from bot.pictures.fonts import COLOUR_EMOJI_SIZE, font_for, plain_font, shapes

GRAPHEME = regex.compile(r"\X")
EMOJI = regex.compile(r"[\p{Emoji_Presentation}\p{Emoji_Modifier}\ufe0f\u20e3]")
INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\u2800]")
ATTACHED = regex.compile(r"[\p{Emoji_Modifier}\u20e3]")  # Drawn as boxes without shaping.
FLAG_LETTERS = {ord("🇦") + n: ord("A") + n for n in range(26)}
RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
LOOK_ALIKES = str.maketrans("⟨⟩", "‹›")
LONGEST_GRAPHEME = 10  # No real emoji has more code points, but joiners can chain any number.
LINE_HEIGHT, BASELINE = 1.5, 1.08  # In font sizes.

type Run = tuple[str, FreeTypeFont]


def label(token: str, size: int, width: int, colour: str) -> Image.Image:
    """The token on a clear background, cut short with an ellipsis if wider than `width`."""
    text = regex.sub(CUSTOM_EMOJI, lambda emoji: f":{emoji[0].split(':')[1]}:", token)
    # Code points stand in for a token with nothing to see, or too intricate to draw, as ﷽ is.
    with suppress(OSError):
        if any(_pieces(text, size)):
            return _line(_pieces(text, size), size, width, colour)
    return _line((_code_point(character, size) for character in text), size, width, colour)


def _line(offered: Iterator[Run], size: int, width: int, colour: str) -> Image.Image:
    # Measuring is slow, so the length is doubled and then bisected.
    pieces = list(islice(offered, 4))
    while _width(_runs(pieces), size) <= width and (more := list(islice(offered, len(pieces)))):
        pieces += more

    def cut(length: int) -> list[Run]:
        return _runs([*pieces[:length], ("…", plain_font(size))])

    runs = _runs(pieces)
    if _width(runs, size) > width and len(pieces) > 1:
        fitting = bisect_right(range(1, len(pieces)), width, key=lambda n: _width(cut(n), size))
        runs = cut(max(fitting, 1))

    image = Image.new("RGBA", (min(_width(runs, size), width), round(size * LINE_HEIGHT)))
    left = 0
    for run in runs:
        image.alpha_composite(_draw(run, size, colour), (left, 0))
        left += _width([run], size)
    return image


def _pieces(text: str, size: int) -> Iterator[Run]:
    """Each visible grapheme with a font that has it, else a look-alike, else its code point."""
    for found in GRAPHEME.finditer(text):
        grapheme = found[0][:LONGEST_GRAPHEME]
        visible = INVISIBLE.sub("", grapheme)
        if not visible:
            continue
        simpler = unicodedata.normalize("NFKC", visible).translate(LOOK_ALIKES)
        if EMOJI.search(grapheme) and (picture := _emoji(grapheme, visible, size)):
            yield picture
            continue
        for spelling in (visible, simpler, simpler[0]):
            if font := font_for(spelling, size):
                yield spelling, font
                break
        else:
            yield _code_point(visible[0], size)


def _emoji(grapheme: str, visible: str, size: int) -> Run | None:
    font = font_for(visible, size, emoji=True)
    if font and font.size == COLOUR_EMOJI_SIZE and shapes(font):
        return grapheme, font  # Its joiners and tags choose the picture.
    if ord(visible[0]) in FLAG_LETTERS:
        return f"[{visible[:2].translate(FLAG_LETTERS)}]", plain_font(size)
    return (visible[0] + ATTACHED.sub("", visible[1:]), font) if font else None


def _code_point(character: str, size: int) -> Run:
    return f"[U+{ord(character):04X}]", plain_font(size)


def _runs(pieces: list[Run]) -> list[Run]:
    """The pieces from left to right, with neighbours in one font merged so that letters join."""
    runs = []
    for font, group in groupby(pieces, key=lambda piece: piece[1]):
        graphemes = [grapheme for grapheme, _ in group]
        if not shapes(font) and RIGHT_TO_LEFT.match(graphemes[0]):
            graphemes.reverse()
        runs.append(("".join(graphemes), font))
    return runs[::-1] if RIGHT_TO_LEFT.match(pieces[0][0]) else runs


def _width(runs: list[Run], size: int) -> int:
    return sum(_span(run)[1] * size // int(run[1].size) + 1 for run in runs)


@lru_cache(maxsize=256)
def _span(run: Run) -> tuple[int, int]:
    """How far the run reaches left of its origin, and its whole width, in the font's size."""
    text, font = run
    left, _, right, _ = font.getbbox(text)
    overhang = max(0, -int(left))
    return overhang, max(1, overhang + int(right))


def _draw(run: Run, size: int, colour: str) -> Image.Image:
    text, font = run
    overhang, width = _span(run)
    image = Image.new("RGBA", (width, round(font.size * LINE_HEIGHT)))
    origin = (overhang, round(font.size * BASELINE))
    ImageDraw.Draw(image).text(origin, text, colour, font, anchor="ls", embedded_color=True)
    if font.size == size:
        return image
    return image.resize((_width([run], size), round(size * LINE_HEIGHT)), Image.Resampling.LANCZOS)

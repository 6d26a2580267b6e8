import io

import numpy as np
import pytest
from PIL import Image, ImageColor

from bot.markov.analysis.matrix import text_matrix
from bot.pictures.heat_map import BLUES, HEIGHT, MARKER_LINE, MAX_TOKENS, WIDTH, heat_map


def picture(text, *options):
    return Image.open(io.BytesIO(heat_map(text_matrix(text, *options))))


def test_rows_are_from():
    # Only a→b is certain, and that cell is the upper right one of four.
    pixels = np.array(picture("a b"))
    certain = np.argwhere((pixels == BLUES[-1]).all(axis=2))
    empty = np.argwhere((pixels == (0xF1, 0xF2, 0xF4)).all(axis=2))
    (y, x), (empty_y, empty_x) = np.median(certain, axis=0), np.median(empty, axis=0)
    assert y < empty_y
    assert x > empty_x


@pytest.mark.parametrize(
    "text",
    [
        "a",
        "a b\x1eb a",
        "Привет 猫が 한국어 สวัสดี 👨‍👩‍👧 <:party:123> $x$ $\\frac$ \u3164 ﷽",
        " ".join(letter * 100 for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
        "W" * 100,
    ],
    ids=["one word", "end column", "scripts", "long words", "one long word"],
)
def test_everything_lies_on_an_opaque_ground_of_preview_size(text):
    image = picture(text, "words")
    assert (image.format, image.mode) == ("PNG", "RGB")
    assert image.width <= WIDTH
    assert image.height <= HEIGHT
    pixels = np.array(image)
    assert all((edge == 255).all() for edge in (pixels[[0, -1]], pixels[:, [0, -1]]))


def test_the_word_that_a_matrix_is_around_is_marked():
    def marked(*options):
        pixels = np.array(picture("a b c a", "terms", 9, *options))
        return (pixels == ImageColor.getrgb(MARKER_LINE)).all(axis=2)

    assert not marked().any()
    (a_y, a_x), (c_y, c_x) = (np.argwhere(marked(word)).mean(axis=0) for word in "ac")
    assert a_y < c_y
    assert a_x < c_x


def test_the_source_is_named_within_the_picture():
    matrix = text_matrix("a b c d e")
    pictures = [heat_map(matrix, name) for name in ("", "knight", "office", "猫 W" * 500, " ")]
    assert len(set(pictures)) == len(pictures)
    for image in (Image.open(io.BytesIO(png)) for png in pictures):
        assert image.height <= HEIGHT
        assert (np.array(image)[0] == 255).all() and (np.array(image)[:, -1] == 255).all()


def test_a_large_matrix_is_drawn_as_its_commonest_tokens():
    text = " ".join(f"w{n} " * (1 + n % 3) for n in range(90))
    assert heat_map(text_matrix(text)) == heat_map(text_matrix(text, "terms", MAX_TOKENS))

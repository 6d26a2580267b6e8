"""The transition matrix as a PNG, laid out for Discord's preview of about 550 × 350 pixels.

The picture has its own white ground, so it reads the same in the light and the dark theme.
"""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from bot.markov.analysis.matrix import Matrix
from bot.pictures.fonts import plain_font
from bot.pictures.labels import label

MAX_TOKENS = 20  # More rows would be too thin to read in the preview.
MIN_WIDTH, WIDTH, HEIGHT, MARGIN, PAD = 1050, 1650, 1050, 24, 10
ROW_LABEL_WIDTH, COLUMN_LABEL_WIDTH, LEGEND_WIDTH = 290, 205, 130
CAPTION_SIZE, SOURCE_SIZE = 32, 38
INK, FAINT_INK, PAPER, EMPTY = "#16181d", "#555b66", "#ffffff", "#f1f2f4"
MARKER, MARKER_LINE = "#ffe2a8", "#e08a00"  # For the tokens that the matrix is around.
BLUES = np.array([(222, 235, 250), (147, 193, 236), (58, 132, 208), (20, 76, 160), (10, 30, 90)])
STOPS = np.linspace(0, 1, len(BLUES))


@dataclass(frozen=True)
class Grid:
    left: int
    top: int
    cell_width: int
    cell_height: int

    def box(self, row: int, column: int) -> tuple[int, int, int, int]:
        left, top = self.left + column * self.cell_width, self.top + row * self.cell_height
        return left + 1, top + 1, left + self.cell_width - 2, top + self.cell_height - 2

    def centre(self, row: int, column: int) -> tuple[int, int]:
        left, top, right, bottom = self.box(row, column)
        return (left + right) // 2, (top + bottom) // 2


def heat_map(matrix: Matrix, source: str = "") -> bytes:
    """Draws the matrix, or the MAX_TOKENS leading tokens of a larger one, under a title."""
    matrix = matrix.excerpt(MAX_TOKENS)
    size = 30 if len(matrix.tokens) > 14 else 38
    rows = [_label(matrix, token, size, ROW_LABEL_WIDTH) for token in matrix.tokens]
    columns = [_label(matrix, token, size, COLUMN_LABEL_WIDTH) for token in matrix.columns]

    left = MARGIN + PAD + max(3 * CAPTION_SIZE, *(row.width for row in rows))
    cell_width = min(300, (WIDTH - left - LEGEND_WIDTH - MARGIN) // len(columns))
    headings = _headings(columns, cell_width)
    caption_top = MARGIN + (SOURCE_SIZE + PAD if source else 0)
    top = caption_top + 2 * CAPTION_SIZE + max(heading.height for heading, _ in headings)
    grid = Grid(left, top, cell_width, min(240, (HEIGHT - top - MARGIN) // len(rows)))
    right, bottom = left + cell_width * len(columns), top + grid.cell_height * len(rows)
    width = max(MIN_WIDTH, right + LEGEND_WIDTH + MARGIN)

    image = Image.new("RGB", (width, bottom + MARGIN), PAPER)
    if source:
        name = label(source, SOURCE_SIZE, width - 2 * MARGIN, INK)
        image.paste(name, (MARGIN, PAD), name)
    for index, row in enumerate(rows):
        _, middle = grid.centre(index, 0)
        image.paste(row, (left - PAD - row.width, middle - row.height // 2), row)
    for index, (heading, foot) in enumerate(headings):
        middle, _ = grid.centre(0, index)
        image.paste(heading, (middle - foot, top - heading.height), heading)
    draw = ImageDraw.Draw(image)
    _draw_captions(draw, matrix, grid, caption_top, width)
    _draw_cells(draw, matrix, grid)
    _outline_centre(draw, matrix, grid)
    _draw_legend(draw, right + 3 * PAD, top, bottom)

    png = io.BytesIO()
    image.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _label(matrix: Matrix, token: str, size: int, width: int) -> Image.Image:
    image = label(token, size, width, INK)
    if token not in matrix.centre:
        return image
    marked = Image.new("RGBA", (image.width + PAD, image.height), MARKER)
    marked.alpha_composite(image, (PAD // 2, 0))
    return marked


def _headings(labels: list[Image.Image], cell_width: int) -> list[tuple[Image.Image, int]]:
    """Column labels, slanted if they need it, each with the x to set over its column."""
    crowded = any(image.width > cell_width - PAD for image in labels)
    headings = []
    for image in labels:
        # A lone mark stays upright: slanted, + would read as × and a comma as a quote.
        if crowded and image.width > image.height * 0.9:
            slanted = image.rotate(40, Image.Resampling.BICUBIC, expand=True)
            headings.append((slanted, image.height // 2))
        else:
            headings.append((image, image.width // 2))
    return headings


def _draw_captions(
    draw: ImageDraw.ImageDraw, matrix: Matrix, grid: Grid, top: int, width: int
) -> None:
    font = plain_font(CAPTION_SIZE)
    title = "Chance that the column follows the row"
    draw.text((MARGIN, top), title, FAINT_INK, font, anchor="lt")
    draw.text((width - MARGIN, top), matrix.extent, FAINT_INK, font, anchor="rt")
    corner = grid.left - PAD, grid.top - PAD
    draw.text(corner, "from \\ to", FAINT_INK, plain_font(26), anchor="rs")


def _draw_cells(draw: ImageDraw.ImageDraw, matrix: Matrix, grid: Grid) -> None:
    font = plain_font(int(min(44, grid.cell_height * 0.7, grid.cell_width * 0.45)))
    for (row, column), chance in np.ndenumerate(matrix.probabilities):
        draw.rectangle(grid.box(row, column), _colour(chance) if chance else EMPTY)
        if chance >= 0.005:
            ink = PAPER if chance > 0.27 else INK
            draw.text(grid.centre(row, column), _figure(chance), ink, font, anchor="mm")


def _outline_centre(draw: ImageDraw.ImageDraw, matrix: Matrix, grid: Grid) -> None:
    last_row, last_column = len(matrix.tokens) - 1, len(matrix.columns) - 1
    for index, token in enumerate(matrix.tokens):
        if token in matrix.centre:
            for first, last in ((index, 0), (index, last_column)), ((0, index), (last_row, index)):
                corners = *grid.box(*first)[:2], *grid.box(*last)[2:]
                draw.rectangle(corners, outline=MARKER_LINE, width=3)


def _draw_legend(draw: ImageDraw.ImageDraw, left: int, top: int, bottom: int) -> None:
    for y in range(top, bottom):
        draw.line((left, y, left + 26, y), _colour(((bottom - y) / (bottom - top)) ** 2))
    for chance in (0.01, 0.1, 0.25, 0.5, 1):
        place = left + 26 + PAD, bottom - (bottom - top) * chance**0.5
        draw.text(place, _figure(chance), FAINT_INK, plain_font(28), anchor="lm")


def _colour(chance: float) -> tuple[int, ...]:
    """On a square-root scale, since most chances in a large model are a few hundredths."""
    return tuple(round(np.interp(chance**0.5, STOPS, channel)) for channel in BLUES.T)


def _figure(chance: float) -> str:
    """Two decimals. Only a certainty reads 1."""
    return "1" if chance == 1 else f"{min(chance, 0.99):.2f}".removeprefix("0")

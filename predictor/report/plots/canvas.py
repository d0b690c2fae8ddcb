"""What all plots share: sizes, colours, safe text, legends and saving."""

import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats
from predictor.report.plots.shapes import Drawing, Lines, Marks, Pen, Text
from predictor.report.plots.svg import as_svg

MUTED = "#55606e"
FAINT = "#aab4c0"
ACCENT = "#0b5cad"
# Okabe and Ito's colours, but for their yellow, which is too faint on white.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888")

HALF = 420  # the two widths of a plot
WIDE = 960
CHARACTER = 7.8  # about the width of one
LINE = 19
_SWATCH = 32


def _polygon(corners: int, turn: float = 0, radii: Sequence[float] = (1,)) -> Floats:
    angles = 2 * np.pi * (np.arange(corners) + turn) / corners
    return np.column_stack([np.sin(angles), -np.cos(angles)]) * np.resize(radii, corners)[:, None]


CIRCLE = _polygon(24)
SQUARE = _polygon(4, 0.5, [1.25])
CROSS = _polygon(8, 1, [1.4, 0.45])
_TRIANGLE = _polygon(3, 0, [1.3])
_OUTLINES = (CIRCLE, SQUARE, _TRIANGLE, _polygon(4, 0, [1.3]), -_TRIANGLE, _polygon(8, 0, [1.4, 0.5]), CROSS)


class Style(NamedTuple):
    """How a series looks: a line, marks, or both."""

    line: Pen | None = None
    outline: Floats | None = None
    mark: Pen = Pen()

    def shapes(self, points: Floats, marked: Floats | None = None) -> list[Lines | Marks]:
        shapes: list[Lines | Marks] = [Lines(points[None], self.line)] if self.line else []
        if self.outline is not None:
            shapes.append(Marks(points if marked is None else marked, self.outline, self.mark))
        return shapes


BASELINE = Style(Pen(MUTED, 1.3, (5, 3)))
DIAGONAL = Style(Pen(MUTED, 1, (1, 2)))


def series_style(index: int, radius: float = 4, width: float = 0, opacity: float = 1) -> Style:
    """Colours and marks cycle at different lengths, so 56 series all differ. A `width` joins the marks."""
    colour = COLOURS[index % len(COLOURS)]
    line = Pen(colour, width, opacity=opacity) if width else None
    return Style(line, radius * _OUTLINES[index % len(_OUTLINES)], Pen(None, fill=colour, opacity=opacity))


def short(text: str, most: int) -> str:
    """A user's text, fit for a plot. Names tend to differ at one end, so the middle goes."""
    text = "".join(character if character.isprintable() else " " for character in text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[most // 2 + 1 - most :]}"


def wrapped(text: str, room: float) -> list[str]:
    """A user's name in lines that fit, so that long names which begin alike can still be told apart."""
    return textwrap.wrap(short(text, 250), int(room / CHARACTER)) or [""]


def add_legend(drawing: Drawing, keys: Sequence[tuple[str, Style]]) -> None:
    """Under what is drawn so far, in as many columns as fit."""
    labels = [wrapped(label, drawing.width - _SWATCH - 20) for label, _ in keys]
    width = _SWATCH + 14 + CHARACTER * max(len(line) for lines in labels for line in lines)
    n_columns = max(1, min(len(keys), int(drawing.width / width)))
    for first in range(0, len(keys), n_columns):
        row = labels[first : first + n_columns]
        for column, lines in enumerate(row):
            x = max(4, (drawing.width - n_columns * width) / 2) + column * width
            y = drawing.height + LINE / 2
            swatch = np.array([[x, y], [x + _SWATCH - 8, y]])
            drawing.shapes += keys[first + column][1].shapes(swatch, swatch.mean(axis=0, keepdims=True))
            drawing.shapes += [Text(x + _SWATCH, y + 4.5 + LINE * at, line) for at, line in enumerate(lines)]
        drawing.height += LINE * max(map(len, row))
    drawing.height += 6


class Picture(NamedTuple):
    data: bytes
    width: int  # in CSS pixels
    height: int


def render(draw: Callable[[], Drawing], file_format: str = "svg") -> Picture:
    drawing = draw()
    if file_format == "svg":
        return Picture(as_svg(drawing), drawing.width, round(drawing.height))
    from predictor.report.plots.png import as_png

    return Picture(as_png(drawing), drawing.width, round(drawing.height))

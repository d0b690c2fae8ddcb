"""A pair of axes on a drawing, which turns data into places."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from predictor.arrays import Floats
from predictor.report.plots.canvas import CHARACTER, MUTED, Style
from predictor.report.plots.shapes import Drawing, Lines, Pen, Text

_FRAME = Pen(MUTED, 1)
_GRID = Pen("#e9ecf0", 1)
LEFT_MARGIN = 68
BOTTOM_MARGIN = 50


class Axis(NamedTuple):
    start: float  # at the left, or at the bottom
    end: float
    label: str = ""
    ticks: Sequence[tuple[float, str]] = ()
    has_grid: bool = False


class Axes:
    def __init__(self, drawing: Drawing, x: Axis, y: Axis, left: float, top: float, width: float, height: float):
        self.drawing = drawing
        self.x = x
        self.y = y
        self._scale = np.array([width / (x.end - x.start), -height / (y.end - y.start)])
        self._corner = np.array([left, top + height])
        self._draw_x_axis(left + width / 2, top + height)
        self._draw_y_axis(left, top + height / 2)
        self.line([x.start, x.start, x.end], [y.end, y.start, y.start], Style(_FRAME))

    @classmethod
    def alone(cls, width: int, height: float, x: Axis, y: Axis, left: float = LEFT_MARGIN) -> Axes:
        """On a new drawing of that width. `height` is that of the axes."""
        return cls(Drawing(width, 10 + height + BOTTOM_MARGIN), x, y, left, 10, width - left - 22, height)

    def places(self, x: ArrayLike, y: ArrayLike) -> Floats:
        points = np.stack(np.broadcast_arrays(x, y), axis=-1)
        return self._corner + self._scale * (points - (self.x.start, self.y.start))

    def line(self, x: ArrayLike, y: ArrayLike, style: Style) -> None:
        self.drawing.shapes += style.shapes(self.places(x, y).reshape(-1, 2))

    def segments(self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, pen: Pen) -> None:
        ends = np.stack(np.broadcast_arrays(self.places(x0, y0), self.places(x1, y1)), axis=-2)
        self.drawing.shapes.append(Lines(ends.reshape(-1, 2, 2), pen))

    def horizontal(self, y: float, style: Style) -> None:
        self.line([self.x.start, self.x.end], y, style)

    def vertical(self, x: float, style: Style) -> None:
        self.line(x, [self.y.start, self.y.end], style)

    def _draw_x_axis(self, middle: float, bottom: float) -> None:
        for value, label in self.x.ticks:
            x = self.places(value, self.y.start)[0]
            if self.x.has_grid:
                self.vertical(value, Style(_GRID))
            self.drawing.shapes.append(Lines(np.array([[[x, bottom], [x, bottom + 4]]]), _FRAME))
            self.drawing.shapes.append(Text(x, bottom + 19, label, "middle", MUTED))
        self.drawing.shapes.append(Text(middle, bottom + 39, self.x.label, "middle"))

    def _draw_y_axis(self, left: float, middle: float) -> None:
        for value, label in self.y.ticks:
            y = self.places(self.x.start, value)[1]
            if self.y.has_grid:
                self.horizontal(value, Style(_GRID))
            self.drawing.shapes.append(Lines(np.array([[[left - 4, y], [left, y]]]), _FRAME))
            self.drawing.shapes.append(Text(left - 7, y + 4.5, label, "end", MUTED))
        self.drawing.shapes.append(Text(left - 52, middle, self.y.label, "middle", is_upright=True))


def round_numbers(low: float, high: float, most: int = 6, least_step: float = 0) -> list[float]:
    """The multiples of 1, 2 or 5 times a power of ten that lie in a range."""
    rough = max((high - low) / most, least_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [step * multiple for multiple in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]


def number_axis(low: float, high: float, label: str, least_step: float = 0) -> Axis:
    return Axis(low, high, label, [(value, f"{value:g}") for value in round_numbers(low, high, 6, least_step)])


def percent_axis(low: float, high: float, label: str, has_grid: bool = False) -> Axis:
    ticks = [(value, f"{100 * value:g}%") for value in round_numbers(max(low, 0), min(high, 1), 7)]
    return Axis(low, high, label, ticks, has_grid)


def share_axis(label: str) -> Axis:
    return percent_axis(-0.02, 1.02, label)


def error_axis(errors: Floats, label: str) -> Axis:
    """It spreads close errors out, though never over less than 5 points."""
    margin = max(0.06 * np.ptp(errors), (0.05 - np.ptp(errors)) / 2)
    low = max(errors.min() - margin, -0.06 * max(errors.max(), 0.05))
    return percent_axis(low, errors.max() + margin, label, has_grid=True)


def size_axis(sizes: Sequence[int], label: str, width: float, is_logarithmic: bool) -> Axis:
    """For rising sizes, of which those with room are labelled. If it is logarithmic, plot their logarithms."""
    values = np.log(sizes).tolist() if is_logarithmic else sizes
    span = max(values[-1] - values[0], 0.1)
    room = (12 + CHARACTER * len(str(sizes[-1]))) * 1.12 * span / width
    ticks = [(values[0], str(sizes[0]))]
    for value, size in zip(values, sizes, strict=True):
        if value - ticks[-1][0] >= room:
            ticks.append((value, str(size)))
    return Axis(values[0] - 0.06 * span, values[-1] + 0.06 * span, label, ticks)

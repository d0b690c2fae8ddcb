"""Errors with their intervals, one a row."""

from collections.abc import Sequence
from typing import NamedTuple

from predictor.report.plots.axes import Axes, Axis, percent_axis
from predictor.report.plots.canvas import BASELINE, COLOURS, HALF, LINE, Style, add_legend, series_style, wrapped
from predictor.report.plots.shapes import Drawing, Pen, Text

_BAR = 20  # the height that a row takes below its name


class Row(NamedTuple):
    name: str
    estimate: float | None  # None for a bare range
    low: float
    high: float
    stands_out: bool = False


def draw(rows: Sequence[Row], metric: str, baseline: float) -> Drawing:
    """Each name stands above its interval, so that the plot fits a phone."""
    names = [wrapped(row.name, HALF - 44) for row in rows]
    height = sum(LINE * len(lines) + _BAR for lines in names)
    x = percent_axis(-0.02, max(baseline, *(row.high for row in rows)) + 0.04, metric.capitalize(), has_grid=True)
    axes = Axes.alone(HALF, height, x, Axis(height, 0), left=14)
    axes.vertical(baseline, BASELINE)
    y = 0.0
    for row, lines in zip(rows, names, strict=True):
        for line in lines:
            y += LINE
            left, bottom = axes.places(0, y)
            axes.drawing.shapes.append(Text(left, bottom - 3, line))
        series = int(row.stands_out)
        axes.line([row.low, row.high], y + 7, Style(Pen(COLOURS[series], 2.2, (4, 3) if row.estimate is None else ())))
        if row.estimate is not None:
            axes.line(row.estimate, y + 7, series_style(series, 5))
        y += _BAR
    add_legend(axes.drawing, [("95% interval", series_style(0, width=2.2)), ("Baseline", BASELINE)])
    return axes.drawing

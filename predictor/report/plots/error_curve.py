"""The held-out error against a number of genes or of samples."""

from collections.abc import Sequence

import numpy as np

from predictor.report.plots.axes import LEFT_MARGIN, Axes, percent_axis, size_axis
from predictor.report.plots.canvas import BASELINE, HALF, Style, add_legend, series_style
from predictor.report.plots.shapes import Drawing, Pen
from predictor.result import CurvePoint

_BAND = "#cfe2f5"


def draw(points: Sequence[CurvePoint], x_label: str, metric: str, baseline: float) -> Drawing:
    points = sorted(points)
    sizes, estimates, lows, highs = np.array(points).T
    is_logarithmic = sizes[-1] > 8 * sizes[0]
    places = np.log(sizes) if is_logarithmic else sizes
    x = size_axis([point.size for point in points], x_label, HALF - LEFT_MARGIN - 22, is_logarithmic)
    y = percent_axis(-0.01, max(baseline, highs.max()) + 0.03, metric.capitalize(), has_grid=True)
    axes = Axes.alone(HALF, 240, x, y)
    axes.line([*places, *places[::-1]], [*lows, *highs[::-1]], Style(Pen(_BAND, 3, fill=_BAND, opacity=0.7)))
    axes.horizontal(baseline, BASELINE)
    axes.line(places, estimates, series_style(0, width=2))
    add_legend(axes.drawing, [("95% interval", Style(Pen(_BAND, 10))), ("Baseline", BASELINE)])
    return axes.drawing

"""The errors of searches on shuffled labels, beside the real one."""

import numpy as np

from predictor.arrays import Floats
from predictor.report.plots.axes import Axes, number_axis, percent_axis
from predictor.report.plots.canvas import COLOURS, FAINT, HALF, Style, add_legend
from predictor.report.plots.shapes import Drawing, Pen

_REAL = Style(Pen(COLOURS[1], 2.5))


def draw(errors: Floats, headline: float, metric: str) -> Drawing:
    # The edges lie off the round numbers that errors often are.
    counts, edges = np.histogram(errors, np.linspace(-0.0126, 1.0124, 42))
    x = percent_axis(-0.02, max(errors.max(), headline) + 0.05, metric.capitalize())
    axes = Axes.alone(HALF, 192, x, number_axis(0, 1.05 * counts.max(), "Searches", least_step=1))
    axes.line(np.minimum(edges, x.end).repeat(2), np.pad(counts.repeat(2), 1), Style(Pen(None, fill=FAINT)))
    axes.vertical(headline, _REAL)
    add_legend(axes.drawing, [("Shuffled labels", Style(Pen(FAINT, 9))), ("Your labels", _REAL)])
    return axes.drawing

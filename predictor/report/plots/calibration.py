"""Probabilities, against how often they came true."""

from collections.abc import Sequence

from predictor.diagnostics.reliability import Bin
from predictor.report.plots.axes import Axes, Axis, percent_axis, share_axis
from predictor.report.plots.canvas import COLOURS, DIAGONAL, HALF, add_legend, series_style
from predictor.report.plots.shapes import Drawing, Pen


def draw(bins: list[Bin], n_classes: int) -> Drawing:
    right, low, high = zip(*(item.right for item in bins), strict=True)
    claimed = [item.claimed for item in bins]
    x = percent_axis(min(1 / n_classes, *claimed) - 0.02, 1.02, "Probability given to the call")
    return draw_bins(x, "Calls that were right", claimed, right, low, high)


def draw_bins(
    x: Axis,
    y_label: str,
    claimed: Sequence[float],
    observed: Sequence[float],
    low: Sequence[float],
    high: Sequence[float],
) -> Drawing:
    axes = Axes.alone(HALF, 278, x, share_axis(y_label))
    ideal = [max(x.start, 0), 1]
    axes.line(ideal, ideal, DIAGONAL)
    axes.segments(claimed, low, claimed, high, Pen(COLOURS[0]))
    axes.line(claimed, observed, series_style(0))
    add_legend(axes.drawing, [("95% interval", series_style(0, width=1.5)), ("Ideal", DIAGONAL)])
    return axes.drawing

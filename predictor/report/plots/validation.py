"""The plots of an external validation's probabilities."""

import numpy as np

from predictor.diagnostics.validation import Risk
from predictor.report.plots.axes import Axes, number_axis, percent_axis, share_axis
from predictor.report.plots.calibration import draw_bins
from predictor.report.plots.canvas import BASELINE, COLOURS, HALF, Style, add_legend, short
from predictor.report.plots.shapes import Drawing, Pen

_PREDICTOR = Style(Pen(COLOURS[0], 2.4))
_EVERYONE = Style(Pen(COLOURS[1]))


def calibration(risk: Risk, positive: str) -> Drawing:
    """For each bin, the mean probability of the positive class, and that class's share with its interval."""
    claimed = [item.claimed for item in risk.bins]
    observed, low, high = zip(*(item.observed for item in risk.bins), strict=True)
    x = share_axis(f"Probability of {short(positive, 28)}")
    return draw_bins(x, "Share that were of that class", claimed, observed, low, high)


def decision_curve(risk: Risk) -> Drawing:
    thresholds = risk.thresholds.tolist()
    net_benefit = risk.net_benefit.tolist()
    treat_all = risk.net_benefit_of_all.tolist()
    top = max(*net_benefit, *treat_all, 0.01)
    x = percent_axis(0, max(thresholds), "Probability at which you would act")
    axes = Axes.alone(HALF, 278, x, number_axis(-0.2 * top, 1.08 * top, "Net benefit"))
    axes.horizontal(0, BASELINE)
    for values, style in ((treat_all, _EVERYONE), (net_benefit, _PREDICTOR)):
        axes.line(thresholds, np.maximum(values, axes.y.start), style)
    add_legend(axes.drawing, [("Predictor", _PREDICTOR), ("Act on all", _EVERYONE), ("Act on none", BASELINE)])
    return axes.drawing

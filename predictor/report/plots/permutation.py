"""The errors of searches on shuffled labels, beside the real one."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from predictor.arrays import Floats
from predictor.report.plots.canvas import COLOURS, HALF, Legend, Style, as_percent, single_plot

_SHUFFLED: Style = {"color": "#aab4c0", "linewidth": 7}
_REAL: Style = {"color": COLOURS[1], "linewidth": 2}


def draw(errors: Floats, headline: float, metric: str) -> Figure:
    legend = Legend(["Shuffled labels", "Your labels"], [_SHUFFLED, _REAL], HALF)
    figure, axes = single_plot(HALF, 2.0, metric.capitalize(), "Searches", below=legend.height)
    # The edges lie off the round numbers that errors often are.
    counts, edges = np.histogram(errors, np.linspace(-0.0126, 1.0124, 42))
    axes.stairs(counts, edges, fill=True, color=_SHUFFLED["color"])
    axes.axvline(headline, **_REAL)
    axes.set_xlim(-0.02, max(errors.max(), headline) + 0.05)
    as_percent(axes.xaxis)
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    legend.draw(figure)
    return figure

"""The probability given to calls, against how often they were right."""

from matplotlib.figure import Figure

from predictor.diagnostics.reliability import Bin
from predictor.report.plots.canvas import COLOURS, HALF, MUTED, Legend, Style, as_percent, single_plot

_POINT: Style = {"color": COLOURS[0], "marker": "o", "linestyle": ""}
_IDEAL: Style = {"color": MUTED, "linewidth": 0.8, "linestyle": ":"}


def draw(bins: list[Bin], n_classes: int) -> Figure:
    legend = Legend(["95% interval", "Ideal"], [_POINT | {"linestyle": "-"}, _IDEAL], HALF)
    figure, axes = single_plot(HALF, 2.9, "Probability given to the call", "Calls that were right", below=legend.height)
    claimed = [item.claimed for item in bins]
    right, low, high = zip(*(item.right for item in bins), strict=True)
    axes.plot([0, 1], [0, 1], **_IDEAL)
    axes.vlines(claimed, low, high, color=COLOURS[0], linewidth=1.2)
    axes.plot(claimed, right, **_POINT)
    axes.set(xlim=(1 / n_classes - 0.02, 1.02), ylim=(-0.02, 1.02))
    as_percent(axes.xaxis)
    as_percent(axes.yaxis)
    legend.draw(figure)
    return figure

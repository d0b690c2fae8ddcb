"""The samples on their first two principal components."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from predictor.arrays import Floats
from predictor.report.plots.canvas import HALF, Legend, Style, render, series_style, short, single_plot

# A column of sample ids can be picked as the class, and a legend of thousands would help nobody.
MOST_CLASSES = 50


def pca_svg(coordinates: Floats, shares: Sequence[float], labels: Sequence[str | None] | None) -> str:
    """An `<svg>` element, coloured by class. `shares` are the components' shares of the variance."""
    return render(lambda: draw(coordinates, shares, labels or [None] * len(coordinates))).data.decode()


def draw(coordinates: Floats, shares: Sequence[float], labels: Sequence[str | None]) -> Figure:
    classes = sorted({label for label in labels if label})
    codes = {label: code for code, label in enumerate(classes if len(classes) <= MOST_CLASSES else ())}
    y = np.array([codes.get(label or "", -1) for label in labels])
    styles: list[Style] = []
    names, members = [], []
    for code, count in sorted(Counter(y.tolist()).items()):
        names.append(f"{short(classes[code]) if code >= 0 else 'No class'} ({count:,})")
        style = series_style(code) if code >= 0 else {"color": "#888888", "marker": "x"}
        styles.append(style | {"linestyle": "", "alpha": 0.8})
        members.append(coordinates[y == code])
    legend = Legend(names, styles, HALF + 1)
    axis_names = [f"Component {number} ({share:.0%} of the variance)" for number, share in enumerate(shares, 1)]
    figure, axes = single_plot(legend.width, 3.4, axis_names[0], axis_names[1], below=legend.height)
    for points, style in zip(members, styles, strict=True):
        axes.plot(points[:, 0], points[:, 1], markersize=6 if len(y) < 200 else 3, **style)
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.yaxis.set_major_locator(MaxNLocator(5))
    legend.draw(figure)
    return figure

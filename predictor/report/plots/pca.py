"""The samples on their first two principal components."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from predictor.arrays import Floats
from predictor.report.plots.axes import Axes, Axis, number_axis
from predictor.report.plots.canvas import CROSS, Style, add_legend, series_style
from predictor.report.plots.shapes import Drawing, Pen
from predictor.report.plots.svg import as_svg

# A column of sample ids can be picked as the class, and a legend of thousands would help nobody.
MOST_CLASSES = 50


def pca_svg(coordinates: Floats, shares: Sequence[float], labels: Sequence[str | None] | None) -> str:
    """An `<svg>` element, coloured by class. `shares` are the components' shares of the variance."""
    return as_svg(draw(coordinates, shares, labels or [None] * len(coordinates))).decode()


def draw(coordinates: Floats, shares: Sequence[float], labels: Sequence[str | None]) -> Drawing:
    classes = sorted({label for label in labels if label})
    codes = {label: code for code, label in enumerate(classes if len(classes) <= MOST_CLASSES else ())}
    y = np.array([codes.get(label or "", -1) for label in labels])
    radius = 4 if len(y) < 200 else 2
    axes = Axes.alone(520, 326, _axis(coordinates, shares, 0), _axis(coordinates, shares, 1))
    unlabelled = Style(None, radius * CROSS, Pen(None, fill="#888888"))
    keys = []
    for code, count in sorted(Counter(y.tolist()).items()):
        style = series_style(code, radius, opacity=0.8) if code >= 0 else unlabelled
        axes.line(coordinates[y == code, 0], coordinates[y == code, 1], style)
        keys.append((f"{classes[code] if code >= 0 else 'No class'} ({count:,})", style))
    add_legend(axes.drawing, keys)
    return axes.drawing


def _axis(coordinates: Floats, shares: Sequence[float], component: int) -> Axis:
    values = coordinates[:, component]
    margin = 0.05 * np.ptp(values) or 1
    label = f"Component {component + 1} ({shares[component]:.0%} of the variance)"
    return number_axis(values.min() - margin, values.max() + margin, label)

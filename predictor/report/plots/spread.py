"""Box plots of the candidates' search errors: of all, as in Figure 3 of the FiGS paper, and by each choice."""

from collections import defaultdict

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from predictor.report.phrases import traits
from predictor.report.plots.canvas import ACCENT, CHARACTER, INK, WIDE, as_percent, error_range, short, single_plot
from predictor.result import Result


def draw(result: Result) -> Figure:
    boxes = _boxes(result)
    names = [name for name, _, _ in boxes]
    place = np.array([place for _, place, _ in boxes])
    low, first, median, third, high = np.array([np.percentile(box[2], (0, 25, 50, 75, 100)) for box in boxes]).T
    left = 0.25 + CHARACTER * max(map(len, names))
    figure, axes = single_plot(WIDE, 0.22 * (place[-1] + 1.4), "Search error", left=left)
    corners = np.array([[first, place - 0.32], [third, place - 0.32], [third, place + 0.32], [first, place + 0.32]])
    axes.hlines(place, low, high, color=ACCENT, linewidth=1, zorder=1)
    axes.add_collection(PolyCollection(list(corners.transpose(2, 0, 1)), facecolor="#cfe2f5", edgecolor=ACCENT))
    axes.vlines(median, place - 0.32, place + 0.32, color=INK, linewidth=2)
    axes.set(xlim=error_range(result.search_errors), ylim=(place[-1] + 0.7, -0.7), yticks=[])
    for name, row in zip(names, place, strict=True):
        axes.text(-0.01, row, name, ha="right", va="center", transform=axes.get_yaxis_transform())
    as_percent(axes.xaxis)
    axes.grid(axis="x")
    return figure


def _boxes(result: Result) -> list[tuple[str, float, list[float]]]:
    """Each box's name, place and errors. A gap parts one kind of choice from the next."""
    errors: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for candidate, error in zip(result.candidates, result.search_errors.tolist(), strict=True):
        for trait, value in traits(candidate, result.options.positive).items():
            errors[trait][value].append(error)
    boxes = [("All candidates", 0.0, result.search_errors.tolist())]
    for values in errors.values():
        start = boxes[-1][1] + 1.5
        if len(values) > 1:
            boxes += [(short(name, 32), start + row, box) for row, (name, box) in enumerate(values.items())]
    return boxes

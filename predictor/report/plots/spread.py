"""Box plots of the candidates' search errors: of all, as in Figure 3 of the FiGS paper, and by each choice."""

from collections import defaultdict

import numpy as np

from predictor.report.candidate_order import grid_of
from predictor.report.phrases import traits
from predictor.report.plots.axes import Axes, Axis, error_axis
from predictor.report.plots.canvas import ACCENT, CHARACTER, WIDE, Style, short
from predictor.report.plots.shapes import INK, Drawing, Pen, Text
from predictor.result import Result

_WHISKERS = Style(Pen(ACCENT, 1.3))
_BOX = Style(Pen(ACCENT, 1.3, fill="#cfe2f5"))
_MEDIAN = Style(Pen(INK, 2.6))


def draw(result: Result) -> Drawing:
    boxes = _boxes(result)
    left = 24 + CHARACTER * max(len(name) for name, _, _ in boxes)
    y = Axis(boxes[-1][1] + 0.7, -0.7)
    axes = Axes.alone(WIDE, 21 * (y.start - y.end), error_axis(np.array(boxes[0][2]), "Search error"), y, left)
    for name, row, errors in boxes:
        low, first, median, third, high = np.percentile(errors, (0, 25, 50, 75, 100))
        top = row - 0.32
        bottom = row + 0.32
        axes.line([low, high], row, _WHISKERS)
        axes.line([first, third, third, first, first], [top, top, bottom, bottom, top], _BOX)
        axes.line(median, [top, bottom], _MEDIAN)
        axes.drawing.shapes.append(Text(left - 8, axes.places(0, row)[1] + 4.5, name, "end"))
    return axes.drawing


def _boxes(result: Result) -> list[tuple[str, float, list[float]]]:
    """Each box's name, place and errors. A gap parts one kind of choice from the next."""
    grid = grid_of(result)
    all_errors = result.search_errors[: len(grid)].tolist()
    errors: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for candidate, error in zip(grid, all_errors, strict=True):
        for trait, value in traits(candidate, result.options.positive).items():
            errors[trait][value].append(error)
    boxes = [("All candidates", 0.0, all_errors)]
    for values in errors.values():
        start = boxes[-1][1] + 1.5
        if len(values) > 1:
            boxes += [(short(name, 32), start + row, box) for row, (name, box) in enumerate(values.items())]
    return boxes

"""The search error of every method against its number of genes."""

from collections import defaultdict

import numpy as np

from predictor.candidate import Candidate
from predictor.methods import CLASSIFIERS, OWN, ranker_label
from predictor.report.candidate_order import grid_of
from predictor.report.plots.axes import BOTTOM_MARGIN, LEFT_MARGIN, Axes, error_axis, size_axis
from predictor.report.plots.canvas import BASELINE, CIRCLE, WIDE, Style, add_legend, series_style
from predictor.report.plots.shapes import Drawing, Text
from predictor.result import Result

MOST_IN_ONE_PANEL = 7
MOST_PANELS_ACROSS = 5
_CHOSEN = Style(outline=8 * CIRCLE)
_TITLE = 26
_HEIGHT = 235
_GAP = 20

Curve = list[tuple[float, float]]  # genes, error


def draw(result: Result) -> Drawing:
    grid = grid_of(result)
    panels, home = _panels(result)
    names = list(dict.fromkeys(name for series in panels.values() for name in series))
    n_rows = -(-len(panels) // MOST_PANELS_ACROSS)
    n_columns = -(-len(panels) // n_rows)
    width = (WIDE - LEFT_MARGIN) / n_columns - _GAP
    row_height = _TITLE + _HEIGHT + BOTTOM_MARGIN
    x = size_axis(sorted({candidate.n_genes for candidate in grid}), "Genes", width, is_logarithmic=True)
    y = error_axis(result.search_errors[: len(grid)], "Search error")
    unlabelled = y._replace(label="", ticks=[(value, "") for value, _ in y.ticks])
    baseline = result.headline().baseline
    shows_baseline = y.start < baseline < y.end
    drawing = Drawing(WIDE, n_rows * row_height)
    for index, (title, series) in enumerate(panels.items()):
        row, column = divmod(index, n_columns)
        left = LEFT_MARGIN + column * (width + _GAP)
        top = _TITLE + row * row_height
        axes = Axes(drawing, x, unlabelled if column else y, left, top, width, _HEIGHT)
        drawing.shapes.append(Text(left + width / 2, top - 8, title, "middle"))
        for name, curves in series.items():
            _draw_curves(axes, curves, names.index(name))
        if shows_baseline:
            axes.horizontal(baseline, BASELINE)
        if title == home:
            best = result.best.candidate
            axes.line(np.log(grid[best].n_genes), result.search_errors[best], _CHOSEN)
    keys = [(name, series_style(index, 3, 2)) for index, name in enumerate(names)]
    keys.append(("Chosen", _CHOSEN))
    add_legend(drawing, [*keys, ("Baseline", BASELINE)] if shows_baseline else keys)
    return drawing


def _panels(result: Result) -> tuple[dict[str, dict[str, list[Curve]]], str]:
    """Panel -> series -> curves, and the panel of the winner. Many procedures get one panel per classifier."""
    curves: dict[Candidate, Curve] = defaultdict(list)
    for candidate, error in zip(grid_of(result), result.search_errors.tolist(), strict=False):
        curves[candidate._replace(n_genes=0)].append((candidate.n_genes, error))
    split = len(curves) > MOST_IN_ONE_PANEL
    several_rankers = len({procedure.ranker for procedure in curves} - {OWN}) > 1
    panels: dict[str, dict[str, list[Curve]]] = defaultdict(lambda: defaultdict(list))
    for procedure, curve in curves.items():
        classifier = CLASSIFIERS[procedure.classifier].label
        ranker = ranker_label(procedure.ranker)
        name = ranker if split else f"{classifier}, {ranker}" if several_rankers else classifier
        panels[classifier if split else ""][name].append(sorted(curve))
    return panels, CLASSIFIERS[result.candidates[result.best.candidate].classifier].label if split else ""


def _draw_curves(axes: Axes, curves: list[Curve], series: int) -> None:
    style = series_style(series, 1.8, 1, opacity=0.65) if len(curves) > 2 else series_style(series, 3, 2)
    for curve in curves:
        sizes, errors = np.array(curve).T
        axes.line(np.log(sizes), errors, style)

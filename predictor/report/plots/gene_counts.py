"""The search error of every method against its number of genes."""

from collections import defaultdict

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from predictor.candidate import Candidate
from predictor.methods import CLASSIFIERS, OWN, ranker_label
from predictor.report.plots.canvas import (
    INK,
    MUTED,
    WIDE,
    Legend,
    Style,
    add_axes,
    as_percent,
    error_range,
    label_axes,
    series_style,
)
from predictor.result import Result

MOST_IN_ONE_PANEL = 7
MOST_PANELS_ACROSS = 5
_CHOSEN: Style = {"color": INK, "marker": "o", "markersize": 13, "fillstyle": "none", "linestyle": ""}
_BASELINE: Style = {"color": MUTED, "linestyle": "--", "linewidth": 1}

Curve = list[tuple[float, float]]  # genes, error


def draw(result: Result) -> Figure:
    panels, home = _panels(result)
    names = list(dict.fromkeys(name for series in panels.values() for name in series))
    styles = {name: series_style(index) | {"markersize": 4} for index, name in enumerate(names)}
    limits, baseline = error_range(result.search_errors), result.headline().baseline
    keys = styles | {"Chosen": _CHOSEN | {"markersize": 10}}
    keys |= {"Baseline": _BASELINE} if limits[0] < baseline < limits[1] else {}
    legend = Legend(list(keys), list(keys.values()), WIDE)
    rows = -(-len(panels) // MOST_PANELS_ACROSS)
    columns = -(-len(panels) // rows)
    figure = Figure((WIDE, legend.height + 3.3 * rows))
    width = (WIDE - 0.8) / columns
    sizes = sorted({candidate.n_genes for candidate in result.candidates})
    for index, (title, series) in enumerate(panels.items()):
        row, column = divmod(index, columns)
        axes = add_axes(figure, 0.75 + column * width, legend.height + 0.55 + 3.3 * (rows - 1 - row), width - 0.2, 2.45)
        for name, curves in series.items():
            _draw_curves(axes, curves, styles[name])
        axes.axhline(baseline, **_BASELINE)
        if title == home:
            best = result.best.candidate
            axes.plot(np.log(result.candidates[best].n_genes), result.search_errors[best], clip_on=False, **_CHOSEN)
        axes.set(title=title, ylim=limits)
        label_axes(axes, "Genes", "" if column else "Search error")
        _mark_sizes(axes, sizes, width)
        as_percent(axes.yaxis)
        axes.tick_params(labelleft=not column)
        axes.grid(axis="y")
    legend.draw(figure)
    return figure


def _panels(result: Result) -> tuple[dict[str, dict[str, list[Curve]]], str]:
    """Panel -> series -> curves, and the panel of the winner. Many procedures get one panel per classifier."""
    curves: dict[Candidate, Curve] = defaultdict(list)
    for candidate, error in zip(result.candidates, result.search_errors.tolist(), strict=True):
        curves[candidate._replace(n_genes=0)].append((candidate.n_genes, error))
    split = len(curves) > MOST_IN_ONE_PANEL
    several_rankers = len({procedure.ranker for procedure in curves} - {OWN}) > 1
    panels: dict[str, dict[str, list[Curve]]] = defaultdict(lambda: defaultdict(list))
    for procedure, curve in curves.items():
        classifier, ranker = CLASSIFIERS[procedure.classifier].label, ranker_label(procedure.ranker)
        name = ranker if split else f"{classifier}, {ranker}" if several_rankers else classifier
        panels[classifier if split else ""][name].append(sorted(curve))
    return panels, CLASSIFIERS[result.candidates[result.best.candidate].classifier].label if split else ""


def _draw_curves(axes: Axes, curves: list[Curve], style: Style) -> None:
    """All of a series as one line with breaks, which is far quicker than a line each."""
    points = np.array([point for curve in curves for point in (*curve, (np.nan, np.nan))])
    faint: Style = {"linewidth": 0.8, "alpha": 0.65, "markersize": 2.5} if len(curves) > 2 else {}
    axes.plot(np.log(points[:, 0]), points[:, 1], **style | faint)


def _mark_sizes(axes: Axes, sizes: list[int], inches: float) -> None:
    """Label the sizes that have room. The axis holds logarithms: a log scale's minor ticks are slow."""
    span = max(float(np.log(sizes[-1] / sizes[0])), 0.1)
    room = (0.12 + 0.09 * len(str(sizes[-1]))) * span / inches
    shown = sizes[:1]
    for size in sizes[1:]:
        if np.log(size / shown[-1]) >= room:
            shown.append(size)
    axes.set_xticks(np.log(shown), [str(size) for size in shown])
    axes.set_xlim(np.log(sizes[0]) - 0.06 * span, np.log(sizes[-1]) + 0.06 * span)

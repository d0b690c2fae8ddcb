"""The signature's top genes by sample. It is coarse on purpose: whoever sees the report must not get the values."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from predictor.arrays import Array, Floats
from predictor.dataset import Dataset
from predictor.diagnostics.signature import unit_columns
from predictor.report.plots.canvas import CHARACTER, WIDE, Legend, add_axes, series_style, short

MOST_GENES = 40
_EDGES = (-1.5, -0.5, 0.5, 1.5)  # standard deviations from the gene's mean
_LEVELS = {
    "Very low": "#2166ac",
    "Low": "#92c5de",
    "Average": "#f4f4f4",
    "High": "#f4a582",
    "Very high": "#b2182b",
    "Missing": "#777777",
}
_ROW = 0.175  # inches


def levels(values: Floats) -> Array:
    """Each value's level, as an index into the legend."""
    scores = unit_columns(values) * np.sqrt(np.maximum((~np.isnan(values)).sum(axis=0) - 1, 1))
    return np.where(np.isnan(values), len(_EDGES) + 1, np.digitize(scores, _EDGES))


def draw(values: Floats, genes: Sequence[str], dataset: Dataset) -> Figure:
    """`values` is samples x `genes`."""
    grid = levels(values)[np.argsort(dataset.y, kind="stable")].T
    colours = list(_LEVELS.values())[: max(grid.max(), len(_EDGES)) + 1]
    squares = [{"color": colour, "marker": "s", "markersize": 10, "linestyle": ""} for colour in colours]
    legend = Legend(list(_LEVELS)[: len(colours)], [square | {"mec": "#bbbbbb"} for square in squares], WIDE)
    names = [short(gene, 28) for gene in genes]
    left = 0.25 + CHARACTER * max(map(len, names))
    width, height = WIDE - left - 0.2, max(_ROW * len(genes), 0.6)
    classes = [short(name, 20) for name in dataset.classes]
    sizes = np.array(list(dataset.class_sizes.values()))
    fit = all(CHARACTER * len(name) < room for name, room in zip(classes, width * sizes / sizes.sum(), strict=True))
    above = 0.4 if fit else 0.3 + CHARACTER * max(map(len, classes))
    figure = Figure((WIDE, legend.height + height + above + 0.1))
    axes = add_axes(figure, left, legend.height + 0.1, width, height)
    pixels = (255 * to_rgba_array(colours)).round().astype(np.uint8)[grid]
    axes.imshow(pixels, interpolation="none", aspect="auto", extent=(0, grid.shape[1], len(genes), 0))
    axes.set_axis_off()
    for row, name in enumerate(names):
        axes.text(-0.008, row + 0.5, name, ha="right", va="center", size=9, transform=axes.get_yaxis_transform())
    _mark_classes(axes, classes, sizes, height, upright=not fit)
    legend.draw(figure)
    return figure


def _mark_classes(axes: Axes, classes: list[str], sizes: Array, height: float, upright: bool) -> None:
    ends, across = sizes.cumsum(), axes.get_xaxis_transform()
    colours = [series_style(index)["color"] for index in range(len(classes))]
    band = np.full(len(classes), 1 + 0.08 / height)
    axes.hlines(band, ends - sizes, ends, colors=colours, linewidth=6, transform=across, clip_on=False)
    axes.vlines(ends[:-1], 0, 1 + 0.14 / height, color="white", linewidth=2.5, transform=across, clip_on=False)
    for name, middle in zip(classes, ends - sizes / 2, strict=True):
        axes.text(middle, 1 + 0.16 / height, name, ha="center", va="bottom", rotation=90 * upright, transform=across)

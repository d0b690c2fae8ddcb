"""The signature's top genes by sample. It is coarse on purpose: whoever sees the report must not get the values."""

from collections.abc import Sequence

import numpy as np

from predictor.arrays import Array, Floats
from predictor.dataset import Dataset
from predictor.diagnostics.signature import unit_columns
from predictor.report.plots.canvas import CHARACTER, COLOURS, SQUARE, WIDE, Style, add_legend, short
from predictor.report.plots.shapes import Drawing, Lines, Pen, Text

MOST_GENES = 40
MOST_SAMPLES = 400  # more columns could not be told apart
_EDGES = (-1.5, -0.5, 0.5, 1.5)  # standard deviations from the gene's mean
_LEVELS = {
    "Very low": "#2166ac",
    "Low": "#92c5de",
    "Average": "#f4f4f4",
    "High": "#f4a582",
    "Very high": "#b2182b",
    "Missing": "#777777",
}
_ROW = 17
_TOP = 36


def levels(values: Floats) -> Array:
    """Each value's level, as an index into the legend."""
    scores = unit_columns(values) * np.sqrt(np.maximum((~np.isnan(values)).sum(axis=0) - 1, 1))
    return np.where(np.isnan(values), len(_EDGES) + 1, np.digitize(scores, _EDGES))


def draw(values: Floats, genes: Sequence[str], dataset: Dataset) -> Drawing:
    """`values` is samples x `genes`."""
    by_class = np.argsort(dataset.y, kind="stable")
    shown = by_class[np.linspace(0, len(by_class) - 1, min(len(by_class), MOST_SAMPLES)).round().astype(int)]
    grid = levels(values)[shown].T
    names = [short(gene, 30) for gene in genes]
    left = 20 + CHARACTER * max(map(len, names))
    edges = np.linspace(left, WIDE - 20, len(shown) + 1)
    drawing = Drawing(WIDE, _TOP + _ROW * len(genes) + 10)
    used = list(_LEVELS.items())[: max(grid.max(), len(_EDGES)) + 1]
    for level, (_, colour) in enumerate(used):
        drawing.shapes.append(Lines(_runs(grid == level, edges), Pen(colour, _ROW)))
    drawing.shapes += [Text(left - 6, _TOP + _ROW * row + 13, name, "end", size=12) for row, name in enumerate(names)]
    ends = edges[np.searchsorted(dataset.y[shown], np.arange(len(dataset.classes) + 1))]
    class_keys = _mark_classes(drawing, dataset.classes, ends)
    add_legend(drawing, [(name, Style(None, 7 * SQUARE, Pen("#bbbbbb", 1, fill=colour))) for name, colour in used])
    if class_keys:
        add_legend(drawing, class_keys)
    return drawing


def _runs(cells: Array, edges: Floats) -> Floats:
    """A level line through each run of true cells in a row."""
    rows, columns = np.nonzero(np.diff(cells, prepend=False, append=False))
    return np.column_stack([edges[columns], _TOP + _ROW * (rows + 0.5)]).reshape(-1, 2, 2)


def _mark_classes(drawing: Drawing, classes: Sequence[str], ends: Floats) -> list[tuple[str, Style]]:
    """Name each class above its samples. If a name has no room, number them all, and return their legend."""
    fit = all(CHARACTER * len(name) < room for name, room in zip(classes, np.diff(ends), strict=True))
    keys = []
    for index, name in enumerate(classes):
        start, end = ends[index : index + 2]
        band = Style(Pen(COLOURS[index % len(COLOURS)], 8))
        drawing.shapes += band.shapes(np.array([[start, _TOP - 7], [end, _TOP - 7]]))
        drawing.shapes.append(Lines(np.array([[[start, _TOP - 12], [start, drawing.height]]]), Pen("#ffffff", 3)))
        drawing.shapes.append(Text((start + end) / 2, _TOP - 17, short(name, 120) if fit else str(index + 1), "middle"))
        keys.append((f"{index + 1}: {name}", band))
    return [] if fit else keys

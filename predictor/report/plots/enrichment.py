"""The gene sets that are most over-represented in the signature."""

import numpy as np

from predictor.biology.enrichment import SIGNIFICANT, Term
from predictor.report.plots.axes import Axes, Axis, number_axis
from predictor.report.plots.canvas import COLOURS, FAINT, HALF, Style, add_legend, short
from predictor.report.plots.shapes import Drawing, Pen, Text

MOST_TERMS = 10
_STRONG = Style(Pen(COLOURS[0], 9))
_WEAK = Style(Pen(FAINT, 9))


def draw(terms: list[Term]) -> Drawing:
    """Each name stands above its bar, so that the plot fits a phone."""
    terms = [term for term in terms[:MOST_TERMS] if term.genes] or terms[:1]
    lengths = -np.log10(np.maximum([term.p for term in terms], 1e-300))
    x = number_axis(0, 1.05 * max(lengths.max(), 2), "Evidence: −log10(p)", least_step=1)
    axes = Axes.alone(HALF, 32 * len(terms), x, Axis(len(terms) - 0.7, -0.7), left=10)
    for row, (term, length) in enumerate(zip(terms, lengths, strict=True)):
        axes.line([0, length], row, _STRONG if term.adjusted_p < SIGNIFICANT else _WEAK)
        name = term.name or term.term
        left, y = axes.places(0, row)
        axes.drawing.shapes.append(Text(left + 4, y - 9, short(name, 48 if name.isupper() else 60), size=12))
    add_legend(axes.drawing, [(f"Adjusted p < {SIGNIFICANT}", _STRONG), ("May be chance", _WEAK)])
    return axes.drawing

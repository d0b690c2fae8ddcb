"""The gene sets that are most over-represented in the signature."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from predictor.biology.enrichment import SIGNIFICANT, Term
from predictor.report.plots.canvas import COLOURS, HALF, Legend, short, single_plot

MOST_TERMS = 10
_STRONG, _WEAK = COLOURS[0], "#aab4c0"


def draw(terms: list[Term]) -> Figure:
    """Each name stands above its bar, so that the plot fits a phone."""
    terms = [term for term in terms[:MOST_TERMS] if term.genes] or terms[:1]
    kinds = [f"Adjusted p < {SIGNIFICANT}", "May be chance"]
    legend = Legend(kinds, [{"color": colour, "linewidth": 7} for colour in (_STRONG, _WEAK)], HALF + 0.2)
    figure, axes = single_plot(HALF, 0.33 * len(terms), "Evidence: −log10(p)", left=0.1, below=legend.height)
    lengths = -np.log10(np.maximum([term.p for term in terms], 1e-300))
    colours = [_STRONG if term.adjusted_p < SIGNIFICANT else _WEAK for term in terms]
    axes.hlines(range(len(terms)), 0, lengths, colors=colours, linewidth=7)
    axes.set(xlim=(0, 1.05 * max(lengths.max(), 2)), ylim=(len(terms) - 0.7, -0.7), yticks=[])
    for row, term in enumerate(terms):
        name = term.name or term.term
        axes.text(
            0.01, row - 0.26, short(name, 50 if name.isupper() else 60), size=9, transform=axes.get_yaxis_transform()
        )
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    legend.draw(figure)
    return figure

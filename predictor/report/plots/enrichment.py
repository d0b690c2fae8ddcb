"""The gene sets that are most over-represented in the signature."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from predictor.biology.enrichment import SIGNIFICANT, Term
from predictor.report.plots.canvas import CHARACTER, COLOURS, WIDE, Legend, short, single_plot

MOST_TERMS = 12
_STRONG, _WEAK = COLOURS[0], "#c5ccd5"


def draw(terms: list[Term]) -> Figure:
    terms = [term for term in terms[:MOST_TERMS] if term.genes] or terms[:1]
    names = [short(term.name or term.term, 58) for term in terms]
    kinds = [f"Significant (adjusted p < {SIGNIFICANT})", "Could be chance"]
    legend = Legend(kinds, [{"color": colour, "linewidth": 7} for colour in (_STRONG, _WEAK)], WIDE)
    left = 0.4 + 0.9 * CHARACTER * max(map(len, names))
    figure, axes = single_plot(WIDE, 0.25 * len(terms) + 0.1, "Evidence: −log10(p)", left=left, below=legend.height)
    lengths = -np.log10(np.maximum([term.p for term in terms], 1e-300))
    colours = [_STRONG if term.adjusted_p < SIGNIFICANT else _WEAK for term in terms]
    axes.hlines(range(len(terms)), 0, lengths, colors=colours, linewidth=12)
    axes.set(xlim=(0, 1.05 * max(lengths.max(), 2)), ylim=(len(terms) - 0.4, -0.6), yticks=[])
    for row, name in enumerate(names):
        axes.text(-0.012, row, name, ha="right", va="center", transform=axes.get_yaxis_transform())
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.grid(axis="x")
    legend.draw(figure)
    return figure

"""Which candidates are listed, and in what order."""

import numpy as np

from predictor.candidate import Candidate
from predictor.result import Result


def grid_of(result: Result) -> tuple[Candidate, ...]:
    """The candidates that competed to be the best. The panels and the gene pairs come after them."""
    return result.candidates[: len(result.candidates) - result.n_side_candidates]


def distinct_candidates(result: Result) -> list[int]:
    """The grid's candidates, as indices: those that were chosen, and then the others by search error.

    Gene counts beyond what a procedure can find all give the same genes. Only the first of those is listed.
    """
    grid = grid_of(result)
    sizes = [len(genes) for genes in result.candidate_genes[: len(grid)]]
    by_error = np.lexsort((np.array(sizes), result.search_errors[: len(grid)].round(12))).tolist()
    chosen = [index for index in (result.best.candidate, result.saved, result.panel.candidate) if index < len(grid)]
    first: dict[Candidate, int] = {}
    for index in (*chosen, *by_error):
        first.setdefault(grid[index]._replace(n_genes=sizes[index]), index)
    return list(first.values())

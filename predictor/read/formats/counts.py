"""The summary rows that counting programs and spreadsheets put among the genes."""

from dataclasses import replace

import numpy as np

from predictor.arrays import Floats
from predictor.errors import InputError
from predictor.messages import listing
from predictor.read.table import Table

_HTSEQ_PREFIX = "__"
_STAR_ROWS = frozenset({"N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"})
_TOTALS = frozenset({"total", "totals", "sum", "grand total"})


def drop_summary_rows(table: Table) -> Table:
    is_summary = np.array([gene.startswith(_HTSEQ_PREFIX) or gene in _STAR_ROWS for gene in table.genes])
    is_summary[-1] |= is_total(table.genes[-1], table.values.T)
    if not is_summary.any():
        return table
    kept = np.flatnonzero(~is_summary)
    if not len(kept):
        raise InputError("it has summary rows only, and no genes.")
    # A slice needs no copy, and the summaries nearly always stand at one end.
    unbroken = kept[-1] - kept[0] + 1 == len(kept)
    values = table.values[:, kept[0] : kept[-1] + 1] if unbroken else table.values[:, kept]
    dropped = listing(table.genes[index] for index in np.flatnonzero(is_summary))
    remarks = (*table.remarks, f"Summary rows are not counted as genes: {dropped}.")
    return replace(table, values=values, genes=tuple(table.genes[index] for index in kept), remarks=remarks)


def is_total(name: str, rows: Floats) -> bool:
    """Whether the last row, so named, is the sum of the others."""
    if name.lower() not in _TOTALS or len(rows) < 2:
        return False
    return np.allclose(np.nansum(rows[:-1], axis=0), rows[-1], rtol=1e-3, atol=0.01)

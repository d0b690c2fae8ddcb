"""The summary rows that counting programs and spreadsheets put among the genes."""

from dataclasses import replace

import numpy as np

from predictor.errors import InputError
from predictor.read.table import Table
from predictor.read.wording import listing

_HTSEQ_PREFIX = "__"
_STAR_ROWS = frozenset({"N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"})
_TOTALS = frozenset({"total", "totals", "sum", "grand total"})


def drop_summary_rows(table: Table) -> Table:
    is_summary = np.array([gene.startswith(_HTSEQ_PREFIX) or gene in _STAR_ROWS for gene in table.genes])
    is_summary[-1] |= _ends_with_total(table)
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


def _ends_with_total(table: Table) -> bool:
    if table.genes[-1].lower() not in _TOTALS:
        return False
    return np.allclose(np.nansum(table.values[:, :-1], axis=1), table.values[:, -1], rtol=1e-3, atol=0.01)

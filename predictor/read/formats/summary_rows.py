"""The rows that counting programs, instruments and spreadsheets put among the genes or samples."""

from dataclasses import replace

import numpy as np

from predictor.arrays import Floats
from predictor.errors import InputError
from predictor.messages import listing
from predictor.read.names import bare
from predictor.read.plan import Plan
from predictor.read.table import Table

STAR_ROWS = ("N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous")
BELOW_SAMPLES = {"LOD", "LLOQ", "ULOQ", "Missing Data freq.", "Missing Data freq", "Normalization", "Assay warning"}

_HTSEQ_ROWS = {"no_feature", "ambiguous", "too_low_aQual", "not_aligned", "alignment_not_unique"}
_COUNTERS = _HTSEQ_ROWS.union(STAR_ROWS)
_COUNTER_PREFIXES = ("__", "X__")  # htseq's, and the same through R
_TOTALS = {"total", "totals", "sum", "grand total"}

_CONTROLS = {"Positive", "Negative", "Ligation", "SpikeIn", "Binding", "Purification"}  # NanoString's
_CONTROLS |= {"ext_ctrl", "inc_ctrl", "amp_ctrl"}  # Olink's
# A heading, and the cells below it that mark a control or a decoy.
_MARKS = dict.fromkeys(("codeclass", "classname", "probetype", "assaytype"), _CONTROLS)
_MARKS |= {heading: {"+"} for heading in ("reverse", "contaminant", "potentialcontaminant", "onlyidentifiedbysite")}


def control_marks(plan: Plan) -> dict[int, set[str]]:
    """By column, the cells that mark a row as no gene. A predictor picks its own genes, so then none does."""
    columns = [] if plan.hints.genes else [column for column in range(plan.width) if column not in plan.values]
    return {column: _MARKS[heading] for column in columns if (heading := bare(plan.names[column])) in _MARKS}


def drop_summary_rows(table: Table, plan: Plan) -> Table:
    is_summary = np.array([gene.startswith(_COUNTER_PREFIXES) or gene in _COUNTERS for gene in table.genes])
    is_summary[-1] |= is_total(table.genes[-1], table.values.T)
    for index in range(len(table.genes) - 1, 0, -1):  # notes below the table, as wide as it in a spreadsheet
        if " " not in table.genes[index] or not np.isnan(table.values[:, index]).all():
            break
        is_summary[index] = True
    dropped = [index for index in np.flatnonzero(is_summary).tolist() if table.genes[index] not in plan.hints.genes]
    if not dropped:
        return table
    kept = np.delete(np.arange(len(table.genes)), dropped)
    if not len(kept):
        raise InputError("it has summary rows only, and no genes.")
    # A slice needs no copy, and the summaries nearly always stand at one end.
    unbroken = kept[-1] - kept[0] + 1 == len(kept)
    values = table.values[:, kept[0] : kept[-1] + 1] if unbroken else table.values[:, kept]
    plan.log.skipped.append(f"Summary rows are not counted as genes: {listing(table.genes[at] for at in dropped)}.")
    return replace(table, values=values, genes=tuple(map(table.genes.__getitem__, kept.tolist())))


def is_total(name: str, rows: Floats) -> bool:
    """Whether the last row, so named, is the sum of the others."""
    if name.lower() not in _TOTALS or len(rows) < 2:
        return False
    return np.allclose(np.nansum(rows[:-1], axis=0), rows[-1], rtol=1e-3, atol=0.01)

"""The rows that counting programs, instruments and spreadsheets put among the genes or samples."""

import re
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

# HTSeq's rows start with __, or X__ after R, or in old versions with nothing.
_HTSEQ_ROWS = ("X?__.*", "no_feature", "ambiguous", "too_low_aQual", "not_aligned", "alignment_not_unique")
_COUNTER = re.compile(rf"\n({'|'.join(_HTSEQ_ROWS + STAR_ROWS)})(?=\n)")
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
    genes = table.genes
    found = set(_COUNTER.findall("\n".join(["", *genes, ""])))
    summaries = {index for index, gene in enumerate(genes) if gene in found} if found else set()
    if is_total(genes[-1], table.values.T):
        summaries.add(len(genes) - 1)
    for index in range(len(genes) - 1, 0, -1):  # notes below the table, as wide as it in a spreadsheet
        if " " not in genes[index] or not np.isnan(table.values[:, index]).all():
            break
        summaries.add(index)
    dropped = [index for index in sorted(summaries) if genes[index] not in plan.hints.genes]
    if not dropped:
        return table
    kept = np.delete(np.arange(len(table.genes)), dropped)
    if not len(kept):
        raise InputError("it has summary rows only, and no genes.")
    plan.log.skipped.append(f"Summary rows are not counted as genes: {listing(genes[at] for at in dropped)}.")
    if kept[-1] - kept[0] + 1 == len(kept):  # the usual case, which needs no copy
        span = slice(kept[0], kept[-1] + 1)
        return replace(table, values=table.values[:, span], genes=genes[span])
    return replace(table, values=table.values[:, kept], genes=tuple(genes[index] for index in kept))


def is_total(name: str, rows: Floats) -> bool:
    """Whether the last row, so named, is the sum of the others."""
    if name.lower() not in _TOTALS or len(rows) < 2:
        return False
    return np.allclose(np.nansum(rows[:-1], axis=0), rows[-1], rtol=1e-3, atol=0.01)

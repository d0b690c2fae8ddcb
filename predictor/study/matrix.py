"""One file's values made ready: without stray columns, with its kind of data judged and its gap codes read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from predictor.arrays import Array, Floats
from predictor.data_types import MOST_FAILED, judge_data_type, mark_gaps, sums_repeats
from predictor.errors import InputError
from predictor.messages import count, listing, quote
from predictor.options import Options
from predictor.read import Table
from predictor.read.cells import is_gap
from predictor.study import columns, genes
from predictor.study.strays import find_strays

_CODED_AS = {"ct": "as not detected", "log": "as gaps", "intensities": "as not measured"}
_STRAYS_SHOWN = 10


@dataclass(frozen=True, eq=False)
class Matrix:
    table: Table  # its values have NaN for every gap; what is no gene is among its columns
    data_types: tuple[str, ...]  # each sample's
    set_aside: dict[str, str]  # column -> why it is no gene
    notes: list[str]
    n_missing: int
    value_sum: float

    def gather(self, sources: Sequence[Sequence[int]], samples: Sequence[int]) -> Floats:
        """These samples x one gene for each list of columns, merged as each sample's kind of data asks."""
        summed = np.array([sums_repeats(self.data_types[at]) for at in samples])
        values = genes.gather(self.table.values, sources, bool(summed.all()), samples)
        if summed.any() and not summed.all():
            values[summed] = genes.gather(self.table.values, sources, True, np.array(samples)[summed].tolist())
        return values

    def lack_any(self, names: Sequence[str]) -> list[bool]:
        """For each sample, whether one of these genes is a gap, or 0 on an unlogged scale."""
        if not names:
            return []
        rows = genes.rows_by_gene(self.table.genes)
        values = self.gather([rows[name] for name in names], range(len(self.data_types)))
        is_unlogged = np.isin(self.data_types, ("counts", "intensities"))
        is_absent = np.isnan(values) | (is_unlogged[:, None] & (values <= 0))
        return [bool(sample.any()) for sample in is_absent]


def table_data_type(table: Table, asked: str = "auto") -> str:
    """As `judge_data_type`, but wells that are marked in words as not detected show that these are Ct values."""
    data_type = judge_data_type(table.values, asked)
    if asked == "auto" and data_type == "log" and table.n_undetected and np.nanmin(table.values, initial=1) > 0:
        return "ct" if np.nanmean(table.values) > 10 else "log"
    return data_type


def read_matrix(table: Table, options: Options) -> Matrix:
    table = columns.with_annotations(table, options.class_column, *columns.spoken_for(options))
    kept = {*options.keep_genes, *options.reference_genes, *options.genes}
    are_rows = table.preview is not None and table.preview["chosen"].get("samples_in") != "rows"
    strays = find_strays(table.values, table.genes, _class_cells(table, options), kept, are_rows)
    table, names = columns.as_annotations(table, list(strays))
    set_aside = dict(zip(names, strays.values(), strict=True))
    notes = [*table.warnings, *_strays_note(set_aside), *genes.odd_ids_notes(table.genes)]

    data_types = _data_types(table, options)
    values = table.values
    for data_type in sorted(set(data_types)):
        values = _with_gaps(values, np.array(data_types) == data_type, data_type, notes)
    if table.n_undetected:
        notes.append(f"The file marks {count(table.n_undetected, 'well')} as not detected.")
    notes += genes.repeats_note(table.genes, all(map(sums_repeats, data_types)))
    known = ~np.isnan(values)
    n_missing = known.size - int(np.count_nonzero(known))
    value_sum = math.fsum(values.sum(axis=0, where=known))
    return Matrix(replace(table, values=values), data_types, set_aside, notes, n_missing, value_sum)


def _class_cells(table: Table, options: Options) -> list[str] | None:
    try:
        name = columns.choose_class_column(table, options.class_column, columns.spoken_for(options))
    except InputError:  # reported once the labels are read
        return None
    return None if name is None else ["" if is_gap(cell) else cell for cell in table.columns[name]]


def _strays_note(set_aside: dict[str, str]) -> list[str]:
    if not set_aside:
        return []
    shown = "; ".join(f"{quote(name)}, since {why}" for name, why in list(set_aside.items())[:_STRAYS_SHOWN])
    rest = list(set_aside)[_STRAYS_SHOWN:]
    also = f"; also {listing(rest)}" if rest else ""
    return [
        f"Set aside {count(len(set_aside), 'column')} as not genes: {shown}{also}. "
        "If one is a gene after all, name it under Keep as genes."
    ]


def _data_types(table: Table, options: Options) -> tuple[str, ...]:
    """Each sample's kind of data: the file's, unless its cohorts are of different kinds."""
    asked = "counts" if (options.data_type, options.transform) == ("auto", "log-cpm") else options.data_type
    name = columns.matching_column(table, options.cohort_column or "")
    if asked == "auto" and name:
        cohorts = columns.tidy(table.columns[name])
        types = {cohort: judge_data_type(table.values[np.array(cohorts) == cohort]) for cohort in set(cohorts)}
        if len({types[cohort] for cohort in types if cohort}) > 1:
            return tuple(types[cohort] for cohort in cohorts)
    return (table_data_type(table, asked),) * len(table.samples)


def _with_gaps(values: Floats, rows: Array, data_type: str, notes: list[str]) -> Floats:
    before = values if rows.all() else values[rows]
    after = mark_gaps(before, data_type)
    if after is before:
        return values
    codes = before[np.isnan(after) & ~np.isnan(before)]
    if not codes.any() and len(codes) > MOST_FAILED * before.size and data_type != "ct":
        return values
    written = ", ".join(f"{code:g}" for code in np.unique(codes)[:3])
    notes.append(f"Read {count(len(codes), 'value')} of {written} {_CODED_AS[data_type]}.")
    if rows.all():
        return after
    values = values.copy()
    values[rows] = after
    return values

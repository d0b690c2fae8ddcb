"""A long table, with one row for each sample and gene, as qPCR, Olink and DIA software write it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import count as count_up
from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.errors import InputError
from predictor.messages import count, quote
from predictor.read import limits
from predictor.read.annotations import Columns, add_column
from predictor.read.body import check_samples, gene_ids, read_body
from predictor.read.document import Document
from predictor.read.formats import measures
from predictor.read.formats.summary_rows import control_marks
from predictor.read.names import is_named, measure_rank
from predictor.read.numbers import UNDETECTED
from predictor.read.plan import Plan
from predictor.read.table import Table

_MOST_COLUMNS = 150
_SAMPLE_KINDS = ("sample", "run", "patient", "stacked")
_DESIGN = ("class", "outcome", "patient", "visit")


class _Coded:
    """A column of text as codes, which stay small while a few names fill millions of rows."""

    def __init__(self) -> None:
        self._code_of: dict[str, int] = defaultdict(count_up().__next__)
        self._blocks: list[Array] = []

    def __len__(self) -> int:
        return len(self._code_of)

    def __iter__(self) -> Iterator[str]:
        return iter(self._code_of)

    def extend(self, cells: list[str]) -> None:
        if cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):  # the usual case for one of the keys
            self._blocks.append(np.full(len(cells), self._code_of[cells[0]], np.int32))
        else:
            self._blocks.append(np.fromiter(map(self._code_of.__getitem__, cells), np.int32, len(cells)))

    def finish(self) -> _Texts:
        stripped: dict[str, int] = defaultdict(count_up().__next__)
        recoded = np.array([stripped[name.strip()] for name in self], np.int32)
        codes = np.concatenate(self._blocks)
        self._blocks.clear()
        return _Texts(list(stripped), codes if len(stripped) == len(self) else recoded[codes])


class _Texts(NamedTuple):
    names: list[str]  # distinct, in the order met
    codes: Array  # for each row, an index into `names`


def find_keys(plan: Plan) -> tuple[int, int] | None:
    """The columns of the samples and of the genes, if the table is a long one."""
    if plan.width > _MOST_COLUMNS:
        return None
    given = plan.given_ids()
    keys = [at for at in plan.free(sorted({*plan.texts, *plan.named(*_SAMPLE_KINDS, "gene")})) if _size(plan, at)]
    numbers = [column for column in plan.free() if column not in (*keys, given) and not _is_design(plan, column)]
    has_measure = any(measure_rank(plan.names[at]) or at == plan.find(plan.hints.value_column) for at in numbers)
    is_headed = any(2 * _size(plan, at) <= len(plan.rows) for at in plan.named("sample")) and plan.named("gene")
    if not numbers or not (has_measure or len(numbers) == 1 or is_headed):
        return None
    # Backwards, so that of columns with nothing to tell them apart, the first is left for the genes.
    samples = max((at for at in keys[::-1] if at != given), key=partial(_sample_merit, plan), default=None)
    others = [column for column in keys if column != samples and not _is_design(plan, column)]
    genes = max(others, key=partial(_gene_merit, plan), default=None) if given is None else given
    if samples is None or genes is None:
        return None
    n_rows = len(plan.rows)
    names_genes = given is not None or any(_gene_merit(plan, genes)[:2])
    if any(_sample_merit(plan, samples)[:-1]):
        # A file that is sorted by gene may show no sample twice in its first rows.
        is_long = 2 * _size(plan, samples) <= n_rows or (names_genes and n_rows > max(2 * _size(plan, genes), 50))
    else:
        is_grid = len(set(zip(plan.cells(samples), plan.cells(genes), strict=True))) == n_rows
        is_long = names_genes and is_grid and max(_size(plan, samples), _size(plan, genes)) < 0.8 * n_rows
    return (samples, genes) if is_long else None


def _size(plan: Plan, column: int) -> int:
    return len(set(plan.cells(column)) - {""})


def _sample_merit(plan: Plan, column: int) -> tuple[bool, ...]:
    name = plan.names[column]
    is_listed = (
        column in plan.texts and not _is_design(plan, column) and plan.hints.samples.share(plan.cells(column)) > 0.5
    )
    return is_listed, *(is_named(name, kind) for kind in _SAMPLE_KINDS), not is_named(name, "gene")


def _gene_merit(plan: Plan, column: int) -> tuple[int, bool, bool, bool, int]:
    """A predictor's genes; else a heading such as Assay, unless it is much coarser than another."""
    name = plan.names[column]
    is_headed = is_named(name, "gene", "stacked")
    is_fine = all(_size(plan, column) >= 0.9 * _size(plan, other) for other in plan.named("gene"))
    n_known = plan.hints.count_genes(plan.cells(column))
    return n_known, is_headed, is_fine, not is_named(name, "accession"), 0 if is_headed else _size(plan, column)


def read(document: Document, plan: Plan, samples: int, genes: int) -> Table:
    plan.layout = "One row for each sample and gene"
    plan.samples_in = None
    plan.samples = samples
    plan.ids = genes
    classes = plan.find(plan.hints.class_column)
    plan.annotations = [at for at in plan.free() if at == classes or _is_design(plan, at) or at in plan.texts]
    asked = plan.find(plan.hints.value_column)
    columns = [at for at in plan.free() if measure_rank(plan.names[at]) or at == asked]
    if not plan.free():
        raise InputError("no column is left for the values.", "class_column")
    plan.values = measures.choose(plan, {plan.label(at): {at: ""} for at in columns or plan.free()})
    plan.measures += [plan.label(at) for at in plan.free() if at not in plan.values]
    plan.skip([at for at in plan.free() if at not in plan.values], "not the chosen measure")
    for column in [at for at in plan.annotations if not _is_design(plan, at) and at != classes]:
        if len(set(zip(plan.cells(samples), plan.cells(column), strict=True))) > len(set(plan.cells(samples))):
            _skip_varying(plan, column)
    left_out = control_marks(plan) | {samples: {"", *plan.hints.ignore}, genes: {""}}  # as for an empty well
    body = read_body(document, plan, lambda line: None, left_out, _Coded)
    rows = body.texts[samples].finish()
    columns_of_genes = body.texts[genes].finish()
    shape = len(rows.names), len(columns_of_genes.names)
    limits.check_shape(*shape)
    if shape[0] == len(body.values) and shape[1] > 1:
        raise InputError("no sample has two rows, so it is no long table. Say which way round it is.", "samples_in")
    places = columns_of_genes.codes.astype(np.int64) * shape[0] + rows.codes
    values, n_filled = _pivot(body.values[:, 0], places, shape)
    annotations: Columns = {}
    for column in list(plan.annotations):
        if cells := _by_sample(body.texts[column].finish(), rows):
            add_column(annotations, plan.label(column), cells)
            continue
        if n_filled < len(places) and (column == classes or is_named(plan.names[column], *_DESIGN)):
            raise InputError(
                f"the column {quote(plan.label(samples))} does not tell the samples apart: one name has several values "
                f"of {quote(plan.label(column))}. Give each sample a name of its own, or ignore that column."
            )
        _skip_varying(plan, column)
    if n_filled < len(places):
        plan.log.warnings.append(
            f"{count(len(places) - n_filled, 'row')} repeated a sample and gene, as replicate wells do, and the "
            "repeats were averaged."
        )
    names = check_samples(rows.names, [(plan.header.number, samples)] * shape[0])
    return Table(values, gene_ids(columns_of_genes.names), names, annotations)


def _is_design(plan: Plan, column: int) -> bool:
    name = plan.names[column]
    return len(name) > 1 and is_named(name, *_DESIGN, "batch") and not is_named(name, "gene")


def _skip_varying(plan: Plan, column: int) -> None:
    plan.annotations.remove(column)
    plan.skip([column], "differs within a sample")


def _pivot(values: Floats, places: Ints, shape: tuple[int, int]) -> tuple[Floats, int]:
    """Samples x genes, and how many of them have a row. Repeats get the mean of those that were detected."""
    matrix = np.full(shape[0] * shape[1], np.inf)
    matrix[places] = values
    is_absent = matrix == np.inf
    n_filled = len(matrix) - int(is_absent.sum())
    matrix[is_absent] = np.nan
    if n_filled < len(places):
        matrix[places[values == UNDETECTED]] = UNDETECTED
        is_number = values > UNDETECTED
        filled, repeats = np.unique(places[is_number], return_inverse=True)
        matrix[filled] = np.bincount(repeats, values[is_number]) / np.bincount(repeats)
    return matrix.reshape(shape, order="F"), n_filled


def _by_sample(texts: _Texts, samples: _Texts) -> list[str]:
    """Each sample's text, or nothing if a sample has several."""
    codes = np.zeros(len(samples.names), texts.codes.dtype)
    codes[samples.codes] = texts.codes
    return [texts.names[code] for code in codes] if (codes[samples.codes] == texts.codes).all() else []

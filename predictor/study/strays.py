"""Numeric columns that were read as genes and are not: a copy of the class, an age, a QC total."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.biology.ids import human_symbols, without_version
from predictor.columnwise import column_means
from predictor.data_types import ABOVE_LOGS, MOST_SAMPLES, judge_data_type, mark_gaps, some_samples
from predictor.study.vocabulary import kind_of_name

_CHANCE = 1e-3  # that any true gene of a file is set aside by one rule
_LARGEST_SCORE = 300  # an H-score
_AGREEMENT = 0.85  # of a copy with the classes
_SELDOM = 0.3  # files with one decimal have a tenth of their values whole
_NEIGHBOURS = 200  # values of about the same size, which show how the file rounds
_WORDY = re.compile(r"^_|[ %(\[]|^(?!-)\D*[a-z]{3}\D*$")
_NAMES_A_GENE = re.compile("gene|probe|^marker|spike|vector|signal|noise|feature|unnamed|rna|mir", re.IGNORECASE)
_MOST_IN_RUN = 100  # columns at either end of a file

_NAMED = {
    "clinical": "it is named like a fact about the patient",
    "patient": "it is named like a patient id",
    "batch": "it is named like a batch",
    "quality": "it is named like a measure of quality",
}
_WHOLE = "it holds whole numbers, and the genes do not"
TOTAL = "it is the total of the other values"


def find_strays(
    values: Floats,
    genes: Sequence[str],
    labels: Sequence[str] | None,
    kept: Collection[str] = (),
    are_rows: bool = False,
) -> dict[int, str]:
    """The index of each column that is no gene, with the reason. A table made mostly of such columns has none.

    `are_rows` says that the genes were the rows of a file, where a fact about the samples is seldom put.
    """
    strays = {at: _NAMED[kind] for at, gene in enumerate(genes) if (kind := kind_of_name(gene))}
    if 2 * len(strays) > len(genes) and not _are_ids([gene for at, gene in enumerate(genes) if at not in strays]):
        return {}
    others = np.delete(np.arange(len(genes)), list(strays))
    sketch = some_samples(values, MOST_SAMPLES)[:, others]
    data_type = judge_data_type(sketch)
    sketch = mark_gaps(sketch, data_type)
    coded = others[_are_coded(sketch, len(set(labels or ()) - {""}))]
    is_discrete = data_type != "counts" and 2 * len(coded) > len(others)
    whole = [] if data_type == "counts" else others[_codes(sketch)].tolist()
    if data_type == "intensities" and whole:  # of estimated counts, a few genes' may be whole
        usual = Counter(_stem(gene) for gene in genes[:_MOST_IN_RUN]).most_common(1)[0][0]
        whole = [at for at in whole if _stem(genes[at]) != usual]
    wordy = _wordy_ends([genes[at] for at in others.tolist()])
    if are_rows and len(wordy):
        levels = column_means(sketch)
        rest = np.delete(levels, wordy)
        wordy = wordy[(levels[wordy] < rest.min() - rest.std()) | (levels[wordy] > rest.max() + rest.std())]
    found = {
        "it repeats the classes": [] if is_discrete else _class_copies(values, coded, labels),
        TOTAL: others[_totals(sketch)] if data_type in ("counts", "intensities") else [],
        _WHOLE: whole,
        "its values lie far outside those of the genes": others[_far_off(sketch)] if data_type in ("log", "ct") else [],
        "it is named in words, unlike the genes beside it": others[wordy],
    }
    for reason, columns in found.items():
        if 2 * len(columns) < len(others):
            strays = dict.fromkeys(map(int, columns), reason) | strays
    # A gene's symbol outweighs all but whole numbers among fractions, as when a stain's score is named after it.
    scores = {at for at in whole if np.nanmax(values[:, at]) <= _LARGEST_SCORE}
    return {
        at: strays[at]
        for at in sorted(strays)
        if genes[at] not in kept and (at in scores or not _is_known_gene(genes[at]))
    }


def _are_ids(names: Sequence[str]) -> bool:
    return len(names) >= 5 and sum(_WORDY.search(name) is None for name in names) > 0.8 * len(names)


def _is_known_gene(name: str) -> bool:
    return not name.isdecimal() and without_version(name.upper()) in human_symbols()


def _are_whole(sketch: Floats) -> Array:
    """Which columns vary, and hold nothing but whole numbers."""
    return ~(sketch > np.floor(sketch)).any(axis=0) & (np.fmax.reduce(sketch) > np.fmin.reduce(sketch))


def _are_coded(sketch: Floats, n_classes: int) -> Array:
    """Which columns hold two values, or no more whole ones than there are classes."""
    low = np.fmin.reduce(sketch)
    high = np.fmax.reduce(sketch)
    has_two = ~((sketch > low) & (sketch < high)).any(axis=0) & (high > low)
    return has_two | (_are_whole(sketch) & (high - low < min(n_classes, len(sketch) / 2)))


def _stem(name: str) -> str:
    return re.sub("[0-9]+", "0", name)


def _class_copies(values: Floats, columns: Ints, labels: Sequence[str] | None) -> list[int]:
    """Columns of a few codes that follow the classes more closely than any of so many columns could by chance."""
    rows = [at for at, label in enumerate(labels or ()) if label]
    if labels is None or not rows or not len(columns):
        return []
    y = np.unique([labels[at] for at in rows], return_inverse=True)[1]
    # In a large count matrix, most such columns are genes with a stray read or two.
    codes = values[:, columns]
    coded = columns[(codes > np.fmin.reduce(codes)).sum(axis=0) >= max(np.bincount(y).min() * _AGREEMENT, 3)]
    return [at for at in coded.tolist() if _log_chance(values[rows, at], y) < math.log(10 * _CHANCE / len(coded))]


def _log_chance(codes: Floats, y: Ints) -> float:
    """Of a table of codes against classes, if the two are unrelated. 0 unless the class all but fixes the code."""
    known = ~np.isnan(codes)
    cells = Counter(zip(y[known].tolist(), codes[known].tolist(), strict=True))
    by_class = Counter(y[known].tolist())
    by_code = Counter(codes[known].tolist())
    usual = {label: size for (label, _), size in sorted(cells.items(), key=lambda cell: cell[1])}
    if sum(usual.values()) < _AGREEMENT * known.sum():
        return 0

    def log_factorials(sizes: Collection[int]) -> float:
        return sum(math.lgamma(size + 1) for size in sizes)

    return log_factorials([*by_class.values(), *by_code.values()]) - log_factorials([*cells.values(), by_code.total()])


def _totals(sketch: Floats) -> Array:
    rest = np.nansum(sketch, axis=1, keepdims=True) - sketch
    is_total = (sketch >= 0.99 * rest).all(axis=0) & (sketch > 0).all(axis=0)
    return is_total & (len(sketch) >= 3 and sketch.shape[1] >= 20)


def _codes(sketch: Floats) -> Ints:
    """Columns of whole numbers, where values of that size in the other columns are too seldom whole to explain it."""
    is_whole = _are_whole(sketch)
    if not is_whole.any():
        return np.flatnonzero(is_whole)
    bulk = sketch[:, ~is_whole]
    bulk = np.abs(bulk[np.isfinite(bulk) & (bulk != 0)])
    bulk.sort()
    n_whole_below = np.r_[0, np.cumsum(bulk == np.floor(bulk))]
    columns = []
    for at in np.flatnonzero(is_whole).tolist():
        sizes = np.abs(sketch[:, at])
        # A floor or a ceiling repeats one value, which is no evidence.
        sizes = sizes[(sizes > 0) & ~np.isin(sizes, np.r_[bulk[:1], bulk[-1:]])]
        starts = np.maximum(np.searchsorted(bulk, sizes) - _NEIGHBOURS, 0)
        ends = np.minimum(np.searchsorted(bulk, sizes, "right") + _NEIGHBOURS, len(bulk))
        shares = (n_whole_below[ends] - n_whole_below[starts] + 1) / (ends - starts + 1)
        if sketch.shape[1] * shares.prod() < _CHANCE and shares.mean() < _SELDOM:
            columns.append(at)
    return np.array(columns, np.int64)


def _far_off(sketch: Floats) -> Array:
    """Columns that are too large for logs, or several times larger than all but a few others."""
    sizes = np.sort(np.nan_to_num(np.abs(sketch)), axis=0)
    typical = sizes[len(sizes) * 3 // 4]
    if sketch.shape[1] < 10:
        return typical > ABOVE_LOGS
    usual_top = np.quantile(sizes[-1], 0.8)
    ranked = np.sort(typical[typical > usual_top])
    jumps = np.flatnonzero(ranked > 2.5 * np.maximum(np.r_[0, ranked[:-1]], max(usual_top, 4)))
    return (typical > ABOVE_LOGS) | (typical >= (ranked[jumps[0]] if len(jumps) else np.inf))


def _wordy_ends(genes: Sequence[str]) -> Ints:
    """The columns before and after the genes that are named in words, where no gene is."""

    def is_wordy(name: str) -> bool:
        return _WORDY.search(name) is not None and not _NAMES_A_GENE.search(name)

    def run(names: Sequence[str]) -> int:
        return next((at for at, name in enumerate(names) if not is_wordy(name)), len(names))

    before = run(genes[:_MOST_IN_RUN])
    after = run(genes[::-1][:_MOST_IN_RUN])
    middle = genes[before : len(genes) - after]
    if before + after == 0 or len(middle) < 10 or np.mean([is_wordy(name) for name in middle]) > 0.02:
        return np.empty(0, np.int64)
    return np.r_[:before, len(genes) - after : len(genes)].astype(np.int64)

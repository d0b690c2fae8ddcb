"""A table with one gene per row: which of its columns are samples."""

from collections import Counter
from collections.abc import Collection
from itertools import groupby

import numpy as np

from predictor.arrays import Floats
from predictor.errors import InputError
from predictor.messages import error_at, listing, quote
from predictor.read import limits
from predictor.read.annotations import Columns
from predictor.read.body import Body, check_samples, gene_ids, read_body
from predictor.read.cells import Row
from predictor.read.document import Document
from predictor.read.formats import measures
from predictor.read.formats.id_column import gene_column, pick_ids, skip_row_numbers
from predictor.read.hints import Hints, Log
from predictor.read.names import is_named, measure_rank, series
from predictor.read.plan import Plan
from predictor.read.table import Table

_FEWEST_ROWS_TO_COMPARE = 10


def assign(plan: Plan, labelled: Collection[int] | None = None) -> None:
    """Give each column its role. `labelled` is the columns that tagged lines make samples, if there are such lines."""
    plan.ids = gene_column(plan)
    if plan.ids is None:
        cause = f"expected a gene's id, but {quote(plan.rows[0].cell(0))} looks like a value."
        raise error_at(plan.rows[0].number, 0, f"{cause} Name the id column, or say that the samples are in rows.")
    _skip_descriptions(plan, labelled or ())
    columns = plan.free()
    if not columns:
        cause = f"expected a gene's id and then its values, but found {listing(plan.rows[0].cells, 4)}."
        raise error_at(plan.rows[0].number, None, f"{cause} Is this the expression matrix?")
    plan.values = {column: plan.names[column] for column in columns}
    if labelled is not None or not any(plan.names):
        return
    listed = [column for column in columns if plan.names[column] in plan.hints.samples]
    if len(listed) > 1:
        _skip_other_measures(plan, listed)
        _skip_strangers(plan, listed)
    elif found := measures.by_sample(plan, columns):
        plan.values = measures.choose(plan, found)
        plan.skip([column for column in columns if column not in plan.values], "not the chosen measure")
    else:
        _skip_strangers(plan, [])


def read_fixed(
    document: Document, header: Row, samples: Collection[int], columns: Columns, layout: str, hints: Hints, log: Log
) -> Table:
    """Read a format that says itself which columns are samples. `columns` have a cell for each column of the file."""
    document.look_ahead()
    if not document.head:
        raise InputError("there are no rows of values below the header.")
    plan = Plan(header, [document.row(line) for line in document.head], header.filled_width, hints, log)
    plan.layout = layout
    plan.is_fixed = True
    pick_ids(plan, [column for column in range(plan.width) if column not in samples])
    plan.values = {column: plan.names[column] for column in plan.free(sorted(samples))}
    if not plan.values:
        raise InputError("no sample is left to read.", "ignore")
    body = read_body(document, plan)
    kept = {name: tuple(cells[column] for column in plan.values) for name, cells in columns.items()}
    return Table(body.values.T, *names(plan, body), kept)


def names(plan: Plan, body: Body) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The genes and the samples. There are no samples if the file does not name them."""
    assert plan.ids is not None
    samples = list(plan.values.values())
    places = ((plan.header.number, column) for column in plan.values)
    return gene_ids(body.texts[plan.ids]), check_samples(samples, places) if any(samples) else ()


def _skip_descriptions(plan: Plan, labelled: Collection[int]) -> None:
    """Text is an annotation in any position, unless the column is known to be a sample, whose values are then bad."""
    patterns = Counter(series(plan.names[column]) for column in plan.free() if column not in plan.texts)
    del patterns[None]
    usual = [pattern for pattern, size in patterns.most_common(1) if size > 1]
    texts = [column for column in plan.texts if column not in labelled and series(plan.names[column]) not in usual]
    about = plan.named("about gene")
    about += [column for column in plan.named("position") if {column - 1, column - 2} & {*about, *texts} - {plan.ids}]
    skip_row_numbers(plan)
    plan.skip(sorted(texts), "text")
    plan.skip([column for column in about if column not in labelled], "about the genes")


def _skip_other_measures(plan: Plan, listed: list[int]) -> None:
    """Where the sheet names columns in full, skip those that add a measure to such a name, or have another."""
    readings = {column: measures.split_heading(plan, column) for column in plan.values}
    own = {readings[column][1] for column in listed}
    times = Counter(measure for _, measure in readings.values())
    others = [
        column
        for column, (_, measure) in readings.items()
        if measure and measure not in own and (measure_rank(measure) or times[measure] >= len(listed))
    ]
    plan.skip(set(others).difference(listed), "another measure")


def _skip_strangers(plan: Plan, listed: list[int]) -> None:
    """Skip the columns of numbers that are like the samples neither in name nor in values."""
    unlisted = sorted(set(plan.values).difference(listed))
    times = Counter(plan.values.values())
    after_each = {name for name, size in times.items() if name and size >= max(len(times) - 3, 3)}
    statistics = [at for at in unlisted if plan.names[at] in after_each or is_named(plan.names[at], "statistic")]
    if len(statistics) < len(plan.values):
        plan.skip(statistics, "a statistic")
    runs = [list(run) for is_values, run in groupby(range(plan.width), plan.values.__contains__) if is_values]
    patterns = {column: series(name) for column, name in plan.values.items()}
    sizes = Counter(filter(None, patterns.values()))
    numbered = [column for column, pattern in patterns.items() if pattern and sizes[pattern] > 1]
    longest = max(map(len, runs))
    sure = listed or (numbered if 2 * len(numbered) > len(patterns) else [])
    sure = sure or [column for run in runs if len(run) == longest for column in run]
    sure_patterns = {patterns[column] for column in sure} - {None}
    beside = {column for run in runs if not set(run).isdisjoint(sure) for column in run}
    doubtful = [column for column in set(plan.values).difference(sure) if patterns[column] not in sure_patterns]
    if not doubtful:
        return
    is_alike = _resemble(plan.numbers, sure, np.isin(range(plan.width), list(beside)))
    # A column with no name is refused later, and one with no values is left out with a note.
    strangers = sorted(column for column in doubtful if not is_alike[column] and plan.names[column])
    plan.skip(strangers, "not in the sample sheet" if listed else "unlike the samples")
    if strangers and not listed:
        plan.log.warnings.append(
            f"Not read as samples, since they are unlike the others in name and in values: "
            f"{listing(map(plan.label, strangers))}. If they are samples, list them in a sample sheet."
        )


def _resemble(numbers: Floats, samples: list[int], default: np.ndarray) -> np.ndarray:
    """Whether each column has the samples' level, and follows them from gene to gene if they follow each other."""
    values = np.ma.arcsinh(np.ma.masked_outside(np.ma.masked_invalid(numbers), -limits.MAX_VALUE, limits.MAX_VALUE))
    profile = values[:, samples].mean(axis=1, keepdims=True)
    if profile.count() < _FEWEST_ROWS_TO_COMPARE:
        return default
    levels = (values - profile).mean(axis=0)
    margin = 2 * max(levels[samples].ptp(), values[:, samples].std())
    products = (values - values.mean(axis=0)) * (profile - profile.mean())
    correlations = np.ma.filled(products.mean(axis=0) / (values.std(axis=0) * profile.std()), 0.0)
    usual = np.median(correlations[samples]) if len(samples) > 2 else 0.0
    is_alike = np.ma.filled(abs(levels) <= margin, True) & ((correlations > usual / 2) | (usual < 0.8))
    return np.where(values.count(axis=0) < _FEWEST_ROWS_TO_COMPARE, default, is_alike)

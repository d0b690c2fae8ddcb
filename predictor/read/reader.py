"""The one reader behind the forms, the API, the command line and the library."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from itertools import compress, islice
from pathlib import Path

import numpy as np

from predictor.errors import InputError
from predictor.messages import listing, quote, reading
from predictor.read import limits
from predictor.read.cells import Line
from predictor.read.document import numbered_lines, open_table
from predictor.read.formats import read_matrix
from predictor.read.formats.per_sample import sample_name
from predictor.read.hints import Hints, Log, unversioned
from predictor.read.labels import add_labels, cls, sheet
from predictor.read.matching import Known
from predictor.read.names import numbered
from predictor.read.numbers import UNDETECTED
from predictor.read.preview import Preview, ReadingError
from predictor.read.table import Table
from predictor.read.text import Source, checksum


def read_table(
    data: Source,
    labels: Source | None = None,
    *,
    class_column: str | None = None,
    genes: Iterable[str] = (),
    id_column: str | None = None,
    samples_in: str | None = None,
    ignore: Iterable[str] = (),
    value_column: str | None = None,
    cls_codes: str | None = None,
    data_name: str | None = None,
    labels_name: str | None = None,
    tick: Callable[[], object] | None = None,
) -> Table:
    """Read a matrix in any known layout, with the samples' annotations from it and from `labels`.

    `class_column` and `genes` (those of a predictor) help to find the layout. `id_column`, `samples_in`, `ignore`,
    `value_column` and `cls_codes` correct it, as the options of these names do. The two names stand for the files in
    messages. `tick` is called often; raise your own exception from it to cancel.
    """
    _check_choice("samples_in", samples_in, ("columns", "rows"))
    _check_choice("cls_codes", cls_codes, cls.CHOICES)
    data_name = data_name or Path(data).name
    hints = Hints(
        class_column=(class_column or "").strip() or None,
        id_column=(id_column or "").strip() or None,
        samples_in=samples_in or None,
        value_column=(value_column or "").strip() or None,
        ignore=tuple(filter(None, map(str.strip, [ignore] if isinstance(ignore, str) else ignore))),
        genes=frozenset(form for gene in genes for form in (gene, unversioned(gene))),
        has_labels=labels is not None,
    )
    log = Log(tick) if tick else Log()
    sources = {}
    try:
        if labels is not None:
            labels_name = labels_name or Path(labels).name
            with reading(labels_name, "labels"):
                label_lines = _label_lines(labels, log.warnings)
                hints = hints._replace(samples=Known(sheet.cells(label_lines)))
        with reading(data_name, "data"):
            table = _without_ignored(read_matrix(data, hints, log), hints.ignore, log)
        sources["data"] = _source(data, data_name)
        if not table.samples and _preview(log, cls_codes)["chosen"]["value_column"]:
            table = replace(table, samples=(sample_name(data_name),))
        if labels is not None and labels_name:
            with reading(labels_name, "labels"):
                table = add_labels(table, label_lines, cls_codes)
            sources["labels"] = _source(labels, labels_name)
    except InputError as error:
        if not log.preview:
            raise
        raise ReadingError(str(error), error.field, _preview(log, cls_codes, error.field)) from None
    return replace(_completed(table, log, _preview(log, cls_codes)), sources=sources)


def _check_choice(option: str, value: str | None, allowed: Collection[str]) -> None:
    if value and value not in allowed:
        raise InputError(f"{quote(value)} is not one of {listing(allowed)}.", option)


def _preview(log: Log, cls_codes: str | None, faulty: str | None = None) -> Preview:
    assert log.preview
    preview = log.preview()
    if cls_codes or faulty == "cls_codes":
        preview["chosen"]["cls_codes"] = cls_codes
        preview["choices"]["cls_codes"] = cls.CHOICES
    return preview


def _without_ignored(table: Table, ignore: tuple[str, ...], log: Log) -> Table:
    """Leave out what the format has not left out already."""
    left = set(ignore) - log.ignored
    if not left:
        return table
    if unknown := left.difference(table.samples, table.genes, table.columns):
        log.warnings.append(f"The file has nothing to ignore by the name {listing(sorted(unknown))}.")
    rows = [sample not in left for sample in table.samples] or [True] * len(table.values)
    genes = [gene not in left for gene in table.genes]
    if not any(rows) or not any(genes):
        raise InputError("nothing is left to read.", "ignore")
    columns = {name: tuple(compress(cells, rows)) for name, cells in table.columns.items() if name not in left}
    values = table.values[np.ix_(rows, genes)]
    return Table(values, tuple(compress(table.genes, genes)), tuple(compress(table.samples, rows)), columns)


def _completed(table: Table, log: Log, preview: Preview) -> Table:
    if not table.samples:
        log.warnings.append(
            f"No header was found, so the samples are numbered, and {quote(table.genes[0])} is the first gene."
        )
    undetected = table.values == UNDETECTED
    if has_undetected := undetected.any():
        table.values[undetected] = np.nan
    return replace(
        table,
        samples=table.samples or numbered("S", len(table.values)),
        warnings=(*log.warnings, *table.warnings),
        remarks=(f"Read as: {preview['layout']}.", *preview["skipped"]),
        preview=preview,
        undetected=undetected if has_undetected else None,
    )


def _label_lines(path: Source, warnings: list[str]) -> list[Line]:
    with open_table(path, limits.MAX_SMALL_FILE_BYTES, sheet.worth, warnings) as file:
        lines = list(islice(numbered_lines(file), limits.MAX_LABEL_LINES + 1))
    if len(lines) > limits.MAX_LABEL_LINES:
        raise InputError(f"it has more than {limits.MAX_LABEL_LINES:,} lines. Is this the labels file?")
    return lines


def _source(path: Source, name: str) -> dict[str, str]:
    return {"name": name, "sha256": checksum(path)}

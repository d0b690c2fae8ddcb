"""The one reader behind the forms, the API, the command line and the library."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from predictor.errors import InputError
from predictor.messages import quote, reading
from predictor.read import limits
from predictor.read.cells import Line, is_number
from predictor.read.document import Document, open_lines
from predictor.read.formats import read_matrix
from predictor.read.hints import Hints
from predictor.read.labels import add_labels, sheet
from predictor.read.table import Table, numbered
from predictor.read.text import Source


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

    `class_column` and `genes` (those of a predictor) serve only to tell whether the samples are in rows.
    The two names stand for the files in messages. `tick` is called often; raise your own exception from it to cancel.
    """
    data_name = data_name or Path(data).name
    hints = Hints((class_column or "").strip() or None, genes=frozenset(genes), has_labels=labels is not None)
    warnings: list[str] = []
    if labels is not None:
        labels_name = labels_name or Path(labels).name
        with reading(labels_name, "labels"):
            label_lines = _label_lines(labels, warnings)
            hints = hints._replace(samples=sheet.cells(label_lines))
    with reading(data_name, "data"), open_lines(data, limits.MAX_TEXT_BYTES, is_number, warnings) as lines:
        table = read_matrix(Document(_ticking(lines, tick) if tick else lines), hints)
    sources = {"data": _source(data, data_name)}
    if labels is not None and labels_name:
        with reading(labels_name, "labels"):
            table = add_labels(table, label_lines)
        sources["labels"] = _source(labels, labels_name)
    if not table.samples:
        warnings.append(
            f"No header was found, so the samples are numbered, and {quote(table.genes[0])} is the first gene."
        )
        table = replace(table, samples=numbered("S", len(table.values)))
    return replace(table, warnings=(*warnings, *table.warnings), sources=sources)


def _ticking(lines: Iterable[Line], tick: Callable[[], object]) -> Iterator[Line]:
    for line in lines:
        if line.number % 50 == 0:
            tick()
        yield line


def _label_lines(path: Source, warnings: list[str]) -> list[Line]:
    with open_lines(path, limits.MAX_SMALL_FILE_BYTES, sheet.worth, warnings) as source:
        lines = list(islice(source, limits.MAX_LABEL_LINES + 1))
    if len(lines) > limits.MAX_LABEL_LINES:
        raise InputError(f"it has more than {limits.MAX_LABEL_LINES:,} lines. Is this the labels file?")
    return lines


def _source(path: Source, name: str) -> dict[str, str]:
    with Path(path).open("rb") as file:
        return {"name": name, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}

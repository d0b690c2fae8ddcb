"""Labels in one line or one column, matched to the samples by position."""

from predictor.errors import InputError
from predictor.messages import count
from predictor.read.annotations import Columns
from predictor.read.cells import SEPARATORS, Line, to_row
from predictor.read.matching import loose
from predictor.read.names import CLASS_COLUMN, is_named
from predictor.read.table import Table


def matches(lines: list[Line], table: Table) -> bool:
    lines = [line for line in lines if not line.is_comment]
    if len(lines) < 2:
        return True
    if any(to_row(line, "\t").filled_width > 1 for line in lines):
        return False
    # Commas and spaces may be part of a label. In a sample sheet, the lines differ and name the samples.
    if 2 * sum(any(mark in line.text.strip(" ,;\t") for mark in ",; ") for line in lines) < len(lines):
        return True
    samples = set(map(loose, table.samples))
    cells = {cell for line in lines[:200] for mark in ",; " for cell in to_row(line, mark).cells}
    is_distinct = len({line.text for line in lines}) == len(lines)
    return not is_distinct and sum(loose(cell) in samples for cell in cells) < min(len(lines), 200) / 2


def read(lines: list[Line], n_samples: int) -> Columns:
    lines = [line for line in lines if not line.is_comment]
    filled = [line for line in lines if not line.is_blank]
    readings = _along_line(filled[0]) if len(filled) == 1 else _down_column(lines)
    for name, labels in readings:
        used = max((index for index, label in enumerate(labels, 1) if label), default=0)
        if used <= n_samples <= len(labels):
            return {name: tuple(labels[:n_samples])}
    found = max(sum(map(bool, labels)) for _, labels in readings)
    raise InputError(
        f"there are {count(found, 'label')}, but the matrix has {count(n_samples, 'sample')}. Give one label for "
        "each sample, in the same order, or a sample sheet with the samples' names in one column."
    )


def _along_line(line: Line) -> list[tuple[str, list[str]]]:
    rows = [to_row(line, mark) for mark in SEPARATORS]
    cells = next((row for row in rows if row.filled_width > 1), rows[0]).cells
    return [(CLASS_COLUMN, cells[1:] if is_named(cells[0], "class") and cells.count(cells[0]) == 1 else cells)]


def _down_column(lines: list[Line]) -> list[tuple[str, list[str]]]:
    """The ways to read a column: blank lines may be spacing or unlabelled samples, and the top may be a heading."""
    labels = [
        "" if line.is_blank else to_row(Line(line.number, line.text.rstrip(",;")), "\t").cell(0) for line in lines
    ]
    filled = [label for label in labels if label]
    if not filled:
        raise InputError("it has only comments.")
    heading = filled[0]
    readings = []
    if filled.count(heading) == 1:
        readings = [(heading, filled[1:]), (heading, labels[labels.index(heading) + 1 :])]
        if is_named(heading, "class", "outcome"):
            return readings
    return [(CLASS_COLUMN, filled), *readings, (CLASS_COLUMN, labels)]

"""GEO's series matrix."""

from collections.abc import Iterator

from predictor.errors import InputError
from predictor.messages import count, error_at
from predictor.read import limits
from predictor.read.body import Layout, check_width, gene_ids, header_samples, read_body
from predictor.read.cells import Line, Row
from predictor.read.document import Document
from predictor.read.table import Columns, Table, add_column

_CHARACTERISTIC = "!sample_characteristics"
# The other fields hold protocols and addresses.
_FIELDS = {
    "!sample_title": "title",
    "!sample_source_name_ch1": "source name",
    "!sample_platform_id": "platform",
    "!sample_submission_date": "submission date",
}


def matches(document: Document) -> bool:
    return any(_tag(line).startswith(("!series_", "!sample_")) for line in document.head[:4])


def read(document: Document) -> Table:
    descriptions = _descriptions(document)
    header = document.take()
    width = header.filled_width
    if width < 2:
        raise error_at(header.number, None, "the series matrix has no header with the samples' names.")
    samples = header_samples(header, range(1, width))
    if document.head and _is_end(document.head[0]):
        raise InputError(
            f"this GEO series matrix describes {count(len(samples), 'sample')}, but its table is empty, as is usual "
            "for RNA-seq. Download the counts from the series' supplementary files and use those."
        )
    body = read_body(_table_lines(document), document.separator, Layout(width, range(1, width)))
    columns = _columns(descriptions, width)
    return Table(body.values.T, gene_ids(body.texts[0]), samples, columns, remarks=("Read as a GEO series matrix.",))


def _tag(line: Line) -> str:
    return line.text[:40].lstrip('"').lower()


def _is_end(line: Line) -> bool:
    return _tag(line).startswith("!series_matrix_table_end")


def _descriptions(document: Document) -> list[Row]:
    """Take the lines down to the table, and return those that may annotate the samples."""
    rows: list[Row] = []
    while document.head:
        row = document.take()
        tag = row.cell(0).lower()
        if tag == "!series_matrix_table_begin":
            return rows
        if (tag in _FIELDS or tag.startswith(_CHARACTERISTIC)) and len(rows) < limits.MAX_TEXT_COLUMNS:
            rows.append(row)
    raise InputError("the line !series_matrix_table_begin is missing, so this GEO file has no table of values.")


def _table_lines(document: Document) -> Iterator[Line]:
    for line in document:
        if _is_end(line):
            return
        yield line
    raise InputError("the line !series_matrix_table_end is missing, so the file was cut short. Download it again.")


def _columns(rows: list[Row], width: int) -> Columns:
    # A line can mix characteristics when some samples lack one, so each cell goes by its own name.
    characteristics: dict[str, list[str]] = {}
    fields: Columns = {}
    for row in rows:
        check_width(row, width)
        tag, cells = row.cells[0].lower(), row.cells[1:width]
        if tag in _FIELDS:
            fields[_FIELDS[tag]] = tuple(cells)
            continue
        for index, cell in enumerate(cells):
            name, colon, value = cell.partition(":")
            name, value = (name.strip(), value.strip()) if colon else (f"characteristic on line {row.number}", cell)
            if value and (name in characteristics or len(characteristics) < limits.MAX_TEXT_COLUMNS):
                column = characteristics.setdefault(name, [""] * len(cells))
                column[index] = f"{column[index]}; {value}" if column[index] not in ("", value) else value
    columns: Columns = {name: tuple(cells) for name, cells in characteristics.items()}
    for name, texts in fields.items():
        if len(set(texts)) > 1:
            add_column(columns, name, texts)
    return columns

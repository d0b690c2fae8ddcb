"""GEO's series matrix, and its DataSet (GDS) in SOFT form."""

from collections import defaultdict

from predictor.errors import InputError
from predictor.messages import count, error_at
from predictor.read import limits
from predictor.read.annotations import Columns, add_column
from predictor.read.body import check_width
from predictor.read.cells import Row
from predictor.read.document import Document
from predictor.read.formats.genes_in_rows import read_fixed
from predictor.read.hints import Hints, Log
from predictor.read.table import Table

_STARTS = ("!series_", "!sample_", "^database", "^dataset", "^series", "^platform", "^sample")
_CHARACTERISTIC = "!sample_characteristics"
# The other fields hold protocols and addresses.
_FIELDS = {
    "!sample_title": "title",
    "!sample_source_name_ch1": "source name",
    "!sample_platform_id": "platform",
    "!sample_submission_date": "submission date",
}


def matches(document: Document) -> bool:
    return any(line.text[:40].lstrip('"').lower().startswith(_STARTS) for line in document.head[:4])


def read(document: Document, hints: Hints, log: Log) -> Table:
    is_dataset = document.head[0].text.lstrip('"').startswith("^")
    if is_dataset:
        document.separator = "\t"  # the first lines are prose
    tag = "!dataset_table" if is_dataset else "!series_matrix_table"
    descriptions = _descriptions(document, tag)
    document.end_at(f"{tag}_end")
    header = document.take()
    width = header.filled_width
    columns = _subsets(descriptions, header) if is_dataset else _columns(descriptions, width)
    samples = set(range(1 + is_dataset, width))
    if is_dataset and columns:  # its full form has notes on the genes after the samples
        samples = {at for at in samples if header.cells[at][:3] == "GSM" or any(row[at] for row in columns.values())}
    if not samples:
        raise error_at(header.number, None, "the table has no header with the samples' names.")
    if not document.head and document.has_ended:
        raise InputError(
            f"this GEO series matrix describes {count(len(samples), 'sample')}, but its table is empty, as is usual "
            "for RNA-seq. Download the counts from the series' supplementary files and use those."
        )
    layout = "GEO DataSet" if is_dataset else "GEO series matrix"
    table = read_fixed(document, header, samples, columns, layout, hints, log)
    if not document.has_ended:
        raise InputError(f"the line {tag}_end is missing, so the file was cut short. Download it again.")
    return table


def _descriptions(document: Document, table_tag: str) -> list[Row]:
    """Take the lines down to the table, and return those that may annotate the samples."""
    rows: list[Row] = []
    while document.head:
        row = document.take()
        tag = row.cell(0).lower()
        if tag == f"{table_tag}_begin":
            return rows
        if tag.startswith(("^series", "^platform", "^sample")):
            raise InputError("it is a GEO family or platform file. Download the series matrix file, and use that.")
        if (tag in _FIELDS or tag.startswith((_CHARACTERISTIC, "!subset_"))) and len(rows) < limits.MAX_TEXT_COLUMNS:
            rows.append(row)
    raise InputError(f"the line {table_tag}_begin is missing, so this GEO file has no table of values.")


def _subsets(rows: list[Row], header: Row) -> Columns:
    """A column for each type of subset, such as "disease state"."""
    fields = defaultdict(list)
    for row in rows:
        name, _, value = row.cell(0).partition("=")
        fields[name.strip().lower().removeprefix("!subset_")].append(value.strip())
    labels: dict[str, dict[str, str]] = defaultdict(dict)
    for kind, label, samples in zip(fields["type"], fields["description"], fields["sample_id"], strict=False):
        labels[kind] |= {sample.strip(): label for sample in samples.split(",")}
    return {kind: tuple(known.get(name, "") for name in header.cells) for kind, known in labels.items()}


def _columns(rows: list[Row], width: int) -> Columns:
    # A line can mix characteristics when some samples lack one, so each cell goes by its own name.
    characteristics: dict[str, list[str]] = {}
    fields: Columns = {}
    for row in rows:
        check_width(row, width)
        tag = row.cells[0].lower()
        cells = ["", *row.cells[1:width]]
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
        if len(set(texts[1:])) > 1:
            add_column(columns, name, texts)
    return columns

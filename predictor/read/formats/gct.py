"""GenePattern's GCT, versions 1.2 and 1.3."""

import re

from predictor.messages import count, error_at
from predictor.read import limits
from predictor.read.annotations import Columns, add_column
from predictor.read.body import check_width
from predictor.read.cells import Row
from predictor.read.document import Document
from predictor.read.formats.genes_in_rows import read_fixed
from predictor.read.hints import Hints, Log
from predictor.read.table import Table

_VERSION = re.compile(r'"?#1[.,][23]"?[\s,;"]*')
_NOT_GIVEN = "-666"  # cmap's mark for a missing annotation


def matches(document: Document) -> bool:
    return any(_VERSION.fullmatch(line.text) for line in document.head[:4])


def read(document: Document, hints: Hints, log: Log) -> Table:
    while not _VERSION.fullmatch(document.head[0].text):
        document.take()
    document.take()
    sizes = document.take()
    n_genes, n_samples, n_texts, n_annotations = _sizes(sizes)
    header = document.take()
    width = 1 + n_texts + n_samples
    if header.filled_width != width:
        named = count(max(header.filled_width - 1 - n_texts, 0), "sample")
        raise error_at(header.number, None, f"the header names {named}, but line {sizes.number} says {n_samples:,}.")
    columns: Columns = {}
    for _ in range(n_annotations):
        row = document.take()
        check_width(row, width)
        add_column(columns, row.cells[0], ("" if cell == _NOT_GIVEN else cell for cell in row.cells))
    table = read_fixed(document, header, range(1 + n_texts, width), columns, "GCT", hints, log)
    if len(table.genes) != n_genes and not hints.ignore:
        cause = f"it promises {count(n_genes, 'gene')}, but there are {len(table.genes):,}. Is the file cut short?"
        raise error_at(sizes.number, 0, cause)
    return table


def _sizes(row: Row) -> list[int]:
    """Genes, samples, text columns and annotation rows."""
    cells = " ".join(row.cells).split()
    if len(cells) not in (2, 4) or not all(re.fullmatch("[0-9]{1,12}", cell) for cell in cells) or not int(cells[1]):
        raise error_at(row.number, None, "a GCT file must give the numbers of genes and samples here.")
    sizes = [*map(int, cells), 1, 0][:4]
    limits.check_shape(sizes[1], sizes[0])
    if max(sizes[2:]) > limits.MAX_TEXT_COLUMNS:
        raise error_at(row.number, None, f"there are more than {limits.MAX_TEXT_COLUMNS:,} metadata fields.")
    return sizes

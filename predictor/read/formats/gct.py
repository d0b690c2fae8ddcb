"""GenePattern's GCT, versions 1.2 and 1.3."""

import re

from predictor.messages import count, error_at
from predictor.read import limits
from predictor.read.body import Layout, check_width, gene_ids, header_samples, read_body
from predictor.read.cells import Row
from predictor.read.document import Document
from predictor.read.table import Columns, Table, add_column

_VERSION = re.compile(r'"?#1[.,][23]"?[\s,;"]*')
_NOT_GIVEN = "-666"  # cmap's mark for a missing annotation


def matches(document: Document) -> bool:
    return any(_VERSION.fullmatch(line.text) for line in document.head[:4])


def read(document: Document) -> Table:
    while not _VERSION.fullmatch(document.head[0].text):
        document.take()
    document.take()
    sizes = document.take()
    n_genes, n_samples, n_texts, n_annotations = _sizes(sizes)
    header, width = document.take(), 1 + n_texts + n_samples
    if header.filled_width != width:
        named = count(max(header.filled_width - 1 - n_texts, 0), "sample")
        raise error_at(header.number, None, f"the header names {named}, but line {sizes.number} says {n_samples:,}.")
    numbers = range(1 + n_texts, width)
    samples = header_samples(header, numbers)
    columns: Columns = {}
    for _ in range(n_annotations):
        row = document.take()
        check_width(row, width)
        add_column(columns, row.cells[0], ("" if row.cells[at] == _NOT_GIVEN else row.cells[at] for at in numbers))
    body = read_body(document, document.separator, Layout(width, numbers))
    if len(body.values) != n_genes:
        cause = f"it promises {count(n_genes, 'gene')}, but there are {len(body.values):,}. Is the file cut short?"
        raise error_at(sizes.number, 0, cause)
    return Table(body.values.T, gene_ids(body.texts[0]), samples, columns, remarks=("Read as a GCT file.",))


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

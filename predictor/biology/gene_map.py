"""A probe-to-gene map: two columns, or a platform's annotation table with a column of symbols."""

import re
from collections.abc import Iterable
from itertools import chain, islice

from predictor.biology.files import Kept, read_lines
from predictor.errors import InputError
from predictor.read.cells import Line, find_separator, is_gap, to_row
from predictor.read.names import bare, is_named
from predictor.read.text import Source

_SYMBOL_HEADING = re.compile("(gene|hgnc|mgi)?symbols?")
_ASSIGNMENT_HEADING = "geneassignment"  # Affymetrix's "accession // symbol // title /// accession // symbol ..."
_BETWEEN_GENES = re.compile(r"///|[,;|]")
_SEVERAL = ""


def read_gene_map(path: Source, name: str | None = None) -> dict[str, str]:
    return read_lines(path, "gene_map", parse_gene_map, name)


def parse_gene_map(texts: Iterable[str]) -> dict[str, str]:
    """Probe -> gene. A probe with no gene, or with several, is left out. Maps may follow each other in one file."""
    # The marks are those of GEO's and Affymetrix's comment lines.
    lines = (Line(at, text.rstrip("\n")) for at, text in enumerate(texts, 1) if text.strip() and text[0] not in "#!^")
    top = list(islice(lines, 5))
    separator = find_separator(top)
    genes: dict[str, str] = {}
    kept = Kept()
    column = 1
    is_assignment = False
    for line in chain(top, lines):
        row = to_row(line, separator)
        if line is top[0] or is_named(row.cell(0), "gene"):
            column = _gene_column(row.cells)
            is_assignment = bare(row.cell(column)) == _ASSIGNMENT_HEADING
        for gene in _genes(row.cell(column), is_assignment):
            if row.cells[0] not in genes:
                kept.add(row.cells[0] + gene)
            genes[row.cells[0]] = gene if genes.get(row.cells[0], gene) == gene else _SEVERAL
    gene_map = {probe: gene for probe, gene in genes.items() if gene != _SEVERAL}
    if not gene_map:
        raise InputError("no line has a probe in its first column and one gene in its second.")
    return gene_map


def _gene_column(headings: list[str]) -> int:
    keys = ["", *map(bare, headings[1:])]
    symbols = (column for column, key in enumerate(keys) if _SYMBOL_HEADING.fullmatch(key))
    return next(symbols, keys.index(_ASSIGNMENT_HEADING) if _ASSIGNMENT_HEADING in keys else 1)


def _genes(cell: str, is_assignment: bool) -> list[str]:
    if is_assignment:
        names = [fields[1] for part in cell.split("///") if len(fields := part.split("//")) > 1]
    else:
        names = _BETWEEN_GENES.split(cell)
    return [name for name in map(str.strip, names) if name != "-" and not is_gap(name)]

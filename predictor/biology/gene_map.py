"""A probe-to-gene map: two columns, or a platform's annotation table with a column of symbols."""

import csv
import re
from pathlib import Path
from typing import Any

from predictor.errors import InputError
from predictor.messages import reading
from predictor.read.text import Source, read_text

_NO_GENE = frozenset({"", "-", "---", "na", "nan", "null"})
_SYMBOL_HEADER = re.compile(r"(gene|hgnc|mgi)?[ ._]?symbols?", re.IGNORECASE)
_BETWEEN_GENES = re.compile(r"\s*(?:///|[,;|])\s*")


def parse_gene_map(text: str) -> dict[str, str]:
    """Probe -> gene. A probe with no gene, or with several, is left out."""
    # The marks are those of GEO's and Affymetrix's comment lines.
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith(("#", "!", "^"))]
    first = lines[0] if lines else ""
    separator = next((mark for mark in "\t,;" if mark in first), " ")
    # Between tabs a quote is just a character: gene titles hold stray ones, which would swallow the next lines.
    quoting: Any = csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL
    try:
        rows = [[cell.strip(' "') for cell in row] for row in csv.reader(lines, delimiter=separator, quoting=quoting)]
    except csv.Error as error:
        raise InputError(f"it cannot be read as a table ({error}).") from None
    header = rows[0] if rows else []
    column = next((at for at, name in enumerate(header) if at and _SYMBOL_HEADER.fullmatch(name)), 1)
    genes: dict[str, set[str]] = {}
    for row in rows:
        if len(row) > column:
            named = (gene for gene in _BETWEEN_GENES.split(row[column]) if gene.lower() not in _NO_GENE)
            genes.setdefault(row[0], set()).update(named)
    gene_map = {probe: named.pop() for probe, named in genes.items() if len(named) == 1}
    if not gene_map:
        raise InputError("no line has a probe in its first column and one gene in its second.")
    return gene_map


def read_gene_map(path: Source, name: str | None = None) -> dict[str, str]:
    with reading(name or Path(path).name, "gene_map"):
        return parse_gene_map(read_text(path, 500 * 10**6))

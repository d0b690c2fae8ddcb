"""The shipped Gene Ontology table for human genes, which scripts/build_go_table.py builds."""

import gzip
import json
import lzma
from collections.abc import Collection
from functools import cache
from pathlib import Path

import numpy as np

from predictor.biology.gene_sets import GeneSets

_FOLDER = Path(__file__).parent / "go"

# A few ids of any kind match by chance (mouse C3, clone numbers). A full Ensembl build matches for over a fifth.
LEAST_HUMAN_SHARE = 0.1


@cache
def description() -> str:
    about = json.loads((_FOLDER / "about.json").read_text())
    return (
        f"the Gene Ontology of {about['date']} for human genes, from Bioconductor's org.Hs.eg.db and GO.db "
        f"{about['version']} (Marc Carlson; Artistic-2.0)"
    )


@cache
def _gene_rows() -> list[list[str]]:
    return [line.split("\t") for line in gzip.decompress((_FOLDER / "genes.tsv.gz").read_bytes()).decode().splitlines()]


@cache
def symbols() -> dict[str, str]:
    """Symbol, Entrez id or Ensembl id -> symbol."""
    return {name: row[0] for row in _gene_rows() for name in row}


def are_human(ids: Collection[str]) -> bool:
    """Whether these distinct ids are human symbols, Entrez ids or Ensembl ids."""
    known = symbols()
    return sum(name in known for name in ids) >= LEAST_HUMAN_SHARE * len(ids) and not _are_row_numbers(ids)


def _are_row_numbers(ids: Collection[str]) -> bool:
    """Most of 1, 2, 3, ... are Entrez ids too, but real ones have many gaps."""
    if not all(name.isdecimal() and len(name) < 10 for name in ids):
        return False
    numbers = [int(name) for name in ids]
    return not numbers or len(numbers) >= 0.8 * (max(numbers) - min(numbers))


@cache
def gene_ontology() -> GeneSets:
    cells = lzma.decompress((_FOLDER / "terms.tsv.xz").read_bytes()).decode().replace("\n", "\t").split("\t")[:-1]
    terms, names, members = cells[0::3], cells[1::3], cells[2::3]
    sizes = np.array([text.count(" ") + 1 for text in members])
    # The file holds the steps from one gene's row to the next, starting again at each term.
    totals = np.fromstring(" ".join(members), np.int64, sep=" ").cumsum()
    before_term = np.append(0, totals[sizes.cumsum()[:-1] - 1])
    pair_terms = np.repeat(np.arange(len(terms)), sizes)
    genes = [row[0] for row in _gene_rows()]
    return GeneSets(terms, names, genes, pair_terms, totals - before_term[pair_terms], {}, genome_wide=True)

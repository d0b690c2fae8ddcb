"""The shipped Gene Ontology table for human genes, which scripts/build_go_table.py builds."""

import json
import lzma
from functools import cache
from pathlib import Path

import numpy as np

from predictor.biology.gene_sets import GeneSets
from predictor.biology.ids import human_genes

_FOLDER = Path(__file__).parent / "go"


@cache
def description() -> str:
    about = json.loads((_FOLDER / "about.json").read_text())
    return (
        f"the Gene Ontology of {about['date']} for human genes, from Bioconductor's org.Hs.eg.db and GO.db "
        f"{about['version']} (Marc Carlson; Artistic-2.0)"
    )


@cache
def gene_ontology() -> GeneSets:
    cells = lzma.decompress((_FOLDER / "terms.tsv.xz").read_bytes()).decode().replace("\n", "\t").split("\t")[:-1]
    terms, names, members = cells[0::3], cells[1::3], cells[2::3]
    sizes = np.array([text.count(" ") + 1 for text in members])
    # The file holds the steps from one gene's row to the next, starting again at each term.
    totals = np.fromstring(" ".join(members), np.int64, sep=" ").cumsum()
    before_term = np.append(0, totals[sizes.cumsum()[:-1] - 1])
    pair_terms = np.repeat(np.arange(len(terms)), sizes)
    genes = [row[0] for row in human_genes()]
    return GeneSets(terms, names, genes, pair_terms, totals - before_term[pair_terms], {}, genome_wide=True)

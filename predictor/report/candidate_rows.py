"""The page's table of candidates. Each row carries what its detail view needs, in few bytes."""

from typing import NamedTuple

import numpy as np

from predictor.report.findings import Findings
from predictor.report.phrases import traits

MOST_GENES = 100


class Row(NamedTuple):
    position: int  # in Result.candidates
    id: str
    description: str
    traits: list[str]
    n_genes: int
    error: float
    leads: bool  # no other size of the same procedure does better
    top_genes: str
    genes: str  # indices into the table's gene names
    confusion: str


class CandidateTable(NamedTuple):
    columns: list[str]
    rows: list[Row]
    gene_names: list[str]
    n_procedures: int


def candidate_table(findings: Findings, most_rows: int) -> CandidateTable:
    """The winner first, and then the others by search error."""
    result = findings.result
    marked = (result.best.candidate, result.panel.candidate, result.saved)
    sizes = np.array([len(genes) for genes in result.candidate_genes])
    by_error = np.lexsort((sizes, result.search_errors.round(12))).tolist()
    order = list(dict.fromkeys([*marked, *by_error]))[:most_rows]
    leaders = {result.candidates[index]._replace(n_genes=0): index for index in reversed(by_error)}
    shown = {*leaders.values(), *marked}
    choices = [traits(candidate, result.options.positive) for candidate in result.candidates]
    varying = [name for name in choices[0] if len({choice[name] for choice in choices}) > 1]
    columns = list(dict.fromkeys(["Classifier", "Ranker", *varying]))
    places: dict[int, int] = {}
    rows = []
    for index in order:
        genes = result.candidate_genes[index][:MOST_GENES].tolist()
        rows.append(
            Row(
                index,
                result.candidates[index].id,
                findings.describe(index),
                [choices[index][name] for name in columns],
                len(result.candidate_genes[index]),
                float(result.search_errors[index]),
                index in shown,
                ", ".join(map(findings.short_name, genes[:3])),
                " ".join(str(places.setdefault(gene, len(places))) for gene in genes),
                " ".join(f"{cell:g}" for cell in result.search_confusions[index].round(1).ravel().tolist()),
            )
        )
    return CandidateTable(columns, rows, [findings.named(gene) for gene in places], len(leaders))

"""Finding a predictor's genes in a new file, by id."""

import re
from collections.abc import Sequence

from predictor.errors import InputError
from predictor.messages import listing
from predictor.study.genes import rows_by_gene

_VERSIONED = re.compile(r"(ENS[A-Z]*[0-9]+)\.[0-9]+")


def find_genes(wanted: Sequence[str], offered: Sequence[str]) -> list[list[int]]:
    """For each wanted gene, its columns among the offered ones. Ensembl's version suffix need not agree."""
    exact, names = rows_by_gene(offered), set(wanted)
    if all(gene in exact for gene in wanted):
        return [exact[gene] for gene in wanted]
    unversioned = rows_by_gene(["" if gene in names else _without_version(gene) for gene in offered])
    return [exact.get(gene) or unversioned.get(_without_version(gene), []) for gene in wanted]


def _without_version(gene: str) -> str:
    match = _VERSIONED.fullmatch(gene)
    return match[1] if match else gene


def id_examples(trained: Sequence[str], offered: Sequence[str]) -> str:
    return f"The predictor's ids look like {listing(trained[:3])}, and the file's like {listing(offered[:3])}."


def check_signature(signature: Sequence[str], absent: Sequence[str], examples: str, allowed: bool) -> list[str]:
    """Refuse a file that lacks signature genes, unless that is allowed. Returns the warnings."""
    if not absent:
        return []
    lack = f"The file lacks {len(absent):,} of the predictor's {len(signature):,} genes: {listing(absent, 20)}."
    if len(absent) == len(signature):
        raise InputError(f"{lack} {examples} Use the same kind of ids as in training.", "data")
    if not allowed:
        raise InputError(
            f"{lack} {examples} Add them, or go on without them (--allow-missing-genes), and every call will be "
            "flagged.",
            "allow_missing_genes",
        )
    return [f"{lack} Their training means were used, so the predictor's error and probabilities no longer hold."]

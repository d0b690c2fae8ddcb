"""A collection of gene sets, held as one list of (set, gene) pairs."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from predictor.arrays import Ints
from predictor.errors import InputError

# All of MSigDB has about 4 million.
MOST_PAIRS = 10_000_000


class GeneSets(NamedTuple):
    terms: list[str]
    names: list[str]
    genes: list[str]
    pair_terms: Ints  # indices into `terms`
    pair_genes: Ints  # indices into `genes`
    synonyms: Mapping[str, str]  # another id -> one of `genes`
    # An organism's whole annotation. A gene that it lacks is unknown, rather than known to be in no set.
    genome_wide: bool


def from_members(
    members: Mapping[str, Collection[str]],
    names: Mapping[str, str],
    synonyms: Mapping[str, str] | None = None,
    genome_wide: bool = False,
) -> GeneSets:
    """Gene sets from each term's genes."""
    index: dict[str, int] = {}
    pair_genes = np.fromiter(
        (index.setdefault(gene, len(index)) for genes in members.values() for gene in genes), np.int64
    )
    pair_terms = np.repeat(np.arange(len(members)), [len(genes) for genes in members.values()])
    term_names = [names.get(term, "") for term in members]
    return GeneSets(list(members), term_names, list(index), pair_terms, pair_genes, synonyms or {}, genome_wide)


def check_size(pairs: int) -> None:
    if pairs > MOST_PAIRS:
        raise InputError(f"its sets have over {MOST_PAIRS:,} members in all, which is the limit.")

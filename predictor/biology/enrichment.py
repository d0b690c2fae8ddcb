"""Are a signature's genes in some gene set more often than the other measured genes are?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Ints
from predictor.biology import human
from predictor.biology.annotation import Annotation
from predictor.biology.fisher import benjamini_hochberg, fisher_greater
from predictor.biology.gene_sets import GeneSets
from predictor.biology.ids import Naming, human_symbols, without_version

# A set with fewer measured genes can hardly reach significance, and would only weaken the correction.
FEWEST_MEASURED = 3
SIGNIFICANT = 0.05


class Term(NamedTuple):
    term: str
    name: str
    p: float
    adjusted_p: float
    genes: Sequence[str]  # the signature's genes in it, best first
    n_measured: int


class Enrichment(NamedTuple):
    terms: list[Term]  # every term tested, smallest p first
    n_signature: int = 0  # genes, after collapsing probes
    n_measured: int = 0  # the signature's included
    problem: str | None = None  # why there are no terms, and what to supply

    @property
    def n_significant(self) -> int:
        return sum(term.adjusted_p < SIGNIFICANT for term in self.terms)

    def expected(self, term: Term) -> float:
        return term.n_measured * self.n_signature / self.n_measured


def enrich(annotation: Annotation, naming: Naming, signature: Ints, measured: Array | None = None) -> Enrichment:
    """Test the genes at the indices `signature` against the others at `measured` (default: all)."""
    if annotation.gene_map is not None and not any(naming.genes):
        return Enrichment([], problem="The probe map names none of these probes. Supply the map of this platform.")
    if annotation.gene_sets is None and not naming.is_human:
        return Enrichment([], problem=_NOT_HUMAN)
    sets = annotation.gene_sets or human.gene_ontology()
    set_genes = sets.genes
    if annotation.gene_sets and naming.is_human:
        symbols = human_symbols()
        set_genes = [symbols.get(gene, gene) for gene in map(without_version, set_genes)]
    elif annotation.gene_sets:
        set_genes = [without_version(gene) for gene in set_genes]

    def collapse(indices: Array) -> list[str]:
        genes = (naming.genes[index] for index in indices.tolist())
        return list(dict.fromkeys(sets.synonyms.get(gene, gene) for gene in genes if gene))

    chosen = collapse(signature)
    universe = list(dict.fromkeys(chosen + collapse(np.arange(len(naming.genes)) if measured is None else measured)))
    if sets.genome_wide:
        known = set(set_genes)
        chosen, universe = ([gene for gene in genes if gene in known] for genes in (chosen, universe))
    return _test(sets, set_genes, universe, len(chosen))


def _test(sets: GeneSets, set_genes: list[str], universe: list[str], n_chosen: int) -> Enrichment:
    """`universe` starts with the `n_chosen` genes of the signature."""
    place = {gene: index for index, gene in enumerate(universe)}
    places = np.array([place.get(gene, -1) for gene in set_genes], np.int64)[sets.pair_genes]
    # Sorted, and without repeats: a set may name one gene twice, or by two ids.
    pairs = np.sort((sets.pair_terms * len(universe) + places)[places >= 0])
    pair_terms, places = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], max(len(universe), 1))
    sizes = np.bincount(pair_terms, minlength=len(sets.terms))
    hits = np.bincount(pair_terms[places < n_chosen], minlength=len(sets.terms))
    tested = np.flatnonzero(sizes >= FEWEST_MEASURED)
    if not len(tested):
        return Enrichment([], problem=_NO_OVERLAP.format(example=set_genes[0] if set_genes else ""))
    if not n_chosen:
        return Enrichment([], problem="None of the signature's genes has an annotation. Supply other gene sets.")
    if n_chosen == len(universe):
        return Enrichment([], problem="The signature holds every annotated gene, so none is left to compare it with.")

    p = fisher_greater(hits[tested], sizes[tested], n_chosen, len(universe))
    hit_genes = [universe[index] for index in places[places < n_chosen].tolist()]
    ends = hits.cumsum()
    columns = (tested, p, benjamini_hochberg(p), (ends - hits)[tested], ends[tested], sizes[tested])
    order = np.argsort(p, kind="stable")
    terms = [
        Term(sets.terms[term], sets.names[term], raw, adjusted, hit_genes[start:end], size)
        for term, raw, adjusted, start, end, size in zip(*(column[order].tolist() for column in columns), strict=True)
    ]
    return Enrichment(terms, n_chosen, len(universe))


_NOT_HUMAN = (
    "These ids are not human gene symbols, Entrez ids or Ensembl ids. For array probes, supply a probe-to-gene map "
    "(two columns: probe, gene). For another organism, supply gene sets as a GMT, or as a GAF with its OBO."
)
_NO_OVERLAP = (
    f"No gene set has {FEWEST_MEASURED} or more of the measured genes. The sets use ids such as {{example!r}}. Supply "
    "gene sets with the matrix's kind of id, or a probe-to-gene map that leads to theirs."
)

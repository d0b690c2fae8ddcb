"""The candidates of a search, and their scores on one split."""

from collections.abc import Iterable
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.candidate import Candidate
from predictor.fitting.classifiers import AssayClassifier, OwnGenesClassifier, Parameters
from predictor.fitting.features import Features
from predictor.fitting.selection import direction_ratios, top_genes
from predictor.fitting.sweeps import Procedure, evaluate_ranked, in_batches, largest_class
from predictor.fitting.training import Training
from predictor.methods import CLASSIFIERS, OWN, PICKS_OWN_GENES, RANKERS
from predictor.options import Options

_TRIED = {"no": (False,), "yes": (True,), "both": (False, True)}


def list_candidates(options: Options, n_usable: int, n_given: int) -> tuple[Candidate, ...]:
    """In table order, with the gene count changing fastest."""
    assert options.rankers and options.classifiers and options.sizes and options.directions
    sizes = sorted({min(size, n_usable) for size in options.sizes})
    ranked = [name for name in options.classifiers if name not in PICKS_OWN_GENES]
    variants = product(options.rankers, options.directions, _TRIED[str(options.discretise)], _TRIED[str(options.add)])
    candidates = [
        Candidate(ranker, direction, size, discretise, add, classifier)
        for ranker, direction, discretise, add in variants
        if not (add and direction == "all")
        for classifier in ranked
        for size in ([n_given] if ranker == "given" else sizes)
    ]
    own = [name for name in options.classifiers if name in PICKS_OWN_GENES]
    return (*candidates, *(candidate for name in own for candidate in own_candidates(name, sizes)))


def own_candidates(classifier: str, sizes: Iterable[int]) -> tuple[Candidate, ...]:
    """Those of a classifier that picks its genes. One that needs no other gene compares its own, so takes two."""
    fewest = 2 if CLASSIFIERS[classifier].needs_only_own_genes else 1
    possible = sorted({max(size, fewest) for size in sizes})
    return tuple(Candidate(OWN, "all", size, False, False, classifier) for size in possible)


class GeneChooser(NamedTuple):
    """What it takes, besides a training part, to pick a candidate's genes."""

    positive: int
    given: Ints

    def genes(self, training: Training, ranker: str, direction: str, count: int) -> Ints:
        ratios = direction_ratios(training, direction, self.positive)
        if ranker == "given":
            listed = np.full(len(ratios), -np.inf)
            listed[self.given] = ratios[self.given]
            ratios = listed
        return top_genes(training.learn(RANKERS[ranker].load()), ratios, count)


class _GeneList(NamedTuple):
    """Procedures that draw on one ranked list of genes."""

    ranker: str
    direction: str
    sizes: Ints
    procedures: list[Procedure]


class Grid:
    def __init__(self, candidates: tuple[Candidate, ...], chooser: GeneChooser) -> None:
        self.candidates = candidates
        self.chooser = chooser
        lists: dict[tuple[object, ...], _GeneList] = {}
        row = 0
        for _, same in groupby(candidates, lambda candidate: candidate._replace(n_genes=0)):
            first, *_ = family = list(same)
            new = _GeneList(first.ranker, first.direction, np.array([member.n_genes for member in family]), [])
            gene_list = lists.setdefault((first.ranker, first.direction, *new.sizes), new)
            gene_list.procedures.append(Procedure(first, slice(row, row + len(family))))
            row += len(family)
        self.gene_lists = list(lists.values())
        self._batches = [in_batches(gene_list.procedures) for gene_list in self.gene_lists]

    def evaluate(self, training: Training, queries: Ints, genes_out: list[Ints] | None = None) -> Floats:
        """Fit every candidate: candidates x queries x classes scores. `genes_out` collects each candidate's genes."""
        scores = np.empty((len(self.candidates), len(queries), len(training.members.sizes)))
        chosen: dict[int, Ints] = {}
        for gene_list, batches in zip(self.gene_lists, self._batches, strict=True):
            if gene_list.ranker == OWN:
                genes = _evaluate_own(training, queries, gene_list, scores)
            else:
                ranked = self.chooser.genes(training, gene_list.ranker, gene_list.direction, int(gene_list.sizes[-1]))
                evaluate_ranked(Features.of_genes(training, ranked, queries), batches, gene_list.sizes, scores)
                genes = [ranked[:size] for size in gene_list.sizes.tolist()] * len(gene_list.procedures)
            if genes_out is not None:
                rows = (row for _, rows in gene_list.procedures for row in range(rows.start, rows.stop))
                chosen.update(zip(rows, genes, strict=True))
        if genes_out is not None:
            genes_out += (chosen[row] for row in range(len(scores)))
        return scores


def _evaluate_own(training: Training, queries: Ints, gene_list: _GeneList, scores: Floats) -> list[Ints]:
    chosen = []
    for candidate, rows in gene_list.procedures:
        classifier = CLASSIFIERS[candidate.classifier].load()
        path = classifier.path(training, gene_list.sizes)
        for step, (genes, parameters) in enumerate(path):
            out = scores[rows.start + step]
            if step and parameters is path[step - 1][1]:  # the path ended before this cap
                out[:] = scores[rows.start + step - 1]
            elif len(genes):
                query = _own_query(classifier, parameters, training, queries, genes)
                out[:] = classifier.score(parameters, query, out.shape[1])
            else:
                out[:] = largest_class(training)
            chosen.append(genes)
    return chosen


def _own_query(
    classifier: OwnGenesClassifier, parameters: Parameters, training: Training, queries: Ints, genes: Ints
) -> Floats:
    if not isinstance(classifier, AssayClassifier):
        return training.expression.values[queries[:, None], genes]
    readings = training.readings
    assert readings is not None
    return classifier.levels(parameters, readings.take(queries, genes), readings.data_type)

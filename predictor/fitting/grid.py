"""The candidates of a search, and their scores on one split."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.candidate import Candidate
from predictor.fitting.classifiers import AssayClassifier, OwnGenesClassifier, Parameters
from predictor.fitting.features import Features, discretised, learn_cuts
from predictor.fitting.selection import direction_ratios, top_genes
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


class _Procedure(NamedTuple):
    """Candidates that differ only in their gene count."""

    first: Candidate
    rows: slice


Sweep = Callable[[Features, Ints, Floats], object]  # it writes procedures x sizes x queries x classes scores


class _Batch(NamedTuple):
    """Neighbouring procedures that differ only in their classifier, and are fitted in one call."""

    first: Candidate
    rows: slice
    sweep: Sweep


def _batches(procedures: list[_Procedure]) -> list[_Batch]:
    def kinship(procedure: _Procedure) -> Candidate:
        first = procedure.first
        return first._replace(classifier="") if CLASSIFIERS[first.classifier].is_quick else first

    batches = []
    for _, same in groupby(procedures, kinship):
        kin = list(same)
        names = [procedure.first.classifier for procedure in kin]
        if len(kin) > 1:
            from predictor.fitting.classifiers import together

            sweep = partial(together.sweep, np.array([together.NAMES.index(name) for name in names]))
        else:
            sweep = partial(_sweep_one, *names)
        batches.append(_Batch(kin[0].first, slice(kin[0].rows.start, kin[-1].rows.stop), sweep))
    return batches


def _sweep_one(classifier: str, features: Features, sizes: Ints, out: Floats) -> None:
    CLASSIFIERS[classifier].load().sweep(features, sizes, out[0])


class _GeneList(NamedTuple):
    """Procedures that draw on one ranked list of genes."""

    ranker: str
    direction: str
    sizes: Ints
    procedures: list[_Procedure]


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
            gene_list.procedures.append(_Procedure(first, slice(row, row + len(family))))
            row += len(family)
        self.gene_lists = list(lists.values())
        self._batches = [_batches(gene_list.procedures) for gene_list in self.gene_lists]

    def evaluate(self, training: Training, queries: Ints, genes_out: list[Ints] | None = None) -> Floats:
        """Fit every candidate: candidates x queries x classes scores. `genes_out` collects each candidate's genes."""
        scores = np.empty((len(self.candidates), len(queries), len(training.members.sizes)))
        chosen: dict[int, Ints] = {}
        for gene_list, batches in zip(self.gene_lists, self._batches, strict=True):
            if gene_list.ranker == OWN:
                genes = _evaluate_own(training, queries, gene_list, scores)
            else:
                ranked = self.chooser.genes(training, gene_list.ranker, gene_list.direction, int(gene_list.sizes[-1]))
                _evaluate_ranked(Features.of_genes(training, ranked, queries), batches, gene_list.sizes, scores)
                genes = (
                    [] if genes_out is None else [ranked[:size] for size in gene_list.sizes] * len(gene_list.procedures)
                )
            if genes_out is not None:
                rows = (row for _, rows in gene_list.procedures for row in range(rows.start, rows.stop))
                chosen.update(zip(rows, genes, strict=True))
        if genes_out is not None:
            genes_out += (chosen[row] for row in range(len(scores)))
        return scores


def _evaluate_ranked(features: Features, batches: list[_Batch], sizes: Ints, scores: Floats) -> None:
    training = features.training
    variants = {False: features}
    for candidate, rows, sweep in batches:
        if candidate.discretise not in variants:
            assert features.genes is not None
            variants[True] = Features(training, discretised(features.values, learn_cuts(training, features.genes)))
        training.tick()
        out = scores[rows].reshape((rows.stop - rows.start) // len(sizes), len(sizes), *scores.shape[1:])
        if candidate.add:
            for step, size in enumerate(sizes.tolist()):
                out[:, step : step + 1] = _swept(sweep, variants[candidate.discretise].added(size), _ONE, out.shape)
        else:
            out[:] = _swept(sweep, variants[candidate.discretise], sizes, out.shape)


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


def largest_class(training: Training) -> Floats:
    """The scores of a candidate with no usable gene."""
    sizes = training.members.sizes
    return sizes / sizes.sum()


def _swept(sweep: Sweep, features: Features, sizes: Ints, shape: tuple[int, ...]) -> Floats:
    """A size beyond the features takes them all, and one that has only constant features calls the largest class."""

    def scores(sizes: Ints) -> Floats:
        out = np.empty((shape[0], len(sizes), *shape[2:]))
        sweep(features, sizes, out)
        return out

    n_features = features.values.shape[1]
    n_constant = features.leading_constants()
    if sizes[-1] <= n_features and not n_constant:
        return scores(sizes)
    sizes = np.minimum(sizes, n_features)
    first = np.count_nonzero(sizes <= n_constant)
    end = int(sizes.argmax()) + 1
    out = np.empty((shape[0], len(sizes), *shape[2:]))
    out[:, :first] = largest_class(features.training)
    if first < end:
        out[:, first:end] = distinct = scores(sizes[first:end])
        out[:, end:] = distinct[:, -1:]
    return out


_ONE = np.array([1])

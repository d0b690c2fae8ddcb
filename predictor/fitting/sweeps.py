"""Fitting the procedures of one ranked gene list, each at all its sizes."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.candidate import Candidate
from predictor.fitting.features import Features, discretised, learn_cuts
from predictor.fitting.training import Training
from predictor.methods import CLASSIFIERS

Sweep = Callable[[Features, Ints, Floats], object]  # it writes procedures x sizes x queries x classes scores
_ONE = np.array([1])


class Procedure(NamedTuple):
    """Candidates that differ only in their gene count."""

    first: Candidate
    rows: slice


class Batch(NamedTuple):
    """Neighbouring procedures that differ only in their classifier, and are fitted in one call."""

    first: Candidate
    rows: slice
    sweep: Sweep


def in_batches(procedures: list[Procedure]) -> list[Batch]:
    def kinship(procedure: Procedure) -> Candidate:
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
            sweep = partial(_sweep_one, names[0])
        batches.append(Batch(kin[0].first, slice(kin[0].rows.start, kin[-1].rows.stop), sweep))
    return batches


def _sweep_one(classifier: str, features: Features, sizes: Ints, out: Floats) -> None:
    CLASSIFIERS[classifier].load().sweep(features, sizes, out[0])


def evaluate_ranked(features: Features, batches: list[Batch], sizes: Ints, scores: Floats) -> None:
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

"""Several quick classifiers in one kernel. On a hundred genes, calling each from Python takes as long as fitting it.

Each branch gives a classifier's kernel what its own `sweep` gives it.
"""

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import matrix, vector
from predictor.fitting.classifiers import knn, pam, som, svm
from predictor.fitting.classifiers.centroids import nearest_centroid
from predictor.fitting.features import Features, standardise
from predictor.fitting.jit import kernel
from predictor.fitting.training import Members, moments

NAMES = ("svm-linear", "svm-rbf", "som", "knn", "dlda", "pam")
_LINEAR, _RADIAL, _SOM, _KNN, _DLDA, _PAM = range(len(NAMES))


def sweep(kinds: Ints, features: Features, sizes: Ints, out: Floats) -> None:
    """`kinds` are places in `NAMES`, and `out` is kinds x sizes x queries x classes."""
    members = features.members
    s0, thresholds = pam.shrinkage(features, sizes) if _PAM in kinds.tolist() else (0.0, np.empty(0))
    neighbourhoods = som.neighbourhoods(len(members.sizes))
    _sweep(kinds, features.values, members, features.training.calls_only, neighbourhoods, s0, thresholds, sizes, out)


@kernel
def _sweep(
    kinds: Ints,
    values: Floats,
    members: Members,
    calls_only: bool,
    neighbourhoods: Floats,
    s0: float,
    thresholds: Floats,
    sizes: Ints,
    out: Floats,
) -> None:
    n_members = len(members.y)
    train, query = values[:n_members], values[n_members:]
    any_standardise = any_centroids = False
    for kind in kinds:
        any_standardise |= kind <= _SOM
        any_centroids |= kind >= _DLDA
    nothing = matrix(len(values), 0)
    data = standardise(values if any_standardise else nothing, members)
    summary = moments(values if any_centroids else nothing, members, np.arange(n_members))
    for place, kind in enumerate(kinds):
        if kind <= _RADIAL:
            svm.fit_and_score(data, members, kind == _RADIAL, calls_only, sizes, out[place])
        elif kind == _SOM:
            som.fit_and_score(data, members, neighbourhoods, sizes, out[place])
        elif kind == _KNN:
            knn.score_sizes(train, members.y, members.counts, members.weights, query, sizes, out[place])
        elif kind == _DLDA:
            equal = np.ones(len(members.sizes))
            nearest_centroid(summary, members, equal, 0.0, vector(len(sizes)), query, sizes, out[place])
        else:
            nearest_centroid(summary, members, members.priors, s0, thresholds, query, sizes, out[place])

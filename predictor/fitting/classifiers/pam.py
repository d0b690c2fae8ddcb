"""Nearest shrunken centroids (Tibshirani 2002) on the selected genes.

For n genes the soft threshold is the (n + 1)th largest difference over all genes. With the `sam` ranker this is pamr.
"""

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.classifiers.centroids import nearest_centroid
from predictor.fitting.classifiers.linear import linear_classifier
from predictor.fitting.features import Features
from predictor.fitting.rankers import sam


def _sweep(features: Features, sizes: Ints, out: Floats) -> tuple[Floats, Floats]:
    training, members = features.training, features.members
    # Bins and sums have no place among the genes' differences, so they are not shrunk.
    thresholds = np.zeros(len(sizes)) if features.genes is None else _thresholds(training.learn(sam.score), sizes)
    s0 = training.learn(sam.fudge)
    return nearest_centroid(features.moments(), members, members.priors, s0, thresholds, features.query, sizes, out)


def _thresholds(differences: Floats, sizes: Ints) -> Floats:
    rest = max(len(differences) - sizes[-1] - 1, 0)
    largest = np.zeros(sizes[-1] + 1)
    largest[: len(differences) - rest] = np.sort(np.partition(differences, rest)[rest:])[::-1]
    return largest[sizes]


PAM = linear_classifier(_sweep)

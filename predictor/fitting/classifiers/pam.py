"""Nearest shrunken centroids (Tibshirani 2002) on the selected genes.

For n genes the soft threshold is the (n + 1)th largest difference over all genes. With the `sam` ranker this is pamr.
"""

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.classifiers.centroids import nearest_centroid
from predictor.fitting.classifiers.linear import linear_classifier
from predictor.fitting.features import Features
from predictor.fitting.rankers import sam
from predictor.fitting.training import Training


def _sweep(features: Features, sizes: Ints, out: Floats) -> tuple[Floats, Floats]:
    members = features.members
    s0, thresholds = shrinkage(features, sizes)
    return nearest_centroid(features.moments(), members, members.priors, s0, thresholds, features.query, sizes, out)


def shrinkage(features: Features, sizes: Ints) -> tuple[float, Floats]:
    """s0, and each size's threshold. Bins and sums have no place among the genes' differences, so are not shrunk."""
    training = features.training
    thresholds = np.zeros(len(sizes)) if features.genes is None else training.learn(_largest, int(sizes[-1]) + 1)[sizes]
    return training.learn(sam.fudge), thresholds


def _largest(training: Training, count: int) -> Floats:
    """The largest differences, falling, and then zeros if there are too few genes."""
    differences = training.learn(sam.score)
    rest = max(len(differences) - count, 0)
    largest = np.zeros(count)
    largest[: len(differences) - rest] = np.sort(np.partition(differences, rest)[rest:])[::-1]
    return largest


PAM = linear_classifier(_sweep)

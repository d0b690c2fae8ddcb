"""Nearest shrunken centroids (Tibshirani 2002) on the selected genes.

For n genes the soft threshold is the (n + 1)th largest difference over all genes. With the `sam` ranker this is pamr.
"""

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.search.algebra import linear_scores, matrix, to_common_scale, vector
from predictor.search.classifiers.linear import linear_classifier
from predictor.search.features import Features
from predictor.search.jit import kernel
from predictor.search.rankers import sam
from predictor.search.training import Members, Moments


def _sweep(features: Features, sizes: Ints, out: Floats) -> tuple[Floats, Floats]:
    training = features.training
    largest = np.empty(0)  # bins and sums have no place among the genes' differences, so they are not shrunk
    if features.genes is not None:
        differences = training.learn(sam.score)
        rest = max(len(differences) - sizes[-1] - 1, 0)
        largest = np.sort(np.partition(differences, rest)[rest:])
    s0 = training.learn(sam.fudge)
    return _fit_and_score(features.moments(), features.members, s0, largest, features.query, sizes, out)


@kernel
def _fit_and_score(
    moments: Moments, members: Members, s0: float, largest: Floats, query: Floats, sizes: Ints, out: Floats
) -> tuple[Floats, Floats]:
    n_classes = len(members.sizes)
    weights, intercepts = matrix(n_classes, len(moments.means)), vector(n_classes)
    for step, size in enumerate(sizes):
        threshold = largest[len(largest) - 1 - size] if size < len(largest) else 0.0
        for label in range(n_classes):
            # A gene right at the threshold must shrink to 0, whatever the rounding.
            margin = threshold * (1 + 1e-12) * np.sqrt(1 / members.sizes[label] - 1 / members.n)
            intercept = np.log(members.priors[label])
            for feature in range(size):
                mean, deviation = moments.means[feature], np.sqrt(moments.variances[feature]) + s0
                shift = moments.class_means[label, feature] - mean
                shrunk = np.copysign(max(abs(shift) - margin * deviation, 0.0), shift)
                weights[label, feature] = shrunk / deviation**2
                intercept -= weights[label, feature] * (mean + shrunk / 2)
            intercepts[label] = intercept
        to_common_scale(weights, intercepts, moments.class_means, size)
        linear_scores(out[step], query, weights, intercepts, size)
    return weights, intercepts


PAM = linear_classifier(_sweep)

"""Diagonal linear discriminant analysis: the smallest sum of (x - class mean)^2 / pooled variance, without priors."""

from predictor.arrays import Floats, Ints
from predictor.search.algebra import linear_scores, matrix, to_common_scale, vector
from predictor.search.classifiers.linear import linear_classifier
from predictor.search.features import Features
from predictor.search.jit import kernel
from predictor.search.training import Moments


def _sweep(features: Features, sizes: Ints, out: Floats) -> tuple[Floats, Floats]:
    return _fit_and_score(features.moments(), features.query, sizes, out)


@kernel
def _fit_and_score(moments: Moments, query: Floats, sizes: Ints, out: Floats) -> tuple[Floats, Floats]:
    n_classes = len(moments.class_means)
    weights, intercepts = matrix(n_classes, len(moments.means)), vector(n_classes)
    for step, size in enumerate(sizes):
        # Expanding the square about the overall mean leaves a linear rule: the term in x^2 is the same for every class.
        for label in range(n_classes):
            intercept = 0.0
            for feature in range(size):
                mean, variance = moments.means[feature], moments.variances[feature]
                shift = moments.class_means[label, feature] - mean
                weights[label, feature] = shift / variance if variance > 0 else 0.0
                intercept -= weights[label, feature] * (mean + shift / 2)
            intercepts[label] = intercept
        to_common_scale(weights, intercepts, moments.class_means, size)
        linear_scores(out[step], query, weights, intercepts, size)
    return weights, intercepts


DLDA = linear_classifier(_sweep)

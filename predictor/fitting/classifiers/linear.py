"""What the classifiers share whose score is a weighted sum of the features."""

from collections.abc import Callable

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import linear_scores, to_common_scale
from predictor.fitting.classifiers import Classifier, Formula, Parameters
from predictor.fitting.features import Features
from predictor.fitting.jit import kernel_keeping_gil

SHAPES: dict[str, tuple[str, ...]] = {"weights": ("classes", "features"), "intercepts": ("classes",)}


def linear_classifier(sweep: Callable[[Features, Ints, Floats], tuple[Floats, Floats]]) -> Classifier:
    """From a sweep that also returns the weights and intercepts of its last size."""

    def fit(features: Features) -> Parameters:
        no_scores = np.empty((1, 0, len(features.members.sizes)))
        weights, intercepts = sweep(features, np.array([features.values.shape[1]]), no_scores)
        return {"weights": weights, "intercepts": intercepts}

    return Classifier(sweep=sweep, fit=fit, score=score, shapes=SHAPES, formula=formula)


def score(parameters: Parameters, query: Floats, n_classes: int) -> Floats:
    scores = np.empty((len(query), n_classes))
    _score(scores, np.ascontiguousarray(query), np.ascontiguousarray(parameters["weights"]), parameters["intercepts"])
    return scores


def formula(parameters: Parameters, n_classes: int) -> Formula:
    return Formula(parameters["weights"], parameters["intercepts"])


@kernel_keeping_gil
def _score(out: Floats, query: Floats, weights: Floats, intercepts: Floats) -> None:
    linear_scores(out, query, weights, intercepts, query.shape[1])


@kernel_keeping_gil
def rescale(weights: Floats, intercepts: Floats, class_means: Floats) -> None:
    """Put a rule on the common scale, in place."""
    to_common_scale(weights, intercepts, class_means, weights.shape[1])

"""A cohort's shares of the classes, from its scores alone: a Gaussian mixture with one variance, fitted by EM."""

import numpy as np

from predictor.arrays import Floats
from predictor.scoring.calibration import softmax

_ROUNDS = 15
_SHARPNESS = 6  # turns a lead on the common scale into log odds
# Three weak priors, each worth this many samples.
_FOR_EVEN_SHARES = 2
_FOR_TRAINING_LAYOUT = 10  # the classes lie about each other as the training classes do, up to a factor
_FOR_VARIANCE = 2
_USUAL_VARIANCE = 0.15  # within a class, as a share of the whole


def memberships(scores: Floats) -> Floats:
    """Samples x classes, as the scores suggest before any fit."""
    return softmax(_SHARPNESS * scores)


def estimate_mix(scores: Floats) -> Floats:
    """The classes' shares, from samples x classes scores on the common scale."""
    n_samples, n_classes = scores.shape
    points = scores - scores.mean(axis=1, keepdims=True)
    points -= points.mean(axis=0)
    prior_squares = _FOR_VARIANCE * _USUAL_VARIANCE * (points**2).sum() / n_samples + 1e-100
    members = memberships(scores)
    for _ in range(_ROUNDS):
        sizes = members.sum(axis=0)[:, None]
        mix = (sizes[:, 0] + _FOR_EVEN_SHARES / n_classes) / (n_samples + _FOR_EVEN_SHARES)
        sums = members.T @ points
        layout = np.eye(n_classes) - mix
        layout *= (layout * sums).sum() / (sizes * layout**2).sum()
        centres = (sums + _FOR_TRAINING_LAYOUT * layout) / (sizes + _FOR_TRAINING_LAYOUT)
        squares = (points**2).sum(axis=1, keepdims=True) - 2 * points @ centres.T + (centres**2).sum(axis=1)
        variance = ((members * squares).sum() + prior_squares) / (n_classes - 1) / (n_samples + _FOR_VARIANCE)
        members = softmax(np.log(mix) - squares / variance / 2)
    return mix

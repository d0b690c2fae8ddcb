"""From scores to probabilities, by one slope fitted on the outer loop's held-out calls.

A class's probability falls with its distance behind the leading score. So the call always has the highest one.
"""

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.dataset import Dataset
from predictor.result import Choice, Result
from predictor.scoring.errors import sample_weights

_SLOPES = (0.01, 12.0)  # with distances below 1, no probability reaches 0 or 1
_CAUTION = 0.05  # a penalty on the slope's square: with little evidence, probabilities stay modest


def _distances(scores: Floats) -> Floats:
    return np.tanh(scores.max(axis=1, keepdims=True) - scores)


def softmax(logs: Floats) -> Floats:
    odds = np.exp(logs - logs.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def probabilities(scores: Floats, slope: float) -> Floats:
    """Rows x classes."""
    return softmax(-slope * _distances(scores))


def fit_calibration(scores: Floats, true_class: Ints, weight: Floats, balanced: bool) -> float:
    """The slope with the best penalised likelihood. If `balanced`, the classes are taken to be equally common."""
    sizes = np.bincount(true_class, weight, scores.shape[1])
    weight = weight * sample_weights(sizes, balanced)[true_class] * sizes.sum()
    distances = _distances(scores)
    observed = (weight * distances[np.arange(len(scores)), true_class]).sum()
    low, high = _SLOPES
    for _ in range(24):  # the likelihood is concave, so bisect on its derivative
        slope = (low + high) / 2
        expected = np.einsum("i,ik,ik->", weight, softmax(-slope * distances), distances)
        low, high = (slope, high) if expected - observed > _CAUTION * slope else (low, slope)
    return low


def calibrate(result: Result, dataset: Dataset, choice: Choice | None = None) -> float:
    held_out = (choice or result.best).held_out
    balanced = result.options.measure.balanced
    return fit_calibration(held_out.scores, dataset.y[held_out.sample], held_out.weight, balanced)

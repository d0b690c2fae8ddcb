"""Welch's |t|. With more than two classes, the largest value of one class against the rest."""

import numpy as np

from predictor.arrays import Floats
from predictor.fitting.algebra import VARIANCE_FLOOR
from predictor.fitting.training import Training


def score(training: Training) -> Floats:
    n_classes = len(training.members.sizes)
    labels = range(n_classes if n_classes > 2 else 1)
    return np.array([_against_rest(training, label) for label in labels]).max(axis=0)


def _against_rest(training: Training, label: int) -> Floats:
    members = training.members
    moments = training.moments
    rest = np.arange(len(members.sizes)) != label
    n_own = members.sizes[label]
    n_rest = members.sizes[rest].sum()
    sizes = members.sizes[rest, None]
    means = moments.class_means[rest]
    rest_mean = means[0] + (sizes * (means - means[0])).sum(axis=0) / n_rest
    rest_squares = (moments.squares[rest] + sizes * (means - rest_mean) ** 2).sum(axis=0)
    own_squares = moments.squares[label]
    gap = moments.class_means[label] - rest_mean

    distinct = np.diff(members.starts)
    if min(distinct[label], distinct[rest].sum()) > 1:
        spread = own_squares / (n_own * (n_own - 1)) + rest_squares / (n_rest * (n_rest - 1))
    else:  # one sample has no variance of its own
        spread = (own_squares + rest_squares) / max(members.n - 2, 1) * (1 / n_own + 1 / n_rest)
    variance = (own_squares + rest_squares + gap**2 * n_own * n_rest / members.n) / (members.n - 1)
    spread = np.maximum(spread, VARIANCE_FLOOR * variance * (1 / n_own + 1 / n_rest))
    return np.abs(gap) / np.sqrt(np.where(spread > 0, spread, 1))

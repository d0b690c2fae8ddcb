"""The largest standardised class difference |d| of Tibshirani 2002, which PAM shrinks."""

import numpy as np

from predictor.arrays import Floats
from predictor.fitting.algebra import vector
from predictor.fitting.jit import kernel_keeping_gil
from predictor.fitting.training import Members, Moments, Training


def score(training: Training) -> Floats:
    return largest_differences(training.moments, training.members, training.learn(fudge))


def fudge(training: Training) -> float:
    """s0: the median pooled standard deviation of the genes that vary."""
    variances = training.moments.variances
    n_varying = np.count_nonzero(variances)
    if not n_varying:
        return 0.0
    middle = len(variances) - n_varying + n_varying // 2
    parted = np.partition(variances, middle)  # several times quicker than np.median
    lower = parted[middle] if n_varying % 2 else parted[:middle].max()
    return (lower**0.5 + parted[middle] ** 0.5) / 2


@kernel_keeping_gil
def largest_differences(moments: Moments, members: Members, s0: float) -> Floats:
    scores = vector(len(moments.means))
    for label in range(len(members.sizes)):
        factor = 1 / np.sqrt(1 / members.sizes[label] - 1 / members.n)
        for gene in range(len(scores)):
            scores[gene] = max(scores[gene], factor * abs(moments.class_means[label, gene] - moments.means[gene]))
    for gene in range(len(scores)):
        scores[gene] = scores[gene] / (np.sqrt(moments.variances[gene]) + s0) if moments.variances[gene] > 0 else 0.0
    return scores

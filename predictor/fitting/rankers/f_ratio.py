"""The F-ratio (Dudoit 2002): between-class over within-class sum of squares."""

from predictor.arrays import Floats
from predictor.fitting.training import Training


def score(training: Training) -> Floats:
    return training.moments.f_ratios

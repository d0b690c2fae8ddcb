"""Information gain: the class entropy, less the entropy given the gene's MDL bins, in bits."""

from predictor.arrays import Floats
from predictor.fitting.mdl import information_gains
from predictor.fitting.training import Training


def score(training: Training) -> Floats:
    return information_gains(training.expression.order(), training.y, training.counts, training.members)

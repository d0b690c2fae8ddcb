"""Information gain: the class entropy, less the entropy given the gene's MDL bins, in bits."""

from predictor.arrays import Floats
from predictor.search.mdl import information_gains
from predictor.search.training import Training


def score(training: Training) -> Floats:
    return information_gains(training.expression.order(), training.y, training.counts, training.members)

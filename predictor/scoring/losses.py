"""The smooth loss: a wrong call counts about 1 and a right one about 0, and a close call about a half."""

import numpy as np

from predictor.arrays import Floats, Ints

SOFTNESS = 0.2  # on the common scale of scores


def smooth_loss(scores: Floats, y: Ints) -> Floats:
    """A logistic step in the true class's lead over its best rival, from candidates x calls x classes scores."""
    own = y[:, None] == np.arange(scores.shape[2])
    lead = scores[:, own] - np.where(own, -np.inf, scores).max(axis=2)
    return (1 - np.tanh(lead / (2 * SOFTNESS))) / 2

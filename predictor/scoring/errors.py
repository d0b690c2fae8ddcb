"""The two metrics, and the .632+ estimate."""

import numpy as np

from predictor.arrays import Array, Floats


def by_metric(losses: Array, sizes: Array, balanced: bool) -> Floats:
    """The mean loss, from sums of losses per class (the first axis) and the number of samples behind each sum.

    A class without samples is left out of a balanced mean.
    """
    return np.einsum("k,k...->...", sample_weights(sizes, balanced), losses)


def sample_weights(sizes: Array, balanced: bool) -> Floats:
    """What one sample of each class (the last axis) counts for in the metric."""
    present = sizes > 0
    if balanced:
        return present / np.where(present, sizes * present.sum(axis=-1, keepdims=True), 1)
    return present / np.maximum(sizes.sum(axis=-1, keepdims=True), 1e-300)


def point_632_plus(apparent: Floats, left_out: Floats, by_chance: Floats | float) -> Floats:
    """Efron & Tibshirani 1997, from err, Err1 and gamma."""
    capped = np.minimum(left_out, by_chance)
    overfits = (left_out > apparent) & (by_chance > apparent)
    rate = np.where(overfits, capped - apparent, 0) / np.where(overfits, by_chance - apparent, 1)
    return 0.368 * apparent + 0.632 * left_out + (capped - apparent) * 0.368 * 0.632 * rate / (1 - 0.368 * rate)

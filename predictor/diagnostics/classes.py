"""The confusion matrix, and how well each class is called."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.scoring.interval import share_interval


class Share(NamedTuple):
    """A figure from 0 to 1, with its 95% interval."""

    estimate: float
    low: float
    high: float

    def with_room_to_learn(self, above: float = 0.0) -> "Share":
        """For fits on a part of the samples: the better they do, the more the full fit may gain.

        A top that is not `above` this level stays as it is.
        """
        short_of_perfect = 1 - self.high
        return self._replace(high=1 - short_of_perfect * min(short_of_perfect / (1 - above), 1))


class ClassRates(NamedTuple):
    """One class against the rest. A rate is None where no sample counts towards it."""

    sensitivity: Share | None
    specificity: Share | None
    positive_predictive_value: Share | None
    negative_predictive_value: Share | None


def confusion_matrix(shares: Floats, y: Ints) -> Floats:
    """True class x called class, from each sample's share of calls per class."""
    matrix = np.zeros((shares.shape[1], shares.shape[1]))
    np.add.at(matrix, y, shares)
    return matrix


def class_rates(shares: Floats, y: Ints, units: Ints, inflation: float = 1.0) -> list[ClassRates]:
    """The rates of each class. `shares` is samples x classes; a row sums to 1, or to 0 for a sample with no call."""
    rates = []
    was_called = shares.any(axis=1)
    for k in range(shares.shape[1]):
        member, as_k, as_other = y == k, shares[:, k], np.delete(shares, k, axis=1).sum(axis=1)
        rates.append(
            ClassRates(
                weighted_share(as_k, was_called & member, units, inflation),
                weighted_share(as_other, was_called & ~member, units, inflation),
                weighted_share(member, as_k, units, inflation),
                weighted_share(~member, as_other, units, inflation),
            )
        )
    return rates


def weighted_share(hits: Array, weights: Array, units: Ints, inflation: float) -> Share | None:
    return Share(*share_interval(hits, units, inflation, weights)) if weights.any() else None

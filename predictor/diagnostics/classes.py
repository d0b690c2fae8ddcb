"""The confusion matrix, and how well each class is called."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.scoring.interval import FIXED, Allowance, Allowances, Evidence, share_evidence


class Share(NamedTuple):
    """A figure from 0 to 1, with its 95% interval."""

    estimate: float
    low: float
    high: float

    @classmethod
    def of(cls, evidence: Evidence, allowance: Allowance) -> Share:
        fewest_misses, most_misses = evidence.interval(allowance)
        return cls(1 - evidence.missed, 1 - most_misses, 1 - fewest_misses)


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


def class_rates(shares: Floats, y: Ints, units: Ints, allowed: Allowances = FIXED) -> list[ClassRates]:
    """The rates of each class. `shares` is samples x classes; a row sums to 1, or to 0 for a sample with no call."""
    rates = []
    was_called = shares.any(axis=1)
    for k in range(shares.shape[1]):
        member = y == k
        as_k = shares[:, k]
        as_other = np.delete(shares, k, axis=1).sum(axis=1)
        rates.append(
            ClassRates(
                weighted_share(as_k, was_called & member, units, allowed),
                weighted_share(as_other, was_called & ~member, units, allowed),
                weighted_share(member, as_k, units, allowed),
                weighted_share(~member, as_other, units, allowed),
            )
        )
    return rates


def weighted_share(hits: Array, weights: Array, units: Ints, allowed: Allowances) -> Share | None:
    return Share.of(share_evidence(hits, units, weights), allowed.rate) if weights.any() else None

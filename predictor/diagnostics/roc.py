"""ROC curves of weighted rows, each class against the rest, and the interval of their area."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.diagnostics.classes import Share
from predictor.scoring.interval import FIXED, Allowances, Evidence


class Roc(NamedTuple):
    false_positive: Floats
    true_positive: Floats
    auc: Share
    evidence: Evidence  # behind the interval


def class_rocs(scores: Floats, y: Ints, weight: Floats, units: Ints, allowed: Allowances = FIXED) -> dict[int, Roc]:
    """Class -> its ROC, by how far its score leads the best other. Every argument has one entry per row."""
    n_classes = scores.shape[1]
    second, first = np.sort(scores, axis=1)[:, -2:].T
    rocs = {}
    for k in range(n_classes):
        if weight[y == k].any() and weight[y != k].any():
            lead = scores[:, k] - np.where(scores[:, k] == first, second, first)
            rocs[k] = roc(lead, y == k, weight, units, allowed)
    return rocs


def roc(score: Floats, positive: Array, weight: Floats, units: Ints, allowed: Allowances = FIXED) -> Roc:
    """The curve of one score. Rows of one unit (a sample, or a group) are not taken as independent."""
    _, level = np.unique(-score, return_inverse=True)
    sides = [np.where(side, weight, 0) / weight[side].sum() for side in (positive, ~positive)]
    at_positive, at_negative = (np.bincount(level, side) for side in sides)
    true_positive, false_positive = (np.append(0, at.cumsum()) for at in (at_positive, at_negative))
    # A row's placement is the share of the other side that it is rightly ordered against. A tie counts half.
    placement = np.where(
        positive, (1 - false_positive[1:] + at_negative / 2)[level], (true_positive[1:] - at_positive / 2)[level]
    )
    auc = float(np.clip(round(float((sides[0] * placement).sum()), 12), 0, 1))
    # DeLong's variance, summed by unit as Obuchowski (1997) does.
    influence = np.bincount(units, (sides[0] + sides[1]) * (placement - auc))
    n_positive, n_negative = (int(np.count_nonzero(np.bincount(units, side))) for side in sides)
    evidence = _evidence(auc, float((influence**2).sum()), n_positive, n_negative)
    return Roc(false_positive, true_positive, Share.of(evidence, allowed.auc)._replace(estimate=auc), evidence)


def _evidence(auc: float, measured: float, n_positive: int, n_negative: int) -> Evidence:
    """Newcombe's (2006) model of the variance, widened where the measured variance exceeds it.

    The measured variance alone is 0 for a perfect curve, which a few samples often give by luck.
    """
    n_samples = n_positive + n_negative
    n_pairs = n_positive * n_negative
    model = Evidence(1 - auc, n_pairs, 4 * n_pairs / n_samples, 1.0, n_samples / 2 - 1)
    modelled = model.variance(auc)
    if measured > modelled > 0:
        return model._replace(size=model.size * modelled / measured)
    coin_toss = model.variance(0.5) / n_samples
    return model._replace(dispersion=min((measured + coin_toss) / (modelled + coin_toss), 1.0))

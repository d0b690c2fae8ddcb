"""ROC curves of weighted rows, each class against the rest, and the interval of their area."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.diagnostics.classes import Share
from predictor.scoring.interval import Z


class Roc(NamedTuple):
    false_positive: Floats
    true_positive: Floats
    auc: Share


def class_rocs(scores: Floats, y: Ints, weight: Floats, units: Ints, inflation: float = 1.0) -> dict[int, Roc]:
    """Class -> its ROC, by how far its score leads the best other. Every argument has one entry per row."""
    n_classes = scores.shape[1]
    second, first = np.sort(scores, axis=1)[:, -2:].T
    rocs = {}
    for k in range(n_classes):
        if weight[y == k].any() and weight[y != k].any():
            lead = scores[:, k] - np.where(scores[:, k] == first, second, first)
            rocs[k] = roc(lead, y == k, weight, units, inflation)
    return rocs


def roc(score: Floats, positive: Array, weight: Floats, units: Ints, inflation: float = 1.0) -> Roc:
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
    n_positive, n_negative = (np.count_nonzero(np.bincount(units, side)) for side in sides)
    low, high = _interval(auc, float((influence**2).sum()), int(n_positive), int(n_negative), inflation)
    return Roc(false_positive, true_positive, Share(auc, low, high))


def _interval(auc: float, measured: float, n_positive: int, n_negative: int, inflation: float) -> tuple[float, float]:
    """Newcombe's (2006) score interval, widened where the measured variance exceeds that of his model.

    The measured variance alone is 0 for a perfect curve, which a few samples often give by luck.
    """

    def modelled(area: float) -> float:
        spread = 1 + ((n_positive + n_negative) / 2 - 1) * ((1 - area) / (2 - area) + area / (1 + area))
        return area * (1 - area) * spread / (n_positive * n_negative)

    factor = inflation * max(1.0, measured / modelled(auc) if 0 < auc < 1 else 1.0)

    def is_plausible(area: float) -> bool:
        return (auc - area) ** 2 <= Z**2 * factor * modelled(area)

    return _edge(auc, 0.0, is_plausible), _edge(auc, 1.0, is_plausible)


def _edge(inside: float, outside: float, is_plausible: Callable[[float], bool]) -> float:
    for _ in range(40):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if is_plausible(middle) else (inside, middle)
    return inside

"""Bringing several cohorts to one scale, by what one training part shows of them."""

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.columnwise import column_means

_PRIOR_SAMPLES = 10  # how many samples' worth a gene's variance is drawn towards its cohort's usual one


def without_cohort_effects(values: Floats, y: Ints, counts: Ints, cohorts: Ints) -> Floats:
    """Every sample's values on the scale of the training part's largest cohort. Gaps stay gaps.

    Each gene gets a spread and a level per cohort. Both are measured within the classes, since cohorts differ in their
    class mix. A cohort with no training sample stays as it is.
    """
    n_classes = int(y[counts > 0].max()) + 1
    sizes = np.bincount(cohorts, counts)
    present = np.flatnonzero(sizes)
    cell_sizes = np.zeros((len(present), n_classes))
    cell_means = np.zeros((*cell_sizes.shape, values.shape[1]))
    spreads = np.zeros((len(present), values.shape[1]))
    for place, cohort in enumerate(present):
        rows = np.flatnonzero((cohorts == cohort) & (counts > 0))
        members = counts[rows] * (y[rows] == np.arange(n_classes)[:, None])
        cell_sizes[place] = members.sum(axis=1)
        cell_means[place], spreads[place] = _within_classes(values[rows], members)

    target = int(sizes[present].argmax())
    is_known = (spreads > 0) & (spreads[target] > 0)
    factors = np.divide(spreads[target], spreads, out=np.ones_like(spreads), where=is_known)
    levels = _cohort_levels(cell_means * factors[:, None], cell_sizes)
    result = values.copy()
    for place, cohort in enumerate(present):
        if place != target:
            rows = np.flatnonzero(cohorts == cohort)
            result[rows] = values[rows] * factors[place] + (levels[target] - levels[place])
    return result


def _within_classes(values: Floats, members: Floats) -> tuple[Floats, Floats]:
    """One cohort's class means and moderated SDs. `members` is classes x samples: how often each is drawn."""
    if np.isnan(values).any():
        values = np.where(np.isnan(values), column_means(values), values)
    sizes = members.sum(axis=1)
    # About the first sample, so that a constant gene's mean is exact.
    means = values[0] + members @ (values - values[0]) / np.maximum(sizes, 1)[:, None]
    squares = members.sum(axis=0) @ (values - means[members.argmax(axis=0)]) ** 2
    degrees = max(sizes.sum() - np.count_nonzero(sizes), 1)
    usual = np.median(squares[squares > 0]) / degrees if squares.any() else 0.0
    return means, np.sqrt((squares + _PRIOR_SAMPLES * usual) / (degrees + _PRIOR_SAMPLES))


def _cohort_levels(cell_means: Floats, cell_sizes: Floats) -> Floats:
    """Cohorts x genes: the least-squares fit of mean = cohort level + class effect."""
    n_cohorts, n_classes = cell_sizes.shape
    cohort, label = np.nonzero(cell_sizes)
    weights = np.sqrt(cell_sizes[cohort, label])[:, None]
    design = np.hstack([np.eye(n_cohorts)[cohort], np.eye(n_classes)[label]])
    # A slight penalty on the class effects: what could be either is taken for the cohort's.
    penalty = np.hstack([np.zeros((n_classes, n_cohorts)), 1e-4 * np.eye(n_classes)])
    solver = np.linalg.pinv(np.vstack([design * weights, penalty]))[:n_cohorts, : len(cohort)]
    return solver @ (cell_means[cohort, label] * weights)

"""The error on each held-out cohort, and how far a further cohort's may lie from them."""

import numpy as np

from predictor.arrays import Floats
from predictor.dataset import Dataset
from predictor.result import CohortError, Cohorts, HeldOut
from predictor.scoring.interval import error_estimates
from predictor.scoring.rules import effective_size

# A few cohorts say little about how cohorts differ. This SD of their log odds of error counts as two more cohorts.
_USUAL_SPREAD = 0.4
_USUAL_COHORTS = 2


def by_cohort(dataset: Dataset, held_out: HeldOut, balanced: bool) -> Cohorts:
    wrong, _ = held_out.wrong_shares(dataset.y)
    errors = []
    sizes = []
    for code, name in enumerate(dataset.cohort_names):
        rows = np.flatnonzero(dataset.cohorts == code)
        estimate, low, high, _ = error_estimates(wrong[rows], dataset.y[rows], dataset.units[rows])[balanced]
        errors.append(CohortError(name, len(rows), estimate, low, high))
        sizes.append(effective_size(np.bincount(dataset.y[rows]), balanced))
    return Cohorts(tuple(errors), *_new_cohort_range(np.array([error.estimate for error in errors]), np.array(sizes)))


def _new_cohort_range(errors: Floats, sizes: Floats) -> tuple[float, float]:
    """The 95% prediction interval of a random-effects model on the log odds (Higgins et al. 2009)."""
    from scipy.special import expit, logit, stdtrit

    shares = (errors * sizes + 0.5) / (sizes + 1)
    odds = logit(shares)
    within = 1 / ((sizes + 1) * shares * (1 - shares))
    weights = 1 / within
    excess = weights @ (odds - np.average(odds, weights=weights)) ** 2 - (len(odds) - 1)
    observed = max(excess, 0) / (weights.sum() - weights @ weights / weights.sum())  # DerSimonian and Laird
    degrees = len(odds) - 1 + _USUAL_COHORTS
    between = (observed * (len(odds) - 1) + _USUAL_SPREAD**2 * _USUAL_COHORTS) / degrees
    weights = 1 / (within + between)
    middle = np.average(odds, weights=weights)
    half = stdtrit(degrees, 0.975) * np.sqrt(between + 1 / weights.sum())
    return float(min(expit(middle - half), errors.min())), float(max(expit(middle + half), errors.max()))

"""Whether one predictor beats another on the same held-out samples."""

import math

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.result import Gain, HeldOut
from predictor.scoring.calibration import fit_calibration, probabilities
from predictor.scoring.errors import sample_weights
from predictor.scoring.interval import Z

MEASURE = "Brier score"


def brier_gain(ours: HeldOut, rival: HeldOut, y: Ints, units: Ints, balanced: bool) -> Gain:
    """The rival's Brier score less ours. It sees how sure each call was, so it needs fewer samples than errors do."""
    differences = _brier_scores(rival, y, balanced) - _brier_scores(ours, y, balanced)
    seen = ~np.isnan(differences)
    weights = sample_weights(np.bincount(y[seen]), balanced)[y[seen]]
    gain = float(weights @ differences[seen])
    by_unit = np.bincount(np.unique(units[seen], return_inverse=True)[1], weights * (differences[seen] - gain))
    # One coin toss is added, so that two predictors that are both sure and right never differ by much.
    variance = (by_unit @ by_unit + 0.25 / len(by_unit) ** 2) * len(by_unit) / max(len(by_unit) - 2, 1)
    half = Z * math.sqrt(variance)
    return Gain(gain, gain - half, gain + half)


def _brier_scores(held_out: HeldOut, y: Ints, balanced: bool) -> Floats:
    """Per sample, after the calibration that a predictor gets. NaN for one that was never held out."""
    truth = y[held_out.sample]
    slope = fit_calibration(held_out.scores, truth, held_out.weight, balanced)
    misses = probabilities(held_out.scores, slope) - np.eye(held_out.scores.shape[1])[truth]
    sums = np.bincount(held_out.sample, held_out.weight * (misses**2).sum(axis=1) / 2, len(y))
    return np.where(np.bincount(held_out.sample, minlength=len(y)), sums, np.nan)

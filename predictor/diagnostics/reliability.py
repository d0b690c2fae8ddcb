"""Do the probabilities mean what they say? Each sample is judged by a calibration fitted without it."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.diagnostics.classes import Share, weighted_share
from predictor.result import HeldOut
from predictor.scoring.calibration import fit_calibration, probabilities
from predictor.scoring.folds import deal_folds
from predictor.scoring.interval import FIXED, Allowances

FOLDS = 5
MOST_BINS = 6
SAMPLES_PER_BIN = 12


class Bin(NamedTuple):
    claimed: float  # the mean probability given to the calls in it
    right: Share  # how many of them were right


def cross_fitted(held_out: HeldOut, y: Ints, units: Ints, balanced: bool) -> Floats:
    """Rows x classes probabilities, each from a calibration that saw no row of the same unit."""
    folds = deal_folds(y, units, FOLDS)[held_out.sample]
    true_class = y[held_out.sample]
    result = np.empty(held_out.scores.shape)
    for fold in set(folds.tolist()):
        rest = folds != fold
        slope = fit_calibration(held_out.scores[rest], true_class[rest], held_out.weight[rest], balanced)
        result[~rest] = probabilities(held_out.scores[~rest], slope)
    return result


def reliability_bins(
    held_out: HeldOut, probability: Floats, y: Ints, units: Ints, balanced: bool, allowed: Allowances = FIXED
) -> list[Bin]:
    """The calls in bins of about equal weight, from the least confident to the most."""
    true_class = y[held_out.sample]
    weight = held_out.weight
    if balanced:
        # The calibration weighs the classes equally, so its check must too. No row may count for more than it is.
        class_weight = np.bincount(true_class, weight)[true_class]
        weight = weight * class_weight.min() / class_weight
    claimed = probability[np.arange(len(weight)), held_out.call]
    right = held_out.call == true_class
    n_bins = int(np.clip(len(y) // SAMPLES_PER_BIN, 2, MOST_BINS))
    # Equal probabilities share a bin. Splitting them would sort the calls by the order of the samples.
    _, level = np.unique(claimed, return_inverse=True)
    at_level = np.bincount(level, weight) / weight.sum()
    bin_of_row = ((at_level.cumsum() - at_level / 2) * n_bins).astype(int)[level]
    bins = []
    for number in range(n_bins):
        in_bin = np.where(bin_of_row == number, weight, 0)
        if share := weighted_share(right, in_bin, units[held_out.sample], allowed):
            bins.append(Bin(float(np.average(claimed, weights=in_bin)), share))
    return bins

"""Fixed folds, for the small cross-fits that follow a search. The search draws its own at random."""

import numpy as np

from predictor.arrays import Ints


def deal_folds(y: Ints, units: Ints, n_folds: int) -> Ints:
    """Each sample's fold. Whole units are dealt out class by class, so every fold holds about as much of each."""
    _, firsts, unit_of_sample = np.unique(units, return_index=True, return_inverse=True)
    places = np.argsort(np.argsort(y[firsts], kind="stable"))
    return places[unit_of_sample] % n_folds

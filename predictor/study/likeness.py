"""How alike a study's samples are, which shows who may be repeats of one patient."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.columnwise import centred

_LEAST_Z = 4.0
# In standard deviations of the correlations of all pairs.
SOME_EFFECT = 0.5
LARGE_EFFECT = 1.5


class Likeness:
    """Correlations between samples, apart from what they share by class and cohort."""

    def __init__(self, values: Floats, strata: Sequence[object]) -> None:
        """`values` are transformed, and `strata` gives each sample's class, or class and cohort."""
        self._values = values
        self._strata = codes_of(strata)

    def holds_repeats(self, sets: Ints, within: Ints | None = None, effect: float = SOME_EFFECT) -> bool:
        """Whether samples of one set are clearly more alike than others, leaving out pairs that `within` joins."""
        if len(self._directions[0]) < 5:
            return False
        total, n_pairs = self._pairs(sets)
        if within is not None:
            known_total, n_known = self._pairs(codes_of(list(zip(sets.tolist(), within.tolist(), strict=True))))
            total -= known_total
            n_pairs -= n_known
        if not n_pairs:
            return False
        mean, spread = self._all_pairs
        return bool(total / n_pairs - mean > spread * max(effect, _LEAST_Z / np.sqrt(n_pairs)))

    @cached_property
    def _directions(self) -> Floats:
        residuals = centred_within(self._values, self._strata)
        residuals /= np.maximum(residuals.std(axis=0), 1e-9)
        return residuals / np.maximum(np.linalg.norm(residuals, axis=1, keepdims=True), 1e-9)

    @cached_property
    def _all_pairs(self) -> tuple[float, float]:
        """The mean and the standard deviation of the correlations, from those of up to 300 samples with all."""
        rows = np.arange(len(self._directions))[:: -(-len(self._directions) // 300)]
        correlations = self._directions[rows] @ self._directions.T
        correlations[np.arange(len(rows)), rows] = np.nan
        return float(np.nanmean(correlations)), float(np.nanstd(correlations))

    def _pairs(self, sets: Ints) -> tuple[float, int]:
        """The sum of the correlations within sets, and their number."""
        sizes = np.bincount(sets)
        sums = np.add.reduceat(self._directions[np.argsort(sets)], np.cumsum(sizes) - sizes)
        total = (np.vdot(sums, sums) - np.vdot(self._directions, self._directions)) / 2
        return float(total), int(sizes @ (sizes - 1)) // 2


def codes_of(cells: Sequence[object]) -> Ints:
    """The cells, numbered by first appearance. Each empty text gets a number of its own."""
    numbers: dict[object, int] = {}
    keys = (("gap", at) if cell == "" else cell for at, cell in enumerate(cells))
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)


def centred_within(values: Floats, strata: Ints) -> Floats:
    result = np.empty(values.shape)
    for stratum in np.unique(strata):
        result[strata == stratum] = centred(values[strata == stratum])
    return result

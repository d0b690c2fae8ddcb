"""Seeded, stratified resampling of whole units. A unit is a group, or a lone sample where there are no groups.

A split is a vector that says how often each sample is in the training part.
"""

from collections.abc import Callable

import numpy as np

from predictor.arrays import Array, Ints
from predictor.errors import InputError

_REDRAWS = 200


class Resampler:
    """Splits of a part of the samples. It reads the labels of that part alone."""

    def __init__(self, y: Ints, units: Ints, inside: Array, classes: tuple[str, ...], seed: list[int]) -> None:
        self._inside, self._classes, self._random = inside, classes, np.random.default_rng(seed)
        self._unit_of = np.unique(units[inside], return_inverse=True)[1]
        self.n_units = int(self._unit_of.max()) + 1
        self.table = np.zeros((self.n_units, len(classes)), np.int64)  # samples per unit and class
        np.add.at(self.table, (self._unit_of, y[inside]), 1)
        strata = self._stratify()
        self._strata = [np.flatnonzero(strata == stratum) for stratum in sorted(set(strata.tolist()))]

    def _stratify(self) -> Ints:
        """A unit's stratum is its class. Units with several classes share one, with any that would be alone."""
        strata, mixed = self.table.argmax(axis=1), np.count_nonzero(self.table, axis=1) > 1
        if mixed.any():
            mixed |= np.bincount(strata[~mixed], minlength=len(self._classes))[strata] == 1
        return np.where(mixed & (mixed.sum() > 1), len(self._classes), strata)

    def leave_one_out(self) -> Array:
        return self._per_sample(1 - np.eye(self.n_units, dtype=np.int16))

    def k_fold(self, folds: int, repeats: int, least: int = 1) -> Array:
        """Every training part keeps at least `least` units of each class."""
        return self._per_sample(
            np.concatenate([self._redraw(lambda: self._deal(folds), least) for _ in range(repeats)])
        )

    def bootstraps(self, count: int) -> Array:
        return self._per_sample(np.concatenate([self._redraw(self._draw, 1) for _ in range(count)]))

    def _deal(self, folds: int) -> Array:
        """Deal the units out like cards, stratum after stratum, and like units in a row."""
        folds, order = min(folds, self.n_units), []
        for stratum in self._strata:
            shuffled = self._random.permutation(stratum)
            order.append(shuffled[np.lexsort(self.table[shuffled].T)])
        fold_of = np.empty(self.n_units, np.int64)
        fold_of[np.concatenate(order)] = np.arange(self.n_units) % folds
        return (fold_of != np.arange(folds)[:, None]).astype(np.int16)

    def _draw(self) -> Array:
        drawn = [stratum[self._random.integers(len(stratum), size=len(stratum))] for stratum in self._strata]
        return np.bincount(np.concatenate(drawn), minlength=self.n_units).astype(np.int16)[None]

    def _redraw(self, draw: Callable[[], Array], least: int) -> Array:
        for _ in range(_REDRAWS):
            splits = draw()
            kept = ((splits > 0).astype(np.float32) @ (self.table > 0)).min(axis=0)
            if kept.min() >= least:
                return splits
        raise InputError(
            f"The class {self._classes[kept.argmin()]!r} has too few samples or groups for this resampling: some "
            "training part would lack it. Use more folds or leave-one-out, or leave the class out.",
            "outer_folds" if least > 1 else "inner",
        )

    def _per_sample(self, unit_counts: Array) -> Array:
        counts = np.zeros((len(unit_counts), len(self._inside)), np.int16)
        counts[:, self._inside] = unit_counts[:, self._unit_of]
        return counts


def shuffled_labels(y: Ints, units: Ints, seed: list[int]) -> Ints:
    """Units of one class swap their labels whole. Labels inside a mixed unit are shuffled within it."""
    random, n_units = np.random.default_rng(seed), int(units.max()) + 1
    label = np.empty(n_units, np.int64)
    label[units] = y
    mixed = np.bincount(units, y != label[units], n_units) > 0
    label[~mixed] = random.permutation(label[~mixed])
    shuffled = label[units]
    for unit in np.flatnonzero(mixed):
        shuffled[units == unit] = random.permutation(y[units == unit])
    return shuffled

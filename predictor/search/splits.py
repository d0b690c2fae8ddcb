"""Seeded, stratified resampling of whole units. A unit is a group, or a lone sample where there are no groups.

A split is a vector that says how often each sample is in the training part.
"""

from collections.abc import Callable

import numpy as np

from predictor.arrays import Array, Ints
from predictor.dataset import SMALLEST_CLASS, Dataset
from predictor.errors import InputError
from predictor.messages import quote

_REDRAWS = 200


class Resampler:
    """Splits of a part of the samples. It reads the labels of that part alone."""

    def __init__(self, dataset: Dataset, y: Ints, inside: Array, seed: list[int]) -> None:
        self._dataset = dataset
        self._classes = dataset.classes
        self._inside = inside
        self._random = np.random.default_rng(seed)
        self._unit_of = np.unique(dataset.units[inside], return_inverse=True)[1]
        self.n_units = int(self._unit_of.max()) + 1
        self.table = np.zeros((self.n_units, len(self._classes)), np.int64)  # samples per unit and class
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

    def no_splits(self) -> Array:
        return np.zeros((0, len(self._inside)), np.int16)

    def cohort_masks(self) -> Array:
        """Cohorts x samples."""
        if len(self._dataset.cohort_names) < 2:
            raise InputError("Leaving one cohort out needs a cohort column, or several files.", "outer")
        return np.arange(len(self._dataset.cohort_names))[:, None] == self._dataset.cohorts

    def leave_cohort_out(self, least: int) -> Array:
        """A patient with a sample in the held-out cohort leaves the training part too."""
        splits = np.ones((len(self._dataset.cohort_names), self.n_units), np.int16)
        for split, held, name in zip(splits, self.cohort_masks(), self._dataset.cohort_names, strict=True):
            split[self._unit_of[held[self._inside]]] = 0
            kept = np.count_nonzero(self.table[split > 0], axis=0)
            if kept.min() < least:
                raise InputError(
                    f"The class {quote(self._classes[kept.argmin()])} is all but confined to the cohort {quote(name)}, "
                    "so the class cannot be told from the cohort. Add a cohort that has it, or leave the class out.",
                    "cohort_column",
                )
        return self._per_sample(splits)

    def thinned(self, share: float) -> Array:
        """A mask of about this share of each stratum. With one seed, a smaller share is a part of a larger one."""

        def draw() -> Array:
            kept = np.zeros((1, self.n_units), np.int16)
            for stratum in self._strata:
                kept[0, self._random.permutation(stratum)[: max(round(share * len(stratum)), SMALLEST_CLASS)]] = 1
            return kept

        return self._per_sample(self._redraw(draw, 2))[0] > 0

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


def shuffled_labels(y: Ints, units: Ints, seed: list[int], cohorts: Ints) -> Ints:
    """Units of one class swap their labels whole, within a cohort. Labels in a mixed unit are shuffled within it."""
    random = np.random.default_rng(seed)
    firsts = np.unique(units, return_index=True)[1]
    label = y[firsts]
    mixed = np.bincount(units, y != label[units]) > 0
    for cohort in np.unique(cohorts):
        swapping = ~mixed & (cohorts[firsts] == cohort)
        label[swapping] = random.permutation(label[swapping])
    shuffled = label[units]
    for unit in np.flatnonzero(mixed):
        shuffled[units == unit] = random.permutation(y[units == unit])
    return shuffled

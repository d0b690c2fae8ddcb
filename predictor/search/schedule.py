"""Every fit of one search, in a fixed order, without holding them all in memory.

A *round* is one complete inner search. Round 0 has all the samples, and picks the predictor. Each further round lacks
one outer fold, on which its winner is then judged.
"""

import math
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.options import Options
from predictor.scoring.errors import sample_weights
from predictor.search.splits import Resampler

_OUTER, _INNER = 1, 2  # streams of random numbers


class Fit(NamedTuple):
    """All candidates, fitted on one training part."""

    counts: Ints  # per sample
    queries: Ints  # the samples to call
    rounds: Ints  # per query, the round that its call counts in
    weights: Floats  # per query, what its call counts for in that round's metric
    whole: bool = False  # the fit of a round's own samples, all of them, which calls every sample


class Schedule:
    """First each round's whole fit, then the inner fits of round 0, then those of the other rounds."""

    def __init__(self, y: Ints, units: Ints, classes: tuple[str, ...], options: Options) -> None:
        assert options.outer_folds and options.outer_repeats
        self.y, self.units, self._classes, self._options = y, units, classes, options
        everything = np.ones((1, len(y)), bool)
        outer = Resampler(y, units, everything[0], classes, [options.seed, _OUTER])
        parts = [everything]
        if options.outer == "loo":
            parts.append(outer.leave_one_out() > 0)
        elif options.outer == "kfold":
            # Two units of each class must stay, since the inner loop holds one of them out.
            parts.append(outer.k_fold(options.outer_folds, options.outer_repeats, least=2) > 0)
        self.inside: Array = np.concatenate(parts)  # rounds x samples

        # Leaving out a and then b gives the training part of leaving out b and then a, so one fit serves both rounds.
        self._paired = options.inner == options.outer == "loo"
        firsts = np.unique(units, return_index=True)[1]
        sizes = [self._inner_size(int(n_units)) for n_units in self.inside[:, firsts].sum(axis=1)]
        if self._paired:
            sizes[1:] = [math.comb(outer.n_units, 2)]
        self._starts = list(accumulate([len(self.inside), *sizes]))
        self._inner = lru_cache(8)(self._draw_inner)
        self._pair_weights = np.array([self._class_weights(inside) for inside in self.inside] if self._paired else [])

    def __len__(self) -> int:
        return self._starts[-1]

    @property
    def first_round_fits(self) -> range:
        """The inner fits of round 0."""
        return range(self._starts[0], self._starts[1])

    def table_draws(self, count: int) -> Array:
        """Bootstraps of all samples, for the outer `bbc`."""
        return Resampler(self.y, self.units, self.inside[0], self._classes, [self._options.seed, _OUTER]).bootstraps(
            count
        )

    def check(self) -> None:
        """Draw every split that could turn out to lack a class. Only mixed groups can make one do so."""
        if self._options.inner != "loo" and len(set(zip(self.units, self.y, strict=True))) > self.units.max() + 1:
            for round_ in range(len(self.inside)):
                self._inner(round_)

    def __getitem__(self, index: int) -> Fit:
        if index < len(self.inside):
            n = len(self.y)
            return Fit(self.inside[index].astype(np.int64), np.arange(n), np.full(n, index), np.ones(n), whole=True)
        round_ = bisect_right(self._starts, index) - 1
        if self._paired and round_:
            return self._pair(index - self._starts[1])
        splits, weights = self._inner(round_)
        counts = splits[index - self._starts[round_]].astype(np.int64)
        queries = np.flatnonzero(self.inside[round_] & (counts == 0))
        return Fit(counts, queries, np.full(len(queries), round_), weights[queries])

    def _pair(self, index: int) -> Fit:
        later = (1 + math.isqrt(1 + 8 * index)) // 2
        earlier = index - math.comb(later, 2)
        out = (self.units == earlier) | (self.units == later)
        queries = out.nonzero()[0]
        rounds = 1 + earlier + later - self.units[queries]
        return Fit(1 - out, queries, rounds, self._pair_weights[rounds, self.y[queries]])

    def _class_weights(self, called: Array) -> Floats:
        sizes = np.bincount(self.y[called], minlength=len(self._classes))
        return sample_weights(sizes, self._options.metric == "balanced-error")

    def _inner_size(self, n_units: int) -> int:
        options = self._options
        assert options.folds and options.repeats and options.bootstraps
        sizes = {
            "loo": n_units,
            "kfold": min(options.folds, n_units) * options.repeats,
            "bootstrap": options.bootstraps,
        }
        return sizes[str(options.inner)]

    def _draw_inner(self, round_: int) -> tuple[Array, Floats]:
        """The splits of a round, and the weight of one call of each sample. Calls are pooled per sample first."""
        # Every round has the same seed, so a round is exactly the search that its samples alone would get.
        options = self._options
        assert options.folds and options.repeats and options.bootstraps
        resampler = Resampler(self.y, self.units, self.inside[round_], self._classes, [options.seed, _INNER])
        if options.inner == "loo":
            splits = resampler.leave_one_out()
        elif options.inner == "kfold":
            splits = resampler.k_fold(options.folds, options.repeats)
        else:
            splits = resampler.bootstraps(options.bootstraps)
        times_out = np.count_nonzero(splits == 0, axis=0) * self.inside[round_]
        return splits, self._class_weights(times_out > 0)[self.y] / np.maximum(times_out, 1)

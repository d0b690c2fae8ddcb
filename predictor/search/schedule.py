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
from predictor.dataset import Dataset
from predictor.options import Options
from predictor.scoring.errors import sample_weights
from predictor.search.splits import Resampler

_OUTER = 1  # streams of random numbers
_INNER = 2
_THINNING = 4

Split = tuple[Ints, Ints]  # how often each sample is drawn, and the samples that are held out


class Fit(NamedTuple):
    """All candidates, fitted on one training part."""

    counts: Ints  # per sample
    queries: Ints  # the samples to call
    rounds: Ints  # per query, the round that its call counts in
    weights: Floats  # per query, what its call counts for in that round's metric
    whole: bool = False  # the fit of a round's own samples, all of them, which calls every sample


class Schedule:
    """First each round's whole fit, then the inner fits of round 0, then those of the other rounds.

    The other rounds learn from `share` of their samples, and have an inner loop only if it `chooses` anything.
    """

    def __init__(self, dataset: Dataset, y: Ints, options: Options, share: float = 1.0, chooses: bool = True) -> None:
        self.y = y
        self.units = dataset.units
        self._dataset = dataset
        self._options = options
        everything = np.ones(len(y), bool)
        outer = self._resampler(everything, _OUTER)
        # Two units of each class must stay, since the inner loop holds one of them out.
        parts = options.outer_scheme.draw(outer, options, least=2) > 0
        held = outer.cohort_masks() if options.outer_scheme.holds_out_cohorts else ~parts
        if share < 1:
            parts = np.array([self._resampler(part, _THINNING, at).thinned(share) for at, part in enumerate(parts)])
        self.inside: Array = np.vstack([everything, parts])  # rounds x samples
        self.held: Array = np.vstack([~everything, held])

        # Leaving out a and then b gives the training part of leaving out b and then a, so one fit serves both rounds.
        self._paired = chooses and options.inner_scheme.leaves_one_out and options.outer_scheme.leaves_one_out
        firsts = np.unique(self.units, return_index=True)[1]
        n_units = self.inside[: None if chooses else 1, firsts].sum(axis=1)
        sizes = [options.inner_scheme.n_splits(options, count) for count in n_units.tolist()]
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
        """Bootstraps of all samples, for the bootstrap bias correction."""
        return self._resampler(self.inside[0], _OUTER).bootstraps(count)

    def outer_splits(self) -> list[Split]:
        rounds = range(1, len(self.inside))
        return [(self.inside[round_].astype(np.int64), np.flatnonzero(self.held[round_])) for round_ in rounds]

    def inner_splits(self) -> list[Split]:
        """Those of round 0."""
        return [self[index][:2] for index in self.first_round_fits]

    def check(self) -> None:
        """Draw every split that could turn out to lack a class. Only mixed groups can make one do so."""
        is_mixed = len(set(zip(self.units, self.y, strict=True))) > self.units.max() + 1
        if is_mixed and not self._options.inner_scheme.leaves_one_out:
            for round_ in range(len(self._starts) - 1):
                self._inner(round_)

    def _resampler(self, inside: Array, *stream: int) -> Resampler:
        return Resampler(self._dataset, self.y, inside, [self._options.seed, *stream])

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
        sizes = np.bincount(self.y[called], minlength=len(self._dataset.classes))
        return sample_weights(sizes, self._options.measure.balanced)

    def _draw_inner(self, round_: int) -> tuple[Array, Floats]:
        """The splits of a round, and the weight of one call of each sample. Calls are pooled per sample first."""
        # Every round has the same seed, so a round is exactly the search that its samples alone would get.
        splits = self._options.inner_scheme.draw(self._resampler(self.inside[round_], _INNER), self._options, least=1)
        times_out = np.count_nonzero(splits == 0, axis=0) * self.inside[round_]
        return splits, self._class_weights(times_out > 0)[self.y] / np.maximum(times_out, 1)

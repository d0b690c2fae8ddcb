"""One nested search over one grid: its candidates, its fits, and what they cost."""

from functools import lru_cache

import numpy as np

from predictor.arrays import Array, Ints
from predictor.fitting.grid import Grid, list_candidates
from predictor.fitting.problem import Problem
from predictor.methods import OWN
from predictor.options import Options
from predictor.search.cost import Shape, seconds_per_fit
from predictor.search.schedule import Schedule
from predictor.search.splits import shuffled_labels

Output = dict[str, Array]

_TABLE_SECONDS = 0.0006  # per sample, to resample a table of calls
_ADJUSTING_SECONDS = 8e-9  # per value and fit, to take out cohorts or covariates
_ALIGNING_SECONDS = 0.015, 3e-8  # to align a held-out cohort: for each candidate, and once for each value
_ARRAY_BYTES = 300  # what a stored array takes beyond its values
_PERMUTATION = 3  # stream of random numbers


class Loop:
    """`share` is how much of each outer training part it learns from."""

    def __init__(self, problem: Problem, share: float = 1.0) -> None:
        self.problem = problem
        self.dataset = problem.dataset
        self.options = problem.options
        self.share = share
        self.candidates = list_candidates(self.options, problem.n_usable, len(problem.chooser.given))
        self.grid = Grid(self.candidates, problem.chooser)
        self.schedule = lru_cache(4)(self._schedule)
        self.n_fits = len(self.schedule(0))
        self.seconds = self.seconds_with(self.options)

    def seconds_with(self, options: Options) -> float:
        """The CPU time that it would take with the resampling of these options."""
        dataset = self.dataset
        n_units = int(dataset.units.max()) + 1
        n_round = len(dataset.y) * self.share * (1 - options.outer_scheme.held_share(options, n_units))
        n_held = n_round * options.inner_scheme.held_share(options, n_units)
        shape = Shape(
            len(dataset.y),
            n_round - n_held,
            n_held,
            len(self.problem.genes),
            len(dataset.classes),
            self.problem.expression.has_gaps,
        )
        per_fit = seconds_per_fit(self.grid, shape)
        if dataset.cohorts is not None or self.problem.removes_covariates:
            per_fit += _ADJUSTING_SECONDS * self.problem.expression.values.size
        n_fits = self.n_fits if options is self.options else len(Schedule(dataset, dataset.y, options))
        return n_fits * per_fit + self._merging_seconds(options)

    def _merging_seconds(self, options: Options) -> float:
        if not options.outer_scheme.holds_out_cohorts:
            return 0.0 if options.outer_scheme.refits else _TABLE_SECONDS * len(self.dataset.y)
        per_candidate, per_value = _ALIGNING_SECONDS
        n_judged = len(self.candidates) if options.needs_only_own_genes else 1  # a panel is judged at every size
        per_cohort = n_judged * per_candidate + per_value * self.problem.expression.values.size
        return len(self.dataset.cohort_names) * per_cohort

    def output_bytes(self, n_chunks: int, permuted: bool) -> int:
        """At most how much `running.run_fits` puts out in all, when the fits are cut into so many chunks."""
        schedule = self.schedule(0)
        n_samples, n_classes = len(self.dataset.y), len(self.dataset.classes)
        n_rounds = len(schedule.inside)
        n_inner = len(schedule.first_round_fits)
        n_units = int(self.dataset.units.max()) + 1
        n_calls = n_inner * n_samples * self.options.inner_scheme.held_share(self.options, n_units) * 1.1
        per_candidate = 8 * n_classes * (schedule.held.sum() + 3 * n_rounds) + 16 * n_rounds * n_chunks
        if self.options.learns_from_scores:
            rows = min(n_rounds * n_samples * n_chunks, n_rounds * n_calls)
            per_candidate += rows * 4 * (n_classes + 4)
        if not permuted or not self.options.outer_scheme.refits:
            per_candidate += n_calls * (1 + 2 * n_classes * self.keeps_table_scores(permuted)) + 8 * n_inner
        n_genes = sum(item.sizes.sum() if item.ranker == OWN else item.sizes[-1] for item in self.grid.gene_lists)
        genes = 0 if permuted else 4 * n_genes * (n_inner + 1)
        n_arrays = 4 * (n_rounds + n_inner + 2 * n_chunks)
        return int(per_candidate * len(self.candidates) + genes + _ARRAY_BYTES * n_arrays)

    def keeps_table_scores(self, permuted: bool) -> bool:
        """Whether the first round's inner scores are needed, beyond its calls."""
        return not self.options.outer_scheme.refits and (not permuted or self.options.selection == "smooth")

    def _labels(self, permutation: int) -> Ints:
        dataset = self.dataset
        if not permutation:
            return dataset.y
        cohorts = np.zeros_like(dataset.y) if dataset.cohorts is None else dataset.cohorts
        return shuffled_labels(dataset.y, dataset.units, [self.options.seed, _PERMUTATION, permutation], cohorts)

    def _schedule(self, permutation: int) -> Schedule:
        # With one candidate there is nothing for an outer fold's inner loop to choose.
        chooses = len(self.candidates) > 1 or self.options.learns_from_scores
        return Schedule(self.dataset, self._labels(permutation), self.options, self.share, chooses)

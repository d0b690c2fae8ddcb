"""The first step of a search: check that it can run, and cut it into independent chunks."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from predictor.arrays import Ints
from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.fitting.grid import Grid, list_candidates
from predictor.fitting.problem import Problem
from predictor.options import Options
from predictor.search.cost import Shape, seconds_per_fit
from predictor.search.schedule import Schedule
from predictor.search.splits import shuffled_labels

LEAST_UNITS = 3
DAY = 24 * 3600
_CHUNKS, _CHUNK_SECONDS = 40, (0.1, 3.0)  # how many chunks to aim for, within these bounds on their length
_BBC_SECONDS = 0.06
_PERMUTATION = 3  # stream of random numbers


class Chunk(NamedTuple):
    permutation: int  # 0 for the true labels
    fits: range


class Plan:
    """Everything follows from the dataset and the options, so any process that makes a plan makes the same one."""

    def __init__(self, dataset: Dataset, options: Options) -> None:
        _check_classes(dataset)
        self.dataset, self.problem = dataset, Problem(dataset, options)
        self.options = self.problem.options
        self.candidates = list_candidates(self.options, self.problem.count_usable(), len(self.problem.chooser.given))
        self.grid = Grid(self.candidates, self.problem.chooser)
        self.saved = self._named_candidate()
        self.schedule = lru_cache(4)(self._schedule)

        self._n_fits = len(self.schedule(0))
        seconds = self._seconds(self.options)
        self.estimated_seconds = seconds * (1 + self.options.permutations)
        if self.estimated_seconds > DAY:
            raise self._too_long()
        self.schedule(0).check()
        length = min(max(self.estimated_seconds / _CHUNKS, _CHUNK_SECONDS[0]), _CHUNK_SECONDS[1])
        self.chunks_per_search = min(math.ceil(seconds / length), self._n_fits)
        self.n_chunks = self.chunks_per_search * (1 + self.options.permutations)

    def chunk(self, index: int) -> Chunk:
        permutation, part = divmod(index, self.chunks_per_search)
        start, end = (self._n_fits * edge // self.chunks_per_search for edge in (part, part + 1))
        return Chunk(permutation, range(start, end))

    def _labels(self, permutation: int) -> Ints:
        y, seed = self.dataset.y, [self.options.seed, _PERMUTATION, permutation]
        return shuffled_labels(y, self.dataset.units, seed) if permutation else y

    def _schedule(self, permutation: int) -> Schedule:
        return Schedule(self._labels(permutation), self.dataset.units, self.dataset.classes, self.options)

    def _named_candidate(self) -> int | None:
        if self.options.candidate is None:
            return None
        ids = [candidate.id for candidate in self.candidates]
        if self.options.candidate not in ids:
            message = f"This search has no candidate {self.options.candidate!r}. Its ids look like {ids[0]!r}."
            raise InputError(message, "candidate")
        return ids.index(self.options.candidate)

    def _seconds(self, options: Options) -> float:
        dataset, n_units = self.dataset, int(self.dataset.units.max()) + 1
        inner = {"loo": 1 / n_units, "kfold": 1 / min(options.folds or 1, n_units), "bootstrap": 0.368}
        outer = {"loo": 1 / n_units, "kfold": 1 / min(options.outer_folds or 1, n_units), "bbc": 0}
        n_round, held = len(dataset.y) * (1 - outer[str(options.outer)]), inner[str(options.inner)]
        sizes = len(dataset.y), n_round * (1 - held), n_round * held, len(self.problem.genes), len(dataset.classes)
        n_fits = len(Schedule(dataset.y, dataset.units, dataset.classes, options))
        merging = _BBC_SECONDS if options.outer == "bbc" else 0
        return merging + n_fits * seconds_per_fit(self.grid, Shape(*sizes, self.problem.expression.has_gaps))

    def _too_long(self) -> InputError:
        opening = f"This search would take about {self.estimated_seconds / DAY:,.1f} days, and the limit is one. "
        if self.options.permutations and self._seconds(self.options) < DAY:
            most = int(DAY / self._seconds(self.options)) - 1
            return InputError(opening + f"Ask for at most {most} permutations.", "permutations")
        quick = replace(self.options, inner="kfold", outer="kfold", folds=5, repeats=1, outer_folds=5, outer_repeats=1)
        advice = "Choose k-fold for both loops (--inner kfold --outer kfold), with 5 folds and one repeat"
        if self._seconds(quick) > DAY:
            return InputError(opening + advice + ", and fewer classifiers or gene counts.", "inner")
        return InputError(opening + advice + f": about {math.ceil(self._seconds(quick) / 60):,} min.", "inner")


def plan(dataset: Dataset, options: Options) -> Plan:
    """Raises `InputError` if the search cannot run."""
    return Plan(dataset, options)


def _check_classes(dataset: Dataset) -> None:
    if len(dataset.classes) < 2:
        raise InputError("A predictor needs at least two classes.", "class_column")
    for code, name in enumerate(dataset.classes):
        count = len(np.unique(dataset.units[dataset.y == code]))
        if count < LEAST_UNITS:
            kind = "group" if dataset.groups else "sample"
            message = f"The class {name!r} has {count} {kind}{'s' * (count > 1)}, and needs at least {LEAST_UNITS}."
            raise InputError(message, "leave_out")

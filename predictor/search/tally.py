"""The outputs of one nested search on one set of labels, added up."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.fitting.decision import Decision
from predictor.methods import CLASSIFIERS
from predictor.predict import HeldOutScores, score_held_out_cohort
from predictor.result import Choice, Estimate, HeldOut
from predictor.schemes import describe_method
from predictor.scoring import bbc, rules
from predictor.scoring.errors import by_metric, point_632_plus
from predictor.scoring.interval import allowances, error_estimates
from predictor.search.loop import Loop, Output


class Tally:
    def __init__(self, loop: Loop, permutation: int, outputs: Iterable[Output]) -> None:
        self.loop = loop
        self.options = loop.options
        self.schedule = loop.schedule(permutation)
        self.y = self.schedule.y
        self.n_classes = len(loop.dataset.classes)
        self.balanced = self.options.measure.balanced
        self.field = rules.Field.of(loop.candidates, self.options)
        self.caveats: dict[str, None] = {}  # of the held-out cohorts, in order and once each
        self._aligned: dict[tuple[int, int], HeldOutScores] = {}  # by round and candidate

        self.losses = np.zeros((len(self.schedule.inside), 1 + self.field.smooth, len(loop.candidates)))
        n_cells = self.schedule.inside.size if self.options.learns_from_scores else 0
        self._times = np.zeros(n_cells, np.int64)
        self._sums = np.zeros((n_cells, len(loop.candidates), self.n_classes), np.float32)
        self.details: Output = {}
        for output in outputs:
            self.losses[output["rounds"]] += output["losses"]
            self.details |= {name: array for name, array in output.items() if "/" in name}
            if "cells" in output:
                self._times[output["cells"]] += output["cell_times"]
                self._sums[output["cells"]] += output["cell_scores"]

    def standing(self, round_: int) -> rules.Standing:
        """How the candidates did in one round's inner loop."""
        sizes = np.bincount(self.y[self.schedule.inside[round_]], minlength=self.n_classes)
        errors = self.losses[round_, 0]
        smooth = self.losses[round_, -1]
        if self.options.inner_scheme.is_bootstrap:
            apparent = by_metric(self.details[f"{round_}/wrong"], sizes, self.balanced)
            by_chance = sizes @ (1 - self.details[f"{round_}/called"] / sizes.sum()) / sizes.sum()
            errors = point_632_plus(apparent, errors, 1 - 1 / self.n_classes if self.balanced else by_chance)
        return rules.Standing(errors, smooth, rules.effective_size(sizes, self.balanced))

    def inner_scores(self, round_: int, candidates: int | slice) -> Floats:
        """Each sample's mean held-out scores in a round's inner loop. NaN for one that it never held out."""
        cells = slice(round_ * len(self.y), (round_ + 1) * len(self.y))
        times = np.where(self._times[cells], self._times[cells], np.nan)
        return (self._sums[cells, candidates].T / times).T

    def outer_calls(self, rule: rules.Rule) -> HeldOut:
        """What the candidates that a rule picks call the samples that had no part in the picking."""
        if not self.options.outer_scheme.refits:
            return bbc.sharpened(bbc.held_out(self._table, self._draws, self.field, rule, self.balanced), self.y)
        rounds = range(1, len(self.schedule.inside))
        folds = [self._call_fold(round_, rule(self.field, self.standing(round_))) for round_ in rounds]
        return HeldOut.of(*(np.concatenate(parts) for parts in zip(*folds, strict=True)))

    def _call_fold(self, round_: int, winner: int) -> HeldOut:
        held = np.flatnonzero(self.schedule.held[round_])
        scores = self.details[f"{round_}/scores"][winner]
        middle = self.details[f"{round_}/middle"][winner]
        # Gene pairs call each sample alone, so their scores are already those that a new cohort would get.
        takes_any_scale = CLASSIFIERS[self.loop.candidates[winner].classifier].takes_any_scale
        if self.options.outer_scheme.holds_out_cohorts and not takes_any_scale:
            scores = self._aligned_scores(round_, winner)
        if not self.options.learns_from_scores:
            return HeldOut(held, np.ones(len(held)), scores.argmax(axis=1), scores, scores - middle)
        decision = Decision.fit(self.loop.dataset, self.y, self.options, self.inner_scores(round_, winner))
        columns = self.loop.dataset.columns_of("covariate")
        scores = decision.scores(scores, [column.subset(held) for column in columns])
        centred = scores if decision.covariates else scores - middle
        return HeldOut(held, np.ones(len(held)), decision.calls(scores), scores, centred)

    def _aligned_scores(self, round_: int, winner: int) -> Floats:
        if (round_, winner) not in self._aligned:
            # A panel is judged at every size, but not on shuffled labels.
            judges_all = self.options.needs_only_own_genes and self.y is self.loop.dataset.y
            self._align(round_, range(len(self.loop.candidates)) if judges_all else [winner])
        scores, caveat = self._aligned[round_, winner]
        if caveat:
            self.caveats[f"Cohort {self.loop.dataset.cohort_names[round_ - 1]!r}: {caveat}"] = None
        return scores

    def _align(self, round_: int, candidates: Sequence[int]) -> None:
        dataset = self.loop.dataset
        if self.y is not dataset.y:
            dataset = replace(dataset, labels=tuple(dataset.classes[label] for label in self.y))
        transform = "auto" if self.options.transform == dataset.auto_transform else self.options.transform
        scored = score_held_out_cohort(
            dataset.subset(self.schedule.inside[round_]),
            replace(self.options, transform=transform, covariates=()),
            [self.loop.candidates[index] for index in candidates],
            dataset.subset(self.schedule.held[round_]),
        )
        self._aligned |= {(round_, index): scores for index, scores in zip(candidates, scored, strict=True)}

    def headline(self) -> float:
        wrong, seen = self.outer_calls(rules.best).wrong_shares(self.y)
        sums = [np.bincount(self.y[seen], values, self.n_classes) for values in (wrong, None)]
        return float(by_metric(sums[0], sums[1], self.balanced))

    def estimates(self, held_out: HeldOut) -> tuple[Estimate, Estimate]:
        """The plain and the balanced error."""
        wrong, seen = held_out.wrong_shares(self.y)
        return error_estimates(wrong, self.y[seen], self.loop.dataset.units[seen], allowances(self.options).error)

    def error(self, rule: rules.Rule) -> Estimate:
        """In the search's metric."""
        return self.estimates(self.outer_calls(rule))[self.balanced]

    def choice(self, rule: rules.Rule) -> Choice:
        winner = rule(self.field, self.standing(0))
        held_out = self.outer_calls(rule)
        fits = self.schedule.first_round_fits
        selected = np.concatenate([self._genes_of(index, winner) for index in fits])
        shares = np.bincount(selected, minlength=len(self.loop.problem.genes))[self._genes_of(0, winner)] / len(fits)
        dataset = self.loop.dataset
        method = describe_method(self.options, int(dataset.units.max()) + 1, dataset.groups is not None)
        return Choice(winner, *self.estimates(held_out), held_out, shares, method)

    def genes(self) -> list[Ints]:
        """Each candidate's genes on all samples, as indices into the dataset's."""
        return [self.loop.problem.genes[self._genes_of(0, index)] for index in range(len(self.loop.candidates))]

    def confusions(self) -> Floats:
        """Of round 0's inner calls. Each sample adds its shares of calls, which sum to 1."""
        sample = np.concatenate(self._first_round_queries)
        weights = 1 / np.bincount(sample)[sample]
        rows = self.y[sample] * self.n_classes
        cells = [np.bincount(rows + called, weights, self.n_classes**2) for called in self._first_round("calls")]
        return np.reshape(cells, (-1, self.n_classes, self.n_classes))

    def _genes_of(self, index: int, candidate: int) -> Ints:
        start, end = self.details[f"{index}/gene_spans"][candidate]
        return self.details[f"{index}/genes"][start:end]

    @cached_property
    def _first_round_queries(self) -> list[Ints]:
        return [self.schedule[index].queries for index in self.schedule.first_round_fits]

    def _first_round(self, name: str) -> Array:
        return np.hstack([self.details[f"{index}/{name}"] for index in self.schedule.first_round_fits])

    @cached_property
    def _table(self) -> bbc.Table:
        calls = self._first_round("calls")
        if f"{self.schedule.first_round_fits[0]}/scores" in self.details:
            scores = self._first_round("scores")
        else:  # a permutation needs only the calls
            scores = np.broadcast_to(np.float16(0), (*calls.shape, self.n_classes))
        return bbc.Table.of(self.y, self._first_round_queries, calls, scores, self.field.smooth)

    @cached_property
    def _draws(self) -> Array:
        return self.schedule.table_draws(bbc.DRAWS)

"""The last step of a search: from the chunks' outputs to a result."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.result import Choice, HeldOut, Result
from predictor.schemes import describe_method
from predictor.scoring import bbc, rules
from predictor.scoring.errors import by_metric, point_632_plus
from predictor.scoring.interval import search_estimates
from predictor.search.planning import Plan
from predictor.search.running import Output


def merge(plan: Plan, outputs: Iterable[Output]) -> Result:
    """`outputs` come in chunk order, and are read one at a time."""
    outputs = iter(outputs)
    tally = Tally(plan, 0, outputs)
    permuted = [Tally(plan, number + 1, outputs).headline() for number in range(plan.options.permutations)]
    best, panel = (tally.choice(rule) for rule in (rules.best, rules.smallest_panel))
    return Result(
        options=plan.options,
        n_genes=len(plan.problem.genes),
        candidates=plan.candidates,
        search_errors=tally.standing(0).errors.round(12),
        search_confusions=tally.confusions(),
        candidate_genes=tuple(plan.problem.genes[genes] for genes in tally.genes(0)),
        best=best,
        panel=panel,
        saved=best.candidate if plan.saved is None else plan.saved,
        permutation_errors=np.array(permuted),
        method=describe_method(plan.options, int(plan.dataset.units.max()) + 1, plan.dataset.groups is not None),
        warnings=(*plan.dataset.warnings, *plan.problem.warnings),
    )


class Tally:
    """The outputs of the search on one set of labels, added up."""

    def __init__(self, plan: Plan, permutation: int, outputs: Iterable[Output]) -> None:
        self.plan, self.schedule = plan, plan.schedule(permutation)
        self.y, self.n_classes = self.schedule.y, len(plan.dataset.classes)
        self.balanced = plan.options.metric == "balanced-error"
        self.field = rules.Field.of(plan.candidates, plan.options)
        self.losses = np.zeros((len(self.schedule.inside), 1 + self.field.smooth, len(plan.candidates)))
        self.details: Output = {}
        n_read = 0
        for output in islice(outputs, plan.chunks_per_search):
            self.losses[output["rounds"]] += output["losses"]
            self.details |= {name: array for name, array in output.items() if "/" in name}
            n_read += 1
        if n_read != plan.chunks_per_search:
            raise ValueError("Some chunks of the plan are missing.")

    def standing(self, round_: int) -> rules.Standing:
        """How the candidates did in one round's inner loop."""
        sizes = np.bincount(self.y[self.schedule.inside[round_]], minlength=self.n_classes)
        errors, smooth = self.losses[round_, 0], self.losses[round_, -1]
        if self.plan.options.inner == "bootstrap":
            apparent = by_metric(self.details[f"{round_}/wrong"], sizes, self.balanced)
            by_chance = sizes @ (1 - self.details[f"{round_}/called"] / sizes.sum()) / sizes.sum()
            errors = point_632_plus(apparent, errors, 1 - 1 / self.n_classes if self.balanced else by_chance)
        return rules.Standing(errors, smooth, rules.effective_size(sizes, self.balanced))

    @cached_property
    def _first_round_samples(self) -> Ints:
        """Whose each of round 0's inner calls is."""
        return np.concatenate([self.schedule[index].queries for index in self.schedule.first_round_fits])

    def _first_round(self, name: str) -> Array:
        return np.hstack([self.details[f"{index}/{name}"] for index in self.schedule.first_round_fits])

    @cached_property
    def _table(self) -> bbc.Table:
        calls, scores = self._first_round("calls"), self._first_round("scores")
        return bbc.Table.of(self.y, self._first_round_samples, calls, scores, self.field.smooth)

    @cached_property
    def _draws(self) -> Array:
        return self.schedule.table_draws(bbc.DRAWS)

    def outer_calls(self, rule: rules.Rule) -> HeldOut:
        """What the candidates that a rule picks call the samples that had no part in the picking."""
        if self.plan.options.outer == "bbc":
            return bbc.held_out(self._table, self._draws, self.field, rule, self.balanced)
        samples, scores, centred = [], [], []
        for round_ in range(1, len(self.schedule.inside)):
            winner = rule(self.field, self.standing(round_))
            samples.append(np.flatnonzero(~self.schedule.inside[round_]))
            scores.append(self.details[f"{round_}/scores"][winner])
            centred.append(scores[-1] - self.details[f"{round_}/middle"][winner])
        sample, score = np.concatenate(samples), np.concatenate(scores)
        return HeldOut.of(sample, np.ones(len(sample)), score.argmax(axis=1), score, np.concatenate(centred))

    def headline(self) -> float:
        wrong, seen = self._wrong(self.outer_calls(rules.best))
        sums = [np.bincount(self.y[seen], values, self.n_classes) for values in (wrong, None)]
        return float(by_metric(sums[0], sums[1], self.balanced))

    def choice(self, rule: rules.Rule) -> Choice:
        winner, held_out = rule(self.field, self.standing(0)), self.outer_calls(rule)
        wrong, seen = self._wrong(held_out)
        error, balanced = search_estimates(wrong, self.y[seen], self.plan.dataset.units[seen], self.plan.options)
        fits = self.schedule.first_round_fits
        times = np.bincount(
            np.concatenate([self._genes_of(index, winner) for index in fits]), minlength=len(self.plan.problem.genes)
        )
        return Choice(winner, error, balanced, held_out, times[self._genes_of(0, winner)] / len(fits))

    def _wrong(self, held_out: HeldOut) -> tuple[Floats, Array]:
        """The share of wrong calls of each sample that has any call, and which samples those are."""
        seen = np.bincount(held_out.sample, minlength=len(self.y)) > 0
        wrong = held_out.weight * (held_out.call != self.y[held_out.sample])
        return np.bincount(held_out.sample, wrong, len(self.y))[seen].clip(0, 1), seen

    def genes(self, index: int) -> list[Ints]:
        return [self._genes_of(index, candidate) for candidate in range(len(self.plan.candidates))]

    def _genes_of(self, index: int, candidate: int) -> Ints:
        ends = self.details[f"{index}/gene_ends"]
        return self.details[f"{index}/genes"][ends[candidate - 1] if candidate else 0 : ends[candidate]]

    def confusions(self) -> Floats:
        """Of round 0's inner calls. Each sample adds its shares of calls, which sum to 1."""
        sample, calls = self._first_round_samples, self._first_round("calls")
        weights, rows = 1 / np.bincount(sample)[sample], self.y[sample] * self.n_classes
        cells = [np.bincount(rows + called, weights, self.n_classes**2) for called in calls]
        return np.reshape(cells, (-1, self.n_classes, self.n_classes))

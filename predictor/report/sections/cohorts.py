"""The error on each cohort when it was held out, and what a new cohort may bring."""

from functools import partial
from typing import Any

from predictor.report.formats import tsv
from predictor.report.phrases import listed, percent
from predictor.report.plots import forest
from predictor.report.sections.base import Plots, Section
from predictor.report.summary import figures_of
from predictor.result import CohortError


class Cohorts(Section):
    name = "cohorts"
    label = "Cohorts"
    file_notes = {"cohorts.tsv": "The error on each cohort"}
    plot_names = ("cohorts",)

    @property
    def applies(self) -> bool:
        return self.findings.result.cohorts is not None

    @property
    def errors(self) -> tuple[CohortError, ...]:
        cohorts = self.findings.result.cohorts
        return cohorts.errors if cohorts else ()

    @property
    def new_range(self) -> tuple[float, float]:
        cohorts = self.findings.result.cohorts
        assert cohorts is not None
        return float(cohorts.new_low), float(cohorts.new_high)

    def summary(self) -> dict[str, Any]:
        if not self.applies:
            return {"cohorts": None, "new_cohort": None}
        return {
            "cohorts": [{"name": row.name, "n_samples": int(row.n_samples), **figures_of(row)} for row in self.errors],
            "new_cohort": dict(zip(("low", "high"), self.new_range, strict=True)),
        }

    def files(self) -> dict[str, str]:
        return {"cohorts.tsv": tsv(CohortError._fields, self.errors)}

    def plots(self) -> Plots:
        headline = self.findings.result.headline()
        rows = [forest.Row(row.name, row.estimate, row.low, row.high) for row in self.errors]
        rows.append(forest.Row("These cohorts together", headline.estimate, headline.low, headline.high, True))
        rows.append(forest.Row("Range for a new cohort", None, *self.new_range, stands_out=True))
        return {"cohorts": partial(forest.draw, rows, self.findings.metric, headline.baseline)}

    def methods(self) -> str:
        errors = listed(f"{percent(row.estimate)} in {row.name}" for row in self.errors)
        low, high = map(percent, self.new_range)
        return (
            "Each held-out cohort was aligned to the training scale without its labels, as a new cohort would be. "
            f"The {self.findings.metric} was {errors}. The interval is for these cohorts; allowing for the "
            f"differences between them, a new cohort may give {low} to {high}."
        )

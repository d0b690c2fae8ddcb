"""The error on each cohort when it was held out, and what a new cohort may bring."""

from functools import partial
from typing import Any

from predictor import result
from predictor.report.formats import tsv
from predictor.report.phrases import listed, percent
from predictor.report.plots import forest
from predictor.report.sections.base import OptionalSection, Plots
from predictor.report.summary import figures_of


class Cohorts(OptionalSection[result.Cohorts]):
    key = "cohorts"
    name = "cohorts"
    label = "Cohorts"
    file_notes = {"cohorts.tsv": "The error on each cohort"}
    plot_names = ("cohorts",)

    def summary(self) -> dict[str, Any]:
        new_cohort = {"low": float(self.part.new_low), "high": float(self.part.new_high)} if self.applies else None
        return super().summary() | {"new_cohort": new_cohort}

    def part_summary(self) -> list[dict[str, Any]]:
        return [{"name": row.name, "n_samples": int(row.n_samples), **figures_of(row)} for row in self.part.errors]

    def files(self) -> dict[str, str]:
        return {"cohorts.tsv": tsv(result.CohortError._fields, self.part.errors)}

    def plots(self) -> Plots:
        headline = self.findings.result.headline()
        rows = [forest.Row(row.name, row.estimate, row.low, row.high) for row in self.part.errors]
        rows.append(forest.Row("These cohorts together", headline.estimate, headline.low, headline.high, True))
        rows.append(forest.Row("Range for a new cohort", None, self.part.new_low, self.part.new_high, stands_out=True))
        return {"cohorts": partial(forest.draw, rows, self.findings.metric, headline.baseline)}

    def methods(self) -> str:
        errors = listed(f"{percent(row.estimate)} in {row.name}" for row in self.part.errors)
        new_range = f"{percent(self.part.new_low)} to {percent(self.part.new_high)}"
        return (
            "Each held-out cohort was aligned to the training scale without its labels, as a new cohort would be. "
            f"The {self.findings.metric} was {errors}. The interval is for these cohorts; allowing for the "
            f"differences between them, a new cohort may give {new_range}."
        )

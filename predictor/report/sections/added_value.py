"""Do the genes add to the clinical covariates?"""

from functools import partial
from typing import Any

from predictor import result
from predictor.report.contents import PREDICTOR
from predictor.report.formats import tsv
from predictor.report.phrases import gain_phrase, listed, with_interval
from predictor.report.plots import forest
from predictor.report.sections.base import OptionalSection, Plots
from predictor.report.summary import figures_of


class AddedValue(OptionalSection[result.AddedValue]):
    key = "added_value"
    name = "added-value"
    label = "Added value"
    file_notes = {"added-value.tsv": "Covariates, genes and both"}
    plot_names = ("added-value",)

    @property
    def errors(self) -> dict[str, result.Estimate]:
        return {
            "Covariates alone": self.part.covariates_alone,
            "Genes alone": self.part.genes_alone,
            "Both": self.part.both,
        }

    def part_summary(self) -> dict[str, Any]:
        comparison = {
            **figures_of(self.part.gain),
            "measure": self.part.measure,
            "shown": bool(self.part.gain.shown),
            "covariates": list(self.part.covariates),
        }
        errors = {name.lower().replace(" ", "_"): figures_of(error) for name, error in self.errors.items()}
        return comparison | errors

    def files(self) -> dict[str, str]:
        rows = [[name, self.findings.metric, *figures_of(error).values()] for name, error in self.errors.items()]
        rows.append(["Gain over the covariates alone", self.part.measure, *self.part.gain])
        return {"added-value.tsv": tsv(["predictor", "measure", "estimate", "low", "high"], rows)}

    def plots(self) -> Plots:
        rows = [forest.Row(name, *error[:3], stands_out=name == "Both") for name, error in self.errors.items()]
        return {"added-value": partial(forest.draw, rows, self.findings.metric, self.errors["Both"].baseline)}

    def methods(self) -> str:
        added = self.part
        covariates = self.findings.predictors[PREDICTOR].covariates
        is_adjusted = covariates and covariates.removed
        return (
            f"That predictor combined the genes' held-out score with {listed(added.covariates)} in a logistic "
            f"regression, with the covariates unpenalised. "
            f"{'Genes were ranked and weighed on what the covariates did not explain of them. ' if is_adjusted else ''}"
            f"On the same splits, the {self.findings.metric} was "
            f"{with_interval(added.covariates_alone)} for the covariates alone and {with_interval(added.genes_alone)} "
            f"for the genes alone. The paired gain over the covariates in {added.measure} was "
            f"{gain_phrase(added.gain)}, so the genes were {'' if added.gain.shown else 'not '}shown to add to them."
        )

"""Do the genes add to the clinical covariates?"""

from functools import partial
from typing import Any

from predictor import result
from predictor.report.contents import PREDICTOR
from predictor.report.formats import tsv
from predictor.report.phrases import gain_phrase, listed, with_interval
from predictor.report.plots import forest
from predictor.report.sections.base import Plots, Section
from predictor.report.summary import figures_of


class AddedValue(Section):
    name = "added-value"
    label = "Added value"
    file_notes = {"added-value.tsv": "Covariates, genes and both"}
    plot_names = ("added-value",)

    @property
    def applies(self) -> bool:
        return self.findings.result.added_value is not None

    @property
    def added(self) -> result.AddedValue:
        assert self.findings.result.added_value is not None
        return self.findings.result.added_value

    @property
    def errors(self) -> dict[str, result.Estimate]:
        return {
            "Covariates alone": self.added.covariates_alone,
            "Genes alone": self.added.genes_alone,
            "Both": self.findings.result.headline(),
        }

    def summary(self) -> dict[str, Any]:
        if not self.applies:
            return {"added_value": None}
        comparison = {
            **figures_of(self.added.gain),
            "measure": self.added.measure,
            "shown": bool(self.added.gain.shown),
            "covariates": list(self.added.covariates),
        }
        errors = {name.lower().replace(" ", "_"): figures_of(error) for name, error in self.errors.items()}
        return {"added_value": comparison | errors}

    def files(self) -> dict[str, str]:
        rows = [[name, self.findings.metric, *figures_of(error).values()] for name, error in self.errors.items()]
        rows.append(["Gain over the covariates alone", self.added.measure, *self.added.gain])
        return {"added-value.tsv": tsv(["predictor", "measure", "estimate", "low", "high"], rows)}

    def plots(self) -> Plots:
        rows = [forest.Row(name, *error[:3], stands_out=name == "Both") for name, error in self.errors.items()]
        return {"added-value": partial(forest.draw, rows, self.findings.metric, self.errors["Both"].baseline)}

    def methods(self) -> str:
        added = self.added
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

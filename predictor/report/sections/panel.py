"""A panel that a lab can run: its error, the error against its size, and the assay sheet."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from predictor.fitting.readings import UNLOGGED
from predictor.methods import CLASSIFIERS
from predictor.report.findings import Gene
from predictor.report.formats import tsv
from predictor.report.formula import Weights, weights_of
from predictor.report.phrases import counted, with_interval
from predictor.report.plots import error_curve
from predictor.report.sections.base import Plots, Section
from predictor.report.summary import choice_summary, curve_summary
from predictor.result import CurvePoint


class Panel(Section):
    name = "panel"
    label = "Panel"
    file_notes = {
        "assay.tsv": "The panel’s genes, weights and cut-off",
        "panel-curve.tsv": "The error against the panel’s size",
    }
    plot_names = ("panel-curve",)

    @property
    def applies(self) -> bool:
        return bool(self.genes) and (self.stands_alone or not self.is_the_best)

    @property
    def is_the_best(self) -> bool:
        return self.findings.result.panel.candidate == self.findings.result.best.candidate

    @property
    def stands_alone(self) -> bool:
        """Whether it needs no other gene. Otherwise it is just the smallest good candidate of the grid."""
        result = self.findings.result
        return CLASSIFIERS[result.candidates[result.panel.candidate].classifier].needs_only_own_genes

    @property
    def file(self) -> str | None:
        return self.findings.file_of(self.findings.assay)

    @cached_property
    def genes(self) -> list[Gene]:
        genes = self.findings.result.candidate_genes[self.findings.assay]
        return self.findings.genes_in_detail(genes, np.full(len(genes), np.nan), taken=set(genes.tolist()))

    @cached_property
    def weights(self) -> Weights | None:
        return weights_of(self.findings, self.file) if self.file and self.stands_alone else None

    def role(self, gene: Gene) -> str:
        return "reference" if self._parameter("references")[gene.rank - 1] else "marker"

    @property
    def pseudo_shares(self) -> list[float]:
        """What each gene's value gives to the pseudo-count; none if the values need no logarithm."""
        is_unlogged = self.findings.predictors[self.file or ""].model.data_type in UNLOGGED
        return self._parameter("pseudo_shares") if is_unlogged else []

    def summary(self) -> dict[str, Any]:
        result = self.findings.result
        curve = curve_summary(result.panel_curve, "n_genes")
        return {"panel": choice_summary(self.findings, result.panel) | {"curve": curve}}

    def files(self) -> dict[str, str]:
        files = {"assay.tsv": self._assay_sheet(self.weights)} if self.weights else {}
        if curve := self.findings.result.panel_curve:
            files["panel-curve.tsv"] = tsv(["n_genes", *CurvePoint._fields[1:]], curve)
        return files

    def plots(self) -> Plots:
        result = self.findings.result
        label = "Genes in the panel"
        draw = partial(error_curve.draw, result.panel_curve, label, self.findings.metric, result.headline().baseline)
        return {"panel-curve": draw} if len(result.panel_curve) > 1 else {}

    def methods(self) -> str:
        findings = self.findings
        panel = findings.result.panel
        if self.is_the_best:
            return "The panel reads only its own genes; the transform served to shortlist them."
        classifier = CLASSIFIERS[findings.result.candidates[panel.candidate].classifier]
        return (
            f"Small panels were built too, as {classifier.description}, and the smallest within one standard error of "
            f"the best had {counted(len(self.genes), 'gene')}. {findings.judged_as(panel)}, its {findings.metric} was "
            f"{with_interval(findings.result.headline(panel))}."
        )

    def _parameter(self, name: str) -> list[float]:
        parameters = self.findings.predictors[self.file or ""].model.parameters
        return parameters[name].tolist() if parameters else []

    def _assay_sheet(self, weights: Weights) -> str:
        columns = [f"weight {name}" for name in weights.columns]
        shares: Sequence[float | None] = self.pseudo_shares or [None] * len(self.genes)
        rows: list[list[Any]] = [
            [gene.gene, *row, share, gene.symbol, self.role(gene), gene.direction, gene.stand_ins]
            for gene, row, share in zip(self.genes, weights.genes.values(), shares, strict=True)
        ]
        rows += [[name, *row, None, None, "covariate", None, None] for name, row in weights.covariates.items()]
        rows.append(["(cut-off)", *(-intercept for intercept in weights.intercepts), *[None] * 5])
        return tsv(["gene", *columns, "pseudo_share", "symbol", "role", "direction", "stand_ins"], rows)

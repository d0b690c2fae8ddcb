"""Which genes? The signature, and the predictor's formula or rules."""

from functools import cached_property, partial
from typing import Any

from predictor.report.contents import PREDICTOR
from predictor.report.findings import MOST_WITH_STAND_INS, Gene
from predictor.report.formats import tsv
from predictor.report.formula import Weights, weights_of
from predictor.report.listing import Heading, Listing, Row
from predictor.report.phrases import percent
from predictor.report.plots import heat_map
from predictor.report.rule_table import RuleTable, rule_table
from predictor.report.sections.base import Plots, Section
from predictor.report.summary import candidate_summary


class Genes(Section):
    name = "genes"
    label = "Which genes?"
    file_notes = {
        "genes.tsv": "The signature",
        "formula.tsv": "The predictor’s weights",
        "main-rules.tsv": "The main predictor’s rules",
    }
    plot_names = ("heat-map",)
    most_with_stand_ins = MOST_WITH_STAND_INS

    @cached_property
    def weights(self) -> Weights | None:
        return weights_of(self.findings, PREDICTOR)

    @cached_property
    def rules(self) -> RuleTable | None:
        return rule_table(self.findings, PREDICTOR, "main-rules.tsv")

    @property
    def listing(self) -> Listing:
        headings = [
            Heading("Rank", "number"),
            Heading("Gene", "name"),
            Heading("Direction", "wraps"),
            Heading("Effect size", "number"),
            Heading("Selected", "number"),
            Heading("Stand-ins", "gene-list"),
        ]
        return Listing("gene-table", "signature gene", headings, list(map(_row, self.findings.genes)))

    def summary(self) -> dict[str, Any]:
        result = self.findings.result
        return {
            "best": candidate_summary(self.findings, result.best.candidate),
            "saved": {"file": PREDICTOR, **candidate_summary(self.findings, result.saved)},
        }

    def files(self) -> dict[str, str]:
        files = {"genes.tsv": tsv(Gene._fields, self.findings.genes)}
        if weights := self.weights:
            terms = [("(intercept)", weights.intercepts), *weights.covariates.items(), *weights.genes.items()]
            files["formula.tsv"] = tsv(["gene", *weights.columns], ([name, *row] for name, row in terms))
        if self.rules:
            files[self.rules.file] = self.rules.text
        return files

    def plots(self) -> Plots:
        findings = self.findings
        by_direction = sorted(findings.genes[: heat_map.MOST_GENES], key=lambda gene: gene.direction)
        top = [findings.signature[gene.rank - 1] for gene in by_direction]
        draw = partial(heat_map.draw, findings.values[:, top], [*map(findings.named, top)], findings.dataset)
        return {"heat-map": draw} if top else {}


def _row(gene: Gene) -> Row:
    name = (gene.symbol, gene.gene) if gene.symbol else gene.gene
    effect = f"{gene.effect_size:.1f}".replace("inf", "∞")
    return Row([str(gene.rank), name, gene.direction, effect, percent(gene.selected_share, 0), gene.stand_ins or "–"])

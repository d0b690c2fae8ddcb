"""The gene-pair predictor, which calls one sample from any lab."""

from functools import cached_property
from typing import Any

from predictor.fitting.classifiers.pairs import Rule, rules
from predictor.methods import CLASSIFIERS
from predictor.report.formats import tsv
from predictor.report.listing import Heading, Listing, Row
from predictor.report.phrases import counted, percent, with_interval
from predictor.report.sections.base import Section
from predictor.report.summary import choice_summary
from predictor.result import Choice


class Portable(Section):
    name = "portable"
    label = "Other labs"
    file_notes = {"rules.tsv": "The portable predictor’s rules"}

    @property
    def applies(self) -> bool:
        return self.findings.result.portable is not None

    @property
    def choice(self) -> Choice:
        assert self.findings.result.portable is not None
        return self.findings.result.portable

    @property
    def file(self) -> str:
        return self.findings.file_of(self.choice) or ""

    @cached_property
    def rules(self) -> list[Rule]:
        model = self.findings.predictors[self.file].model
        return rules(model.parameters, model.genes, model.classes) if model.parameters else []

    @cached_property
    def listing(self) -> Listing:
        genes = self.findings.result.candidate_genes[self.choice.candidate].tolist()
        names = {self.findings.dataset.genes[gene]: self.findings.named(gene) for gene in genes}
        headings = [Heading("Rule", "name"), Heading("Votes for", "wraps"), Heading("Share of the vote", "number")]
        rows = [
            Row([f"{names[rule.above]} above {names[rule.below]}", rule.label, percent(rule.weight, 2)])
            for rule in self.rules
        ]
        return Listing("rule-table", "rule", headings, rows)

    def summary(self) -> dict[str, Any]:
        return {"portable": choice_summary(self.findings, self.choice) if self.applies else None}

    def files(self) -> dict[str, str]:
        return {"rules.tsv": tsv(["above", "below", "class", "weight"], self.rules)}

    def methods(self) -> str:
        findings = self.findings
        classifier = CLASSIFIERS[findings.result.candidates[self.choice.candidate].classifier]
        return (
            f"A portable predictor for single samples, with {counted(len(self.rules), 'rule')}, was built as "
            f"{classifier.description}. {findings.judged_as(self.choice)}, its {findings.metric} was "
            f"{with_interval(findings.result.headline(self.choice))}."
        )

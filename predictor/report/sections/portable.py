"""The gene-pair predictor, which calls one sample from any lab."""

from functools import cached_property
from typing import Any

from predictor.methods import CLASSIFIERS
from predictor.report.contents import PORTABLE_PREDICTOR
from predictor.report.phrases import counted, with_interval
from predictor.report.rule_table import RuleTable, rule_table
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

    @cached_property
    def rules(self) -> RuleTable | None:
        return rule_table(self.findings, PORTABLE_PREDICTOR, "rules.tsv")

    @property
    def n_rules(self) -> int:
        return len(self.rules.listing.rows) if self.rules else 0

    def summary(self) -> dict[str, Any]:
        return {"portable": choice_summary(self.findings, self.choice) if self.applies else None}

    def files(self) -> dict[str, str]:
        return {self.rules.file: self.rules.text} if self.rules else {}

    def methods(self) -> str:
        findings = self.findings
        classifier = CLASSIFIERS[findings.result.candidates[self.choice.candidate].classifier]
        return (
            f"A portable predictor for single samples, with {counted(self.n_rules, 'rule')}, was built as "
            f"{classifier.description}. {findings.judged_as(self.choice)}, its {findings.metric} was "
            f"{with_interval(findings.result.headline(self.choice))}."
        )

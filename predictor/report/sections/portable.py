"""The gene-pair predictor, which calls one sample from any lab."""

from functools import cached_property
from typing import Any

from predictor.methods import CLASSIFIERS
from predictor.report.contents import PORTABLE_PREDICTOR
from predictor.report.phrases import counted, with_interval
from predictor.report.rule_table import RuleTable, rule_table
from predictor.report.sections.base import OptionalSection
from predictor.report.summary import choice_summary
from predictor.result import Choice


class Portable(OptionalSection[Choice]):
    key = "portable"
    name = "portable"
    label = "Other labs"
    file_notes = {"rules.tsv": "The portable predictor’s rules"}

    @cached_property
    def rules(self) -> RuleTable | None:
        return rule_table(self.findings, PORTABLE_PREDICTOR, "rules.tsv")

    @property
    def n_rules(self) -> int:
        return len(self.rules.listing.rows) if self.rules else 0

    def part_summary(self) -> dict[str, Any]:
        return choice_summary(self.findings, self.part)

    def files(self) -> dict[str, str]:
        return {self.rules.file: self.rules.text} if self.rules else {}

    def methods(self) -> str:
        findings = self.findings
        classifier = CLASSIFIERS[findings.result.candidates[self.part.candidate].classifier]
        return (
            f"A portable predictor for single samples, with {counted(self.n_rules, 'rule')}, was built as "
            f"{classifier.description}. {findings.judged_as(self.part)}, its {findings.metric} was "
            f"{with_interval(findings.result.headline(self.part))}."
        )

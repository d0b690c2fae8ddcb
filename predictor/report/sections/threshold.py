"""The operating point: a threshold that is locked into the predictor."""

from typing import Any

from predictor.report.formats import tsv
from predictor.report.phrases import with_interval
from predictor.report.sections.base import OptionalSection
from predictor.report.summary import figures_of
from predictor.result import OperatingPoint


class Threshold(OptionalSection[OperatingPoint]):
    key = "operating_point"
    name = "threshold"
    label = "Threshold"
    file_notes = {"operating-point.tsv": "The rates at the locked threshold"}

    @property
    def target(self) -> str:
        return f"{100 * self.part.target:g}% {self.part.rate}"

    def part_summary(self) -> dict[str, Any]:
        point = self.part
        rule = {"rate": point.rate, "target": float(point.target), "threshold": float(point.threshold)}
        rates = {"sensitivity": figures_of(point.sensitivity), "specificity": figures_of(point.specificity)}
        return rule | rates

    def files(self) -> dict[str, str]:
        rows = [
            [rate, *getattr(self.part, rate), self.part.target if rate == self.part.rate else None]
            for rate in ("sensitivity", "specificity")
        ]
        return {"operating-point.tsv": tsv(["rate", "estimate", "low", "high", "target"], rows)}

    def methods(self) -> str:
        return (
            f"The threshold for calling {self.findings.result.options.positive} was set for {self.target} on the "
            "inner loop's held-out scores, anew in each outer training part, and locked into the predictor. This rule "
            f"had a held-out sensitivity of {with_interval(self.part.sensitivity)} and a specificity of "
            f"{with_interval(self.part.specificity)}."
        )

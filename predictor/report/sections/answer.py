"""Does it work? The verdict, the headline and the study in brief."""

from typing import Any

from predictor.report.phrases import percent, with_interval
from predictor.report.sections.base import Section
from predictor.report.summary import choice_error, columns_summary, figures_of
from predictor.report.verdict import design_phrase


class Answer(Section):
    name = "works"
    label = "Does it work?"

    def summary(self) -> dict[str, Any]:
        result = self.findings.result
        dataset = self.findings.dataset
        return {
            "n_samples": len(dataset.samples),
            "n_genes": result.n_genes,
            "classes": dataset.class_sizes,
            "positive": result.options.positive,
            "data_type": dataset.data_type,
            "transform": result.options.transform,
            "reference_genes": list(dataset.reference_genes),
            "columns": columns_summary(dataset),
            "error": choice_error(self.findings, result.best),
            "better_than_baseline": bool(result.is_better),
            "design": result.design
            and {
                "knows": list(result.design.knows),
                "error": figures_of(result.design.error),
                "gain": figures_of(result.design.gain),
                "is_beaten": bool(result.design.is_beaten),
            },
            "warnings": list(result.warnings),
        }

    def methods(self) -> str:
        design = self.findings.result.design
        if design is None:
            return ""
        text = (
            f"On the same splits, a logistic regression that knew only {design_phrase(design)} had "
            f"{self.findings.a_metric} of {with_interval(design.error)}"
        )
        if design.is_beaten:
            return f"{text}."
        return (
            f"{text}, and the genes were not shown to beat it (the design's {self.findings.metric} less theirs: "
            f"{percent(design.gain.estimate)}, {percent(design.gain.low)} to {percent(design.gain.high)})."
        )

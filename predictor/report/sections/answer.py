"""Does it work? The verdict, the headline and the study in brief."""

from typing import Any

from predictor.report.phrases import gain_phrase, with_interval
from predictor.report.sections.base import Section
from predictor.report.summary import choice_error, columns_summary, figures_of
from predictor.report.verdict import design_phrase
from predictor.scoring.gain import MEASURE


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
            f"A logistic regression that knew only {design_phrase(design)} had a held-out {self.findings.metric} of "
            f"{with_interval(design.error)}. The genes' gain over it in {MEASURE} was {gain_phrase(design.gain)}"
        )
        return f"{text}." if design.is_beaten else f"{text}, so they were not shown to beat the study's design."

"""Pieces of `result.json`. It holds no time or path, so the same study and options give the same bytes."""

from collections.abc import Iterable
from typing import Any

from predictor.dataset import Dataset
from predictor.diagnostics.assessment import Assessment
from predictor.report.findings import Findings
from predictor.report.phrases import Interval
from predictor.result import Choice, CurvePoint, Estimate

FORMAT = 1


def figures_of(interval: Interval) -> dict[str, float]:
    return {"estimate": float(interval.estimate), "low": float(interval.low), "high": float(interval.high)}


def curve_summary(points: Iterable[CurvePoint], size_key: str) -> list[dict[str, Any]]:
    return [{size_key: int(point.size), **figures_of(point)} for point in points]


def columns_summary(dataset: Dataset) -> list[dict[str, str]]:
    return [{"name": column.name, "role": column.role} for column in dataset.columns]


def error_summary(error: Estimate, balanced: Estimate) -> dict[str, Any]:
    names = ("balanced", "balanced_low", "balanced_high", "balanced_baseline")
    return dict(zip((*Estimate._fields, *names), map(float, (*error, *balanced)), strict=True))


def assessment_summary(assessment: Assessment) -> dict[str, Any]:
    per_class = {}
    for name, rates in zip(assessment.classes, assessment.rates, strict=True):
        shares = rates._asdict() | {"auc": assessment.auc(name)}
        per_class[name] = {
            figure: share and {key: round(float(value), 9) for key, value in share._asdict().items()}
            for figure, share in shares.items()
        }
    return {"confusion": assessment.confusion.round(9).tolist(), "per_class": per_class}


def choice_error(findings: Findings, choice: Choice) -> dict[str, Any]:
    how = {"metric": findings.result.options.metric, "method": choice.method}
    return error_summary(choice.error, choice.balanced) | how


def choice_summary(findings: Findings, choice: Choice) -> dict[str, Any]:
    judged = {"file": findings.file_of(choice.candidate), "error": choice_error(findings, choice)}
    return judged | candidate_summary(findings, choice.candidate)


def candidate_summary(findings: Findings, index: int) -> dict[str, Any]:
    candidate = findings.result.candidates[index]
    return {
        "id": candidate.id,
        **candidate._asdict(),
        "search_error": float(findings.result.search_errors[index]),
        "holds_training_values": candidate.holds_training_values,
        "genes": findings.genes_of(index),
    }

"""`result.json`. It holds no time, path or file name, so the same study and options give the same bytes."""

from typing import Any

from predictor.diagnostics.assessment import Assessment
from predictor.report.contents import PANEL_PREDICTOR, PREDICTOR
from predictor.report.findings import Findings
from predictor.result import Choice, Estimate

FORMAT = 1


def result_summary(findings: Findings) -> dict[str, Any]:
    result, dataset = findings.result, findings.dataset
    panel_file = PREDICTOR if result.panel.candidate == result.saved else PANEL_PREDICTOR
    return {
        "format": FORMAT,
        "n_samples": len(dataset.samples),
        "n_genes": result.n_genes,
        "classes": dataset.class_sizes,
        "positive": result.options.positive,
        "transform": result.options.transform,
        "error": _error(findings, result.best),
        "better_than_baseline": bool(result.is_better),
        "permutations": len(result.permutation_errors),
        "permutation_p": result.permutation_p,
        "warnings": list(result.warnings),
        **assessment_summary(findings.assessment),
        "best": _candidate(findings, result.best.candidate),
        "saved": {"file": PREDICTOR, **_candidate(findings, result.saved)},
        "panel": {
            "file": panel_file if findings.has_panel or panel_file == PREDICTOR else None,
            "error": _error(findings, result.panel),
            **_candidate(findings, result.panel.candidate),
        },
    }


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


def _error(findings: Findings, choice: Choice) -> dict[str, Any]:
    result = findings.result
    return error_summary(choice.error, choice.balanced) | {"metric": result.options.metric, "method": result.method}


def _candidate(findings: Findings, index: int) -> dict[str, Any]:
    candidate = findings.result.candidates[index]
    return {
        "id": candidate.id,
        **candidate._asdict(),
        "search_error": float(findings.result.search_errors[index]),
        "holds_training_values": candidate.holds_training_values,
        "genes": findings.genes_of(index),
    }

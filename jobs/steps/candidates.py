"""Candidates as the site and the API list them."""

from typing import Any

from predictor.report.phrases import describe
from predictor.result import Result


def candidate_labels(result: Result) -> dict[str, str]:
    """By id, lowest search error first."""
    order = result.search_errors.argsort(kind="stable")
    return {result.candidates[index].id: _label(result, index) for index in order}


def predictor_entry(result: Result, index: int, file: str) -> dict[str, Any]:
    """An item of `Job.predictors`."""
    candidate = result.candidates[index]
    return {
        "file": file,
        "candidate": candidate.id,
        "label": _label(result, index),
        "holds_training_values": candidate.holds_training_values,
        "role": {result.panel.candidate: "panel", result.best.candidate: "best"}.get(index, "picked"),
    }


def _label(result: Result, index: int) -> str:
    return describe(result.candidates[index], len(result.candidate_genes[index]), result.options.positive)

"""Candidates as the site and the API list them."""

from typing import Any

from predictor.report import distinct_candidates, saved_predictors
from predictor.report.phrases import describe
from predictor.result import Result


def candidate_labels(result: Result) -> dict[str, str]:
    """By id, in the order of the report's table. One that only repeats another has no label, and is in no menu."""
    labels = {result.candidates[index].id: _label(result, index) for index in distinct_candidates(result)}
    return labels | {candidate.id: "" for candidate in result.candidates if candidate.id not in labels}


def saved_entries(result: Result) -> list[dict[str, Any]]:
    """`Job.predictors` for the predictors that a search writes."""
    return [predictor_entry(result, saved.candidate, saved.file, saved.role) for saved in saved_predictors(result)]


def predictor_entry(result: Result, index: int, file: str, role: str = "") -> dict[str, Any]:
    """An item of `Job.predictors`."""
    role = role or ("best" if index == result.best.candidate else "picked")
    return {"file": file, "candidate": result.candidates[index].id, "label": _label(result, index), "role": role}


def _label(result: Result, index: int) -> str:
    return describe(result.candidates[index], len(result.candidate_genes[index]), result.options.positive)

"""Candidates as the site and the API list them."""

from pathlib import Path
from typing import Any

from predictor.report.contents import PANEL_PREDICTOR, PREDICTOR
from predictor.report.phrases import describe
from predictor.result import Result


def candidate_labels(result: Result) -> dict[str, str]:
    """By id, lowest search error first."""
    order = result.search_errors.argsort(kind="stable")
    return {result.candidates[index].id: _label(result, index) for index in order}


def saved_entries(result: Result, folder: Path) -> list[dict[str, Any]]:
    """`Job.predictors` for the predictors that a search wrote to `folder`."""
    written = {PREDICTOR: result.saved, PANEL_PREDICTOR: result.panel.candidate}
    if result.portable:
        written["portable-predictor.json"] = result.portable.candidate
    return [predictor_entry(result, index, file) for file, index in written.items() if (folder / file).exists()]


def predictor_entry(result: Result, index: int, file: str) -> dict[str, Any]:
    """An item of `Job.predictors`."""
    choices = {"best": result.best, "panel": result.panel, "portable": result.portable}
    return {
        "file": file,
        "candidate": result.candidates[index].id,
        "label": _label(result, index),
        "role": next((role for role, choice in choices.items() if choice and choice.candidate == index), "picked"),
    }


def _label(result: Result, index: int) -> str:
    return describe(result.candidates[index], len(result.candidate_genes[index]), result.options.positive)

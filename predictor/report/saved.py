"""The predictors that a search saves."""

from typing import Literal, NamedTuple

from predictor.report.contents import PANEL_PREDICTOR, PORTABLE_PREDICTOR, PREDICTOR
from predictor.result import Result


class SavedPredictor(NamedTuple):
    file: str
    candidate: int  # index into Result.candidates
    role: Literal["best", "picked", "panel", "portable"]  # "picked" if the user named it in place of the best


def saved_predictors(result: Result) -> list[SavedPredictor]:
    """One for each file that `write_result` saves, with `predictor.json` first."""
    saved = [SavedPredictor(PREDICTOR, result.saved, "best" if result.saved == result.best.candidate else "picked")]
    if result.panel.candidate not in (result.best.candidate, result.saved):
        saved.append(SavedPredictor(PANEL_PREDICTOR, result.panel.candidate, "panel"))
    if result.portable:
        saved.append(SavedPredictor(PORTABLE_PREDICTOR, result.portable.candidate, "portable"))
    return saved

"""The files and pages of a result or a prediction. Jinja is imported only once a page is made."""

from predictor.report.candidate_order import distinct_candidates
from predictor.report.prediction_files import predictions_tsv, write_prediction
from predictor.report.result_files import redraw_result, write_pngs, write_result
from predictor.report.saved import saved_predictors
from predictor.report.verdict import verdict_sentence

__all__ = [
    "distinct_candidates",
    "predictions_tsv",
    "redraw_result",
    "saved_predictors",
    "verdict_sentence",
    "write_pngs",
    "write_prediction",
    "write_result",
]

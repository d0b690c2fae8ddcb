"""The files and pages of a result or a prediction. Matplotlib and Jinja are imported only once a page is made."""

from predictor.report.prediction_files import predictions_tsv, write_prediction
from predictor.report.result_files import write_page, write_pngs, write_result

__all__ = ["predictions_tsv", "write_page", "write_pngs", "write_prediction", "write_result"]

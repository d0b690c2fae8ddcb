"""From tables and the user's choices to a dataset that respects the study's design."""

from predictor.study.design import build_dataset
from predictor.study.summary import Summary, describe
from predictor.study.text import summary_text

__all__ = ["Summary", "build_dataset", "describe", "summary_text"]

"""From a table and the user's choices to a dataset that respects the study's design."""

from predictor.study.build import build_dataset
from predictor.study.summary import Summary, describe

__all__ = ["Summary", "build_dataset", "describe"]

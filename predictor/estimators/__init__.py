"""Prophet for scikit-learn users. `X` is samples x genes, as an array or a DataFrame, and may have gaps."""

from predictor.estimators.steps import GeneClassifier, GeneRanker
from predictor.estimators.whole_search import ProphetClassifier

__all__ = ["GeneClassifier", "GeneRanker", "ProphetClassifier"]

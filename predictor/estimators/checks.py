"""Input checks that the estimators share."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from predictor.arrays import Array, Floats
from predictor.read import Table, limits

_NUMBERS = {"dtype": np.float64, "ensure_all_finite": "allow-nan", "accept_sparse": "csr"}


class GeneEstimator(BaseEstimator):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags

    def _training_data(self, X: Any, y: Any) -> tuple[Floats, Array]:
        values, labels = validate_data(self, with_text_ids(X), y, **_NUMBERS)
        check_classification_targets(labels)
        if len(np.unique(labels)) < 2:
            raise ValueError("y has only one class, and a predictor needs at least two.")
        return _dense(values), labels

    def _new_data(self, X: Any) -> Floats:
        check_is_fitted(self)
        return _dense(validate_data(self, with_text_ids(X), reset=False, **_NUMBERS))


def is_anndata(X: Any) -> bool:
    return hasattr(X, "obs_names")


def with_text_ids(X: Any) -> Any:
    """scikit-learn takes only text for names, and would match Entrez ids by their position."""
    if is_anndata(X):
        table = Table.from_frame(X)
        return pd.DataFrame(table.values, table.samples, table.genes)
    return X.rename(columns=str) if isinstance(X, pd.DataFrame) else X


def _dense(values: Any) -> Floats:
    if issparse(values):
        limits.check_shape(*values.shape)
        return values.toarray()
    return values

"""Input checks that the estimators share."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from predictor.arrays import Array, Floats

_NUMBERS = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


class GeneEstimator(BaseEstimator):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        return tags

    def _training_data(self, X: Any, y: Any) -> tuple[Floats, Array]:
        values, labels = validate_data(self, X, y, **_NUMBERS)
        check_classification_targets(labels)
        if len(np.unique(labels)) < 2:
            raise ValueError("y has only one class, and a predictor needs at least two.")
        return values, labels

    def _new_data(self, X: Any) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **_NUMBERS)

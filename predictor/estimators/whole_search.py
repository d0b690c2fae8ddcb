"""The whole search as one estimator."""

import warnings
from dataclasses import dataclass, field, fields, make_dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from predictor.arrays import Array, Floats
from predictor.errors import InputError
from predictor.estimators.checks import GeneEstimator
from predictor.messages import listing
from predictor.options import Options
from predictor.predict import Prediction, build_predictor
from predictor.read import Table
from predictor.report import write_result
from predictor.search import search
from predictor.study import build_dataset

# `y` and `groups` stand in for the options that name columns. To scikit-learn, `transform` means a method.
_OPTIONS = {
    "value_transform" if option.name == "transform" else option.name: option
    for option in fields(Options)
    if option.name not in ("class_column", "group_column")
}
_WithOptions: Any = make_dataclass(
    "_WithOptions",
    [(name, Any, field(default=option.default)) for name, option in _OPTIONS.items()],
    repr=False,
    eq=False,
    kw_only=True,
)


@dataclass(repr=False, eq=False, kw_only=True)
class ProphetClassifier(ClassifierMixin, GeneEstimator, _WithOptions):
    """Search for the best predictor, estimate its error, and fit it. The parameters are those of `prophet train`,
    with `value_transform` for `--transform`.

    After `fit`: `error_` (the headline with its interval and baseline), `genes_`, `candidate_`, `result_`,
    `predictor_` and `dataset_`.

    >>> model = ProphetClassifier(preset="prophet", sizes=[10, 50]).fit(X, y)
    >>> model.error_.estimate, model.predict_proba(new)
    """

    threads: int | None = None
    allow_missing_genes: bool = False
    allow_other_scale: bool = False

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`groups` names each sample's patient or batch. Like `y`, it is matched to the rows by position."""
        values, labels = self._training_data(X, y)
        samples = X.index if isinstance(X, pd.DataFrame) and X.index.is_unique else None
        genes, groups = getattr(self, "feature_names_in_", None), None if groups is None else np.asarray(groups)
        table = Table.from_frame(values, labels.astype(str), groups, genes=genes, samples=samples)
        options = Options.parse({option.name: getattr(self, name) for name, option in _OPTIONS.items()})
        self.dataset_ = build_dataset(table, options)
        self.result_ = search(self.dataset_, options, self.threads)
        self.predictor_ = build_predictor(self.result_, self.dataset_)
        self.error_, self.genes_ = self.result_.headline(), self.predictor_.model.genes
        self.candidate_ = self.predictor_.model.candidate

        # Prophet orders classes as text, and scikit-learn by value.
        classes = np.unique(labels)
        places = {name: place for place, name in enumerate(self.dataset_.classes)}
        order = np.array([places.get(name.strip(), -1) for name in classes.astype(str)])
        self.classes_, self._order = classes[order >= 0], order[order >= 0]
        if sorted(self._order) != list(range(len(places))):
            raise InputError(
                f"Some labels differ only in their spacing: {listing(list(map(repr, classes)))}.", "labels"
            )
        return self

    def prediction(self, X: Any) -> Prediction:
        """The calls with their flags and warnings. A DataFrame's genes are matched by name, in any order."""
        check_is_fitted(self)
        genes = getattr(self, "feature_names_in_", None)
        if genes is not None and isinstance(X, pd.DataFrame):
            table = Table.from_frame(X.select_dtypes("number").reset_index(drop=True))
        else:
            table = Table.from_frame(self._new_data(X), genes=genes)
        return self.predictor_.predict(
            table, allow_missing_genes=self.allow_missing_genes, allow_other_scale=self.allow_other_scale
        )

    def predict(self, X: Any) -> Array:
        """A sample with too many gaps gets no call. If there is one, the array is masked there."""
        probabilities = self.predict_proba(X)
        calls, no_call = self.classes_[probabilities.argmax(axis=1)], np.isnan(probabilities[:, 0])
        return np.ma.masked_array(calls, no_call) if no_call.any() else calls

    def predict_proba(self, X: Any) -> Floats:
        """Samples x `classes_`, with NaN for a sample that gets no call."""
        prediction = self.prediction(X)
        if None in prediction.calls:
            warnings.warn("Some samples get no call: over 20% of their signature genes are blank.", stacklevel=2)
        return prediction.probabilities[:, self._order]

    def save(self, folder: str | Path) -> None:
        """Write what `prophet train` writes."""
        check_is_fitted(self)
        write_result(self.result_, self.dataset_, folder)

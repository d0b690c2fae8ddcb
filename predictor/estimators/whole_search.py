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
from predictor.biology import Annotation
from predictor.biology.ids import GeneMap
from predictor.errors import InputError
from predictor.estimators.checks import GeneEstimator, is_anndata, with_text_ids
from predictor.messages import listing
from predictor.options import SPECS, Options
from predictor.predict import Prediction, build_predictor
from predictor.read import Table
from predictor.read.names import CLASS_COLUMN, GROUP_COLUMN
from predictor.report import write_result
from predictor.search import search
from predictor.study import build_dataset

# `y` stands in for the class column, and no file is read. To scikit-learn, `transform` means a method.
_OPTIONS = {
    "value_transform" if option.name == "transform" else option.name: option
    for option in fields(Options)
    if option.name != "class_column" and SPECS[option.name].section != "reading"
}
_PREDICT_OPTIONS = ("align", "prevalence", "allow_missing_genes", "allow_other_scale")
_COHORT_COLUMN = "cohort"
_WithOptions: Any = make_dataclass(
    "_WithOptions",
    [(name, Any, field(default=option.default)) for name, option in _OPTIONS.items()],
    repr=False,
    eq=False,
    kw_only=True,
)


@dataclass(repr=False, eq=False, kw_only=True)
class ProphetClassifier(ClassifierMixin, GeneEstimator, _WithOptions):
    """Search for the best predictor, estimate its error by nested resampling, and fit it.

    Parameters
    ----------
    **options
        Those of `prophet train`, such as `preset`, `sizes`, `panel_size` and `operating_point`, with `value_transform`
        for `--transform`. `covariates`, `batch_columns`, `group_column` and `cohort_column` name columns of the sheet.
    threads : int, optional
        By default, one for each core.
    gene_map : mapping of probe to gene, optional
        For matching the genes of new samples.
    align : bool, default=False
        Take each `X` of `predict` for one cohort from another lab or platform.
    prevalence : float, optional
        The positive class's share where the test is used. It changes the probabilities, and not the calls.
    allow_missing_genes, allow_other_scale : bool, default=False
        Flag such samples, where `predict` would raise `Mismatch`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    error_ : Estimate
        The headline: `estimate`, `low`, `high` and `baseline`.
    genes_ : tuple of str
        The signature, best first.
    candidate_ : Candidate
    predictor_ : Predictor
    result_ : Result
    dataset_ : Dataset

    References
    ----------
    Medina, Montaner, Tárraga and Dopazo (2007). Prophet, a web-based tool for class prediction using microarray data.
    Bioinformatics 23(3), 390-391.

    Examples
    --------
    >>> from predictor import example
    >>> from predictor.read import read_table
    >>> train, new = read_table(example.TRAIN), read_table(example.NEW_SAMPLES)
    >>> X = pd.DataFrame(train.values, train.samples, train.genes)
    >>> model = ProphetClassifier(sizes=[10, 100]).fit(X, train.columns["class"])
    >>> model.error_.beats_baseline
    True
    >>> model.predict_proba(pd.DataFrame(new.values, new.samples, new.genes)).shape
    (6, 2)
    """

    threads: int | None = None
    gene_map: GeneMap | None = None
    align: bool = False
    prevalence: float | None = None
    allow_missing_genes: bool = False
    allow_other_scale: bool = False

    def fit(self, X: Any, y: Any, groups: Any = None, cohorts: Any = None, sheet: Any = None) -> Self:
        """Run the search. All arguments are matched to the rows of `X` by position.

        Parameters
        ----------
        X : DataFrame, AnnData, array or sparse matrix of shape (n_samples, n_genes)
            NaN is a gap.
        y : array-like of shape (n_samples,), or the name of a column of the sheet
        groups : array-like of shape (n_samples,), optional
            Each sample's patient. A group stays on one side of every split.
        cohorts : array-like of shape (n_samples,), optional
            Each sample's study or lab. The error is then measured on one whole cohort at a time.
        sheet : DataFrame of shape (n_samples, n_columns), optional
            Covariates, batches and the like. By default, the `obs` of an AnnData.
        """
        sheet = _sheet_of(X, sheet)
        if isinstance(y, str) and sheet is not None:
            y, sheet = sheet[y], sheet.drop(columns=y)
        X = with_text_ids(X)
        values, labels = self._training_data(X, y)
        chosen = {option.name: getattr(self, name) for name, option in _OPTIONS.items()}
        columns = {} if sheet is None else {str(name): np.asarray(column) for name, column in sheet.items()}
        for option, name, cells in (
            ("class_column", CLASS_COLUMN, labels.astype(str)),
            ("group_column", GROUP_COLUMN, groups),
            ("cohort_column", _COHORT_COLUMN, cohorts),
        ):
            if cells is not None:
                columns[name] = np.asarray(cells)
                chosen[option] = name
        if any(cells.shape != labels.shape for cells in columns.values()):
            raise InputError(f"The groups, cohorts and sheet must each have {len(labels):,} rows, as X has.", "labels")
        genes = getattr(self, "feature_names_in_", None)
        table = Table.from_frame(values, pd.DataFrame(columns), genes=genes, samples=_sample_names(X))
        options = Options.parse(chosen)
        self.dataset_ = build_dataset(table, options)
        self.result_ = search(self.dataset_, options, self.threads)
        self.predictor_ = build_predictor(self.result_, self.dataset_, gene_map=self.gene_map)
        self.error_ = self.result_.headline()
        self.genes_ = self.predictor_.model.genes
        self.candidate_ = self.predictor_.model.candidate

        # Prophet orders classes as text, and scikit-learn by value.
        classes = np.unique(labels)
        places = {name: place for place, name in enumerate(self.dataset_.classes)}
        order = np.array([places.get(name.strip(), -1) for name in classes.astype(str)])
        self.classes_ = classes[order >= 0]
        self._order = order[order >= 0]
        if sorted(self._order) != list(range(len(places))):
            raise InputError(
                f"Some labels differ only in their spacing: {listing(list(map(repr, classes)))}.", "labels"
            )
        return self

    def prediction(self, X: Any, sheet: Any = None) -> Prediction:
        """The calls with their flags and warnings. Named genes are matched by name, in any order.

        `sheet` holds the covariates, if the predictor has any.
        """
        check_is_fitted(self)
        sheet = _sheet_of(X, sheet)
        X = with_text_ids(X)
        genes = getattr(self, "feature_names_in_", None)
        if genes is not None and isinstance(X, pd.DataFrame):
            numbers = X.select_dtypes("number")
            genes = numbers.columns
            values = numbers.to_numpy(float, na_value=np.nan)
        else:
            values = self._new_data(X)
        needed = self.predictor_.covariates.names if self.predictor_.covariates else []
        columns = None if sheet is None else sheet.rename(columns=str).filter(needed).reset_index(drop=True)
        table = Table.from_frame(values, columns, genes=genes, samples=_sample_names(X))
        options = {name: getattr(self, name) for name in _PREDICT_OPTIONS}
        return self.predictor_.predict(table, gene_map=self.gene_map, **options)

    def predict(self, X: Any, sheet: Any = None) -> Array:
        """The calls, of shape (n_samples,). If a sample has too many gaps to be called, the array is masked there."""
        prediction = self._warned_prediction(X, sheet)
        places = {prediction.classes[k]: place for place, k in enumerate(self._order)}
        calls = self.classes_[[places.get(str(call), 0) for call in prediction.calls]]
        no_call = np.array([call is None for call in prediction.calls])
        return np.ma.masked_array(calls, no_call) if no_call.any() else calls

    def predict_proba(self, X: Any, sheet: Any = None) -> Floats:
        """Of shape (n_samples, n_classes), in the order of `classes_`, with NaN for a sample that gets no call."""
        return self._warned_prediction(X, sheet).probabilities[:, self._order]

    def save(self, folder: str | Path) -> None:
        """Write what `prophet train` writes."""
        check_is_fitted(self)
        write_result(self.result_, self.dataset_, folder, Annotation(gene_map=self.gene_map))

    def _warned_prediction(self, X: Any, sheet: Any) -> Prediction:
        prediction = self.prediction(X, sheet)
        if None in prediction.calls:
            warnings.warn("Some samples get no call: too many of their signature genes are blank.", stacklevel=3)
        return prediction


def _sheet_of(X: Any, sheet: Any) -> pd.DataFrame | None:
    if sheet is None:
        return X.obs if is_anndata(X) else None
    return pd.DataFrame(sheet)


def _sample_names(X: Any) -> Any:
    """Row numbers are no names."""
    is_named = isinstance(X, pd.DataFrame) and X.index.is_unique and not isinstance(X.index, pd.RangeIndex)
    return X.index if is_named else None

"""The rankers and classifiers on their own, as steps of a `Pipeline`. They take values as given, with no transform."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from predictor.arrays import Array, Floats
from predictor.candidate import Candidate
from predictor.dataset import Dataset
from predictor.estimators.checks import GeneEstimator, with_text_ids
from predictor.fitting.model import fit_model
from predictor.fitting.problem import Problem
from predictor.methods import CLASSIFIERS, OWN, PICKS_OWN_GENES, RANKERS
from predictor.metrics import metric_name
from predictor.options import Options
from predictor.read.names import numbered


class _Step(GeneEstimator):
    def _prepare(self, X: Any, y: Any, **options: Any) -> tuple[Dataset, Options, Array]:
        """The dataset, whose genes and classes keep the order of `X` and of `np.unique(y)`, and those classes."""
        values, labels = self._training_data(X, y)
        classes, codes = np.unique(labels, return_inverse=True)
        names = numbered("C", len(classes))
        genes = numbered("G", values.shape[1])
        samples = numbered("S", len(values))
        dataset = Dataset(values, genes, samples, tuple(names[code] for code in codes), data_type="log")
        return dataset, Options.parse({"transform": "none"} | options).resolved(len(classes)), classes


class GeneRanker(SelectorMixin, _Step):
    """Keep the genes that best tell the classes apart.

    Parameters
    ----------
    ranker : {"f-ratio", "t-test", "wilcoxon", "info-gain", "sam"}, default="f-ratio"
    n_genes : int, default=50
        How many to keep. Fewer are kept if fewer vary.
    direction : {"all", "up", "down"}, default="all"
        With two classes, keep only the genes that are higher, or lower, in the later one.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        Every gene's score. Higher is better.
    ranking_ : ndarray of shape (n_kept,)
        The columns of the kept genes, best first.

    Examples
    --------
    >>> from predictor import example
    >>> from predictor.read import read_table
    >>> table = read_table(example.TRAIN)
    >>> X, y = table.values, table.columns["class"]
    >>> GeneRanker("wilcoxon", n_genes=20).fit_transform(X, y).shape
    (32, 20)
    """

    def __init__(self, ranker: str = "f-ratio", n_genes: int = 50, direction: str = "all") -> None:
        self.ranker = ranker
        self.n_genes = n_genes
        self.direction = direction

    def fit(self, X: Any, y: Any = None) -> Self:
        dataset, options, _ = self._prepare(X, y, rankers=self.ranker, sizes=self.n_genes, directions=self.direction)
        problem = Problem(dataset, options)
        training = problem.training(dataset.y, np.ones_like(dataset.y))
        self.ranking_ = problem.genes[problem.chooser.genes(training, self.ranker, self.direction, int(self.n_genes))]
        self.scores_ = np.zeros(len(dataset.genes))
        self.scores_[problem.genes] = training.learn(RANKERS[self.ranker].load()).clip(0)
        return self

    def transform(self, X: Any) -> Any:
        """The kept columns of `X`, which must have the genes of `fit` in the same order."""
        return super().transform(with_text_ids(X))

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.ranking_)


class GeneClassifier(ClassifierMixin, _Step):
    """One classifier, on all the genes that it is given or on the best of them.

    It has no `predict_proba`: honest probabilities need held-out calls, which `ProphetClassifier` makes.

    Parameters
    ----------
    classifier : str, default="svm-linear"
        Any name of `predictor.methods.CLASSIFIERS`.
    n_genes : int, optional
        Use at most this many genes, chosen by `ranker` unless the classifier picks its own.
    ranker : str, default="f-ratio"
    discretise : bool, default=False
        Replace each gene's value by its level, such as low or high.
    balanced : bool, default=False
        Let every class weigh the same.
    seed : int, default=1

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    ranking_ : ndarray of shape (n_used,)
        The columns of the genes that it uses, best first.
    model_ : Model

    Examples
    --------
    >>> from predictor import example
    >>> from predictor.read import read_table
    >>> table = read_table(example.TRAIN)
    >>> X, y = table.values, table.columns["class"]
    >>> GeneClassifier("pam", ranker="sam", n_genes=30).fit(X, y).predict(X[:2]).tolist()
    ['ALL', 'ALL']
    """

    def __init__(
        self,
        classifier: str = "svm-linear",
        n_genes: int | None = None,
        ranker: str = "f-ratio",
        discretise: bool = False,
        balanced: bool = False,
        seed: int = 1,
    ) -> None:
        self.classifier = classifier
        self.n_genes = n_genes
        self.ranker = ranker
        self.discretise = discretise
        self.balanced = balanced
        self.seed = seed

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # Blind to a sample's amount of RNA, these have one difference to go on in scikit-learn's two features.
        method = CLASSIFIERS.get(self.classifier)
        tags.classifier_tags.poor_score = bool(method and method.needs_only_own_genes)
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        grid = {"rankers": self.ranker, "classifiers": self.classifier, "sizes": self.n_genes}
        metric = metric_name(bool(self.balanced))
        dataset, options, self.classes_ = self._prepare(X, y, metric=metric, seed=self.seed, **grid)
        own = self.classifier in PICKS_OWN_GENES
        size = int(self.n_genes or len(dataset.genes))
        discretise = bool(self.discretise) and not own
        candidate = Candidate(OWN if own else self.ranker, "all", size, discretise, False, self.classifier)
        self.model_ = fit_model(dataset, options, candidate)
        self.ranking_ = np.searchsorted(dataset.genes, np.array(self.model_.genes, str))
        return self

    def class_scores(self, X: Any) -> Floats:
        """Samples x classes. For `knn` and `forest` these are the shares of the vote."""
        values = self._new_data(X)
        return self.model_.scores(values[:, self.ranking_])

    def decision_function(self, X: Any) -> Floats:
        scores = self.class_scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> Array:
        calls = self.class_scores(X).argmax(axis=1)
        return self.classes_[calls]

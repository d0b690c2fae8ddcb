"""From the genes' scores to a call, where covariates weigh in or a threshold is locked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.dataset import Column, Dataset
from predictor.fitting.covariates import CovariateModel
from predictor.options import Options, Target

_TIE = 1e-6  # scores that are equal on paper, such as shares of a vote, differ by less
_SMOOTHING = 1.7  # set on simulated studies; `python -m benchmarks.claims` measures the rate reached on others


class Decision(NamedTuple):
    """Both parts are learnt from held-out scores, since a model's scores for its own samples flatter it."""

    covariates: CovariateModel | None
    threshold: float | None  # the positive class is called when its score leads the other's by more than this
    positive: int

    @classmethod
    def fit(cls, dataset: Dataset, y: Ints, options: Options, inner_scores: Floats) -> Decision:
        """`inner_scores` is samples x classes, with NaN for a sample outside the training part."""
        is_scored = ~np.isnan(inner_scores[:, 0])
        scores = np.nan_to_num(inner_scores)
        model = None
        if options.covariates:
            columns = dataset.columns_of("covariate")
            model = CovariateModel.fit(columns, y, is_scored.astype(np.int64), options.measure.balanced, scores)
            scores = model.scores(columns, scores)
        positive = dataset.classes.index(options.positive) if options.positive else 1
        target = options.target
        threshold = target and _threshold(_leads(scores, positive)[is_scored], y[is_scored] == positive, target)
        return cls(model, threshold, positive)

    def scores(self, gene_scores: Floats, columns: Sequence[Column]) -> Floats:
        return self.covariates.scores(columns, gene_scores) if self.covariates else gene_scores

    def calls(self, scores: Floats) -> Ints:
        if self.threshold is None:
            return scores.argmax(axis=1)
        return np.where(_leads(scores, self.positive) > self.threshold, self.positive, 1 - self.positive)


def _leads(scores: Floats, positive: int) -> Floats:
    return scores[:, positive] - scores[:, 1 - positive]


def _threshold(leads: Floats, is_positive: Ints, target: Target) -> float:
    side = 1 if target.rate == "sensitivity" else -1
    kept = side * leads[is_positive == (side == 1)]
    # A new value falls below the k-th of n with a chance of k / (n + 1), which is Weibull's quantile. But that rests on
    # one or two samples, and the winner was picked for its scores here, so a smoothed one may be more careful.
    edge = min(np.quantile(kept, 1 - target.share, method="weibull"), _smooth_quantile(kept, 1 - target.share))
    return float(side * (edge - _TIE))


def _smooth_quantile(values: Floats, share: float) -> float:
    """Of a logistic kernel density, by bisection."""
    spread = min(values.std(), np.ptp(np.quantile(values, [0.25, 0.75])) / 1.349)
    width = _SMOOTHING * spread / np.cbrt(len(values)) + _TIE
    low = values.min() - 40 * width
    high = values.max() + 40 * width
    for _ in range(50):
        middle = (low + high) / 2
        if np.tanh((middle - values) / width).mean() < 2 * share - 1:
            low = middle
        else:
            high = middle
    return float(low)

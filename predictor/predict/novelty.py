"""Whether a sample is unlike the training data.

Three measures compare it with its nearest class centre. Each has a limit, set by how training samples fare when
they are held out:

- distance: the mean squared difference over the reference genes, in within-class SDs;
- disorder: that distance over what it would be if the sample's values were shuffled across genes;
- signature: the distance over the signature genes alone.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.predict import fields
from predictor.predict.reference import SMALLEST_SPREAD
from predictor.study.sketch import centred, column_means

_FOLDS = 10
_DEVIATIONS = 3.0
_QUANTILE = 0.98
# The signature was chosen on the training samples, which therefore lie closer to their centres than new ones will.
_SIGNATURE_MARGIN = 3.0
_FEWEST_GENES = 100  # or half of the reference, if that is fewer


@dataclass(frozen=True, eq=False)
class Novelty:
    centres: Floats  # classes x reference genes
    spreads: Floats
    limits: Floats  # of the three measures

    @classmethod
    def fit(cls, values: Floats, y: Ints, units: Ints, n_signature: int) -> "Novelty":
        filled, n_classes = centred(values) + column_means(values), int(y.max()) + 1
        measures, folds = np.empty((len(y), 3)), _folds(y, units)
        for fold in np.unique(folds):
            held = folds == fold
            centres, spreads = _classes(filled[~held], y[~held], n_classes)
            measures[held] = _measure(values[held], centres, spreads, n_signature)
        distance, disorder, signature = (_limit(column) for column in measures.T)
        # A shuffled sample's disorder is about 1. Halfway to that adds next to no false alarms to the distance's.
        limits = np.array([distance, max(disorder, (disorder + 1) / 2), signature * _SIGNATURE_MARGIN])
        return cls(*map(fields.rounded, (*_classes(filled, y, n_classes), limits)))

    def flags(self, values: Floats, n_signature: int) -> Array:
        is_past = _measure(values, self.centres, self.spreads, n_signature) > self.limits
        is_broad = np.count_nonzero(~np.isnan(values[:, n_signature:]), axis=1) >= _FEWEST_GENES
        is_broad |= 2 * np.count_nonzero(~np.isnan(values), axis=1) > values.shape[1]
        return (is_broad & is_past[:, :2].any(axis=1)) | is_past[:, 2]

    def to_dict(self) -> dict[str, Any]:
        return {"centres": self.centres.tolist(), "spreads": self.spreads.tolist(), "limits": self.limits.tolist()}

    @classmethod
    def from_dict(cls, data: Any, n_classes: int, n_genes: int) -> "Novelty":
        return cls(
            fields.numbers(data, "centres", (n_classes, n_genes)),
            fields.numbers(data, "spreads", (n_genes,), SMALLEST_SPREAD),
            fields.numbers(data, "limits", (3,), 0),
        )


def _folds(y: Ints, units: Ints) -> Ints:
    """Whole groups, dealt out class by class."""
    firsts = np.unique(units, return_index=True)[1]
    return np.argsort(np.argsort(y[firsts], kind="stable"))[units] % _FOLDS


def _classes(values: Floats, y: Ints, n_classes: int) -> tuple[Floats, Floats]:
    """Class centres and the pooled SDs, raised a little so that a nearly constant gene cannot decide alone."""
    centres = np.array([column_means(values[y == k] if (y == k).any() else values) for k in range(n_classes)])
    spreads = np.sqrt(((values - centres[y]) ** 2).sum(axis=0) / max(len(y) - n_classes, 1))
    usual = np.median(spreads[spreads > 0]) if spreads.any() else 1.0
    return centres, np.maximum(spreads + usual / 4, SMALLEST_SPREAD)


def _measure(values: Floats, centres: Floats, spreads: Floats, n_signature: int) -> Floats:
    """Samples x the three measures. Each row depends on its own sample alone."""
    known = ~np.isnan(values)
    weights, filled = known / spreads**2, np.where(known, values, 0)
    level = column_means(values.T)[:, None]
    variance = column_means(((values - level) ** 2).T)[:, None]
    sizes = np.maximum([known.sum(axis=1), known[:, :n_signature].sum(axis=1)], 1)
    measures = np.full((len(values), 3), np.inf)
    for centre in centres:
        squares = weights * (filled - centre) ** 2
        total, shuffled = squares.sum(axis=1), (weights * (variance + (level - centre) ** 2)).sum(axis=1)
        found = [
            total / sizes[0],
            total / np.maximum(shuffled, 1e-100),
            squares[:, :n_signature].sum(axis=1) / sizes[1],
        ]
        measures = np.minimum(measures, np.transpose(found))
    return measures


def _limit(measures: Floats) -> float:
    """Above nearly all of these measures, and well above their bulk, since a few samples show little of the tail."""
    logs = np.log(np.clip(measures, 1e-12, 1e12))
    deviation = 1.4826 * np.median(np.abs(logs - np.median(logs)))
    caution = 1 + 10 / len(logs)
    return float(np.exp(max(np.quantile(logs, _QUANTILE), np.median(logs) + _DEVIATIONS * caution * deviation)))

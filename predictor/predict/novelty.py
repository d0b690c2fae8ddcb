"""Whether a sample is unlike the training data.

There are four measures. Each has a limit, set by how the training samples fare when they are held out:

- distance: the mean squared difference from the nearest class centre, in within-class SDs;
- signature: the same over the signature genes alone;
- disorder: the distance over what it would be if the sample's values were shuffled across genes;
- incoherence: how little of the sample lies along the main axes in which genes vary together, where 1 is chance.
  For log ratios, whose genes all have about the same mean and spread, only this shows a shuffle.
"""

from dataclasses import dataclass

import numpy as np

from predictor import stored
from predictor.arrays import Array, Floats, Ints
from predictor.columnwise import centred, column_means
from predictor.predict.reference import SMALLEST_SPREAD, require_spreads
from predictor.scoring.folds import deal_folds

_FOLDS = 5
_MOST_AXES = 8
_SAMPLES_PER_AXIS = 5  # so that an axis is a summary, and never one sample's profile
_MOST_SAMPLES_FOR_AXES = 200
_CLIP = 3  # SDs

_DEVIATIONS = 2.5
_QUANTILE = 0.98
# The signature was chosen on the training samples, which therefore lie closer to their centres than new ones will.
_SIGNATURE_MARGIN = 2.5
_FEWEST_GENES = 100  # or half of the reference, if that is fewer


@dataclass(frozen=True, eq=False)
class Shape:
    """Where the training samples lie, in the reference's genes."""

    centres: Floats  # classes x genes
    middle: Floats
    spreads: Floats
    axes: Floats  # axes x genes, orthonormal


@dataclass(frozen=True, eq=False)
class Novelty(Shape):
    limits: Floats  # of the four measures

    def __post_init__(self) -> None:
        n_genes = len(self.middle)
        stored.require_shape((n_genes,), self.middle, self.spreads)
        stored.require_shape((len(self.centres), n_genes), self.centres)
        stored.require_shape((min(len(self.axes), _MOST_AXES), n_genes), self.axes)
        stored.require_shape((4,), self.limits)
        require_spreads(self.spreads)

    @classmethod
    def fit(cls, values: Floats, y: Ints, units: Ints, n_classes: int, n_signature: int) -> Novelty:
        filled = centred(values) + column_means(values)
        folds = deal_folds(y, units, _FOLDS)
        measures = np.empty((len(y), 4))
        for fold in np.unique(folds):
            held = folds == fold
            measures[held] = _measure(values[held], _shape(filled[~held], y[~held], n_classes), n_signature)
        distance, signature, disorder, incoherence = (_limit(column) for column in measures.T)
        # The last two are about 1 for a shuffled sample. Limits kept near that add few false alarms to the first's.
        limits = [distance, signature * _SIGNATURE_MARGIN, max(disorder, (disorder + 1) / 2), max(incoherence, 0.25)]
        arrays = vars(_shape(filled, y, n_classes)) | {"limits": np.array(limits)}
        return cls(**{name: stored.rounded(array) for name, array in arrays.items()})

    def flags(self, values: Floats, n_signature: int, is_panel: bool = False) -> Array:
        """A panel has only chosen genes, so only the measure that allows for their choice applies."""
        is_past = _measure(values, self, n_signature) > self.limits
        if is_panel:
            return is_past[:, 1]
        known = ~np.isnan(values)
        is_broad = (known[:, n_signature:].sum(axis=1) >= _FEWEST_GENES) | (known.mean(axis=1) > 0.5)
        is_whole = known.mean(axis=1) > 0.8
        return is_past[:, 1] | (is_broad & (is_past[:, 0] | is_past[:, 2])) | (is_whole & is_past[:, 3])


def _shape(values: Floats, y: Ints, n_classes: int) -> Shape:
    middle = values.mean(axis=0)
    centres = np.array([values[y == k].mean(axis=0) if (y == k).any() else middle for k in range(n_classes)])
    spreads = np.sqrt(((values - centres[y]) ** 2).sum(axis=0) / max(len(y) - n_classes, 1))
    # Raised a little, so that a nearly constant gene cannot decide alone.
    spreads = np.maximum(spreads + (np.median(spreads[spreads > 0]) if spreads.any() else 1) / 4, SMALLEST_SPREAD)
    points = _deviations(values[:: 1 + len(values) // _MOST_SAMPLES_FOR_AXES], middle, spreads)
    variances, vectors = np.linalg.eigh(points @ points.T)
    leading = np.flatnonzero(variances > 1e-6)[::-1][: min(_MOST_AXES, len(points) // _SAMPLES_PER_AXIS)]
    return Shape(centres, middle, spreads, (vectors[:, leading] / np.sqrt(variances[leading])).T @ points)


def _deviations(values: Floats, middle: Floats, spreads: Floats) -> Floats:
    """Standardised, without the sample's overall level, which a shuffle keeps."""
    return centred(np.clip((values - middle) / spreads, -_CLIP, _CLIP).T).T


def _measure(values: Floats, shape: Shape, n_signature: int) -> Floats:
    """Samples x the four measures. Each row depends on its own sample alone."""
    known = ~np.isnan(values)
    weights = known / shape.spreads**2
    filled = np.where(known, values, 0)
    level = column_means(values.T)[:, None]
    scatter = column_means(((values - level) ** 2).T) * weights.sum(axis=1)
    size, signature_size = np.maximum([known.sum(axis=1), known[:, :n_signature].sum(axis=1)], 1)
    nearest = np.full((3, len(values)), np.inf)
    for centre in shape.centres:
        squares = weights * (filled - centre) ** 2
        total = squares.sum(axis=1)
        shuffled = scatter + (weights * (level - centre) ** 2).sum(axis=1)
        found = [total / size, squares[:, :n_signature].sum(axis=1) / signature_size, total / (shuffled + 1e-100)]
        nearest = np.minimum(nearest, found)
    points = _deviations(values, shape.middle, shape.spreads)
    by_chance = (points**2).mean(axis=1) * len(shape.axes)
    along_axes = ((points @ shape.axes.reshape(-1, len(shape.middle)).T) ** 2).sum(axis=1)
    return np.column_stack([*nearest, by_chance / (along_axes + 1e-100)])


def _limit(measures: Floats) -> float:
    """Above nearly all of these measures, and well above their bulk, since a few samples show little of the tail."""
    logs = np.log(np.clip(measures, 1e-12, 1e12))
    deviation = 1.4826 * np.median(np.abs(logs - np.median(logs)))
    caution = 1 + 10 / len(logs)
    return float(
        np.exp(min(max(np.quantile(logs, _QUANTILE), np.median(logs) + _DEVIATIONS * caution * deviation), 30))
    )

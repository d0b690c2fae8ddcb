"""Whether new values are on the scale of the training data, and how far a shift or a factor would put them right.

Every figure compares a sample with the class centre that it is most like, so the classes of a file do not matter.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from predictor import stored
from predictor.arrays import Array, Floats
from predictor.columnwise import column_means
from predictor.predict.novelty import Shape
from predictor.predict.reference import Reference

_FEWEST_FOR_STRETCH = 20  # genes
_FEWEST_TO_CORRECT = 50
_DEVIATIONS = 3.5  # a distortion past this many of its usual SDs is no accident

# Distortions below these are harmless, however alike the training samples were.
_LEAST_SHIFT = 0.15  # of the typical gene's SD
_LEAST_STRETCH = 0.1  # in log2

# How far the median gene of a file may lie from training, in its SDs: a part for the lab, and one that averages out.
_LAB_GAP = 0.45
_SAMPLE_GAP = 1.45
_FEW_GENES = 10  # with this many, the median is so unsteady that the limit is 1.4 times as large
_SIGNATURE_ALLOWANCE = 2  # its genes were chosen on the training samples, and differ more in any others


class Distortion(NamedTuple):
    """Per sample. It was stretched about its mean, and shifted."""

    shifts: Floats
    stretches: Floats  # in log2

    def undo(self, values: Floats) -> Floats:
        means = column_means(values.T)[:, None]
        undone = (values - means) / 2 ** self.stretches[:, None] + means - self.shifts[:, None]
        return np.where(self.stretches[:, None] == 0, values - self.shifts[:, None], undone)


@dataclass(frozen=True)
class Scale:
    spread: Annotated[float, Meta(ge=1e-6, le=1e6)]  # the median within-sample SD, over what the reference implies
    shift_sd: stored.Size = 0.0  # among the training samples
    stretch_sd: stored.Size = 0.0
    corrects: bool = False  # whether a sample with a clear distortion is put right

    @classmethod
    def fit(cls, reference: Reference, shape: Shape, values: Floats, corrects: bool) -> Scale:
        ratios = _spread_ratios(reference, values)
        usual = float(np.clip(np.median(ratios[ratios > 0]), 1e-6, 1e6)) if (ratios > 0).any() else 1.0
        found = cls(usual).distortion(reference, shape, values, stretches=True)
        shift_sd, stretch_sd = (float(np.sqrt((sizes**2).mean())) for sizes in found)
        return cls(usual, shift_sd, stretch_sd, corrects)

    def distortion(self, reference: Reference, shape: Shape, values: Floats, stretches: bool) -> Distortion:
        ratios = _spread_ratios(reference, values) / self.spread
        is_broad = (np.count_nonzero(~np.isnan(values), axis=1) >= _FEWEST_FOR_STRETCH) & (ratios > 0)
        logs = np.log2(ratios, out=np.zeros(len(values)), where=is_broad & stretches)
        unstretched = Distortion(np.zeros(len(values)), logs).undo(values)
        return Distortion(column_means(_residuals(shape, unstretched, any_level=True).T), logs)

    def is_clear(self, found: Distortion, shape: Shape, values: Floats) -> Array:
        """Whether each sample's distortion is clear from that sample alone."""
        known = ~np.isnan(values)
        is_broad = known.sum(axis=1) >= _FEWEST_TO_CORRECT
        # Fewer genes than the reference's give a less steady figure.
        widths = _DEVIATIONS / np.maximum(known.mean(axis=1), 1e-9) ** 0.25
        is_shifted = np.abs(found.shifts) > np.maximum(widths * self.shift_sd, _least_shift(shape))
        is_stretched = np.abs(found.stretches) > np.maximum(widths * self.stretch_sd, _LEAST_STRETCH)
        return is_broad & (is_shifted | is_stretched)

    def is_unstretched(self, found: Distortion) -> Array:
        return np.abs(found.stretches) <= max(_DEVIATIONS * self.stretch_sd, _LEAST_STRETCH)

    def shared(self, found: Distortion, shape: Shape) -> Distortion:
        """The distortion that a file's samples have in common, if it is more than chance."""
        common = []
        for sizes, usual, least in zip(
            found, (self.shift_sd, self.stretch_sd), (_least_shift(shape), _LEAST_STRETCH / 2), strict=True
        ):
            middle = np.median(sizes)
            scatter = max(usual, 1.4826 * np.median(np.abs(sizes - middle)))
            is_clear = abs(middle) > max(_DEVIATIONS * scatter / np.sqrt(len(sizes)), least)
            common.append(np.full(len(sizes), middle * is_clear))
        return Distortion(*common)


def gene_gaps(
    shape: Shape, values: Floats, n_signature: int, is_panel: bool = False, excused: Array | bool = False
) -> tuple[Array, float]:
    """Which samples' genes lie too far from training, and how far those of the file do. The limit is 1."""
    gaps = _residuals(shape, values, any_level=False) / shape.spreads

    def judge(by_gene: Floats, n_samples: int) -> float:
        of_signature = _gap(by_gene[:n_signature], n_samples) / _SIGNATURE_ALLOWANCE
        known = ~np.isnan(by_gene)
        is_broad = known[n_signature:].sum() >= _FEWEST_FOR_STRETCH or known.mean() > 0.5
        return max(of_signature, _gap(by_gene, n_samples)) if is_broad and not is_panel else of_signature

    is_far = np.array([judge(sample, 1) > 1 for sample in gaps]) & np.logical_not(excused)
    counted = ~np.isnan(gaps).all(axis=1) & np.logical_not(excused)
    if 2 * np.count_nonzero(is_far) < np.count_nonzero(counted | excused):
        counted &= ~is_far  # a few outliers are flagged, and say nothing about the rest
    gaps = gaps[counted]
    return is_far, judge(np.where(np.isnan(gaps).all(axis=0), np.nan, column_means(gaps)), len(gaps))


def _gap(gaps: Floats, n_samples: int) -> float:
    gaps = gaps[~np.isnan(gaps)]
    if not len(gaps):
        return 0.0
    unsteadiness = 1 + _FEW_GENES / len(gaps)
    return float(np.median(np.abs(gaps)) / np.sqrt((_LAB_GAP**2 + _SAMPLE_GAP**2 / n_samples) * unsteadiness))


def _least_shift(shape: Shape) -> float:
    return float(_LEAST_SHIFT * np.median(shape.spreads))


def _residuals(shape: Shape, values: Floats, any_level: bool) -> Floats:
    """Each sample less the nearest class centre, or less the one whose pattern is nearest at any level."""
    distances = []
    for centre in shape.centres:
        residuals = values - centre
        if any_level and values.shape[1] > 1:
            residuals -= column_means(residuals.T)[:, None]
        distances.append(np.nansum((residuals / shape.spreads) ** 2, axis=1))
    return values - shape.centres[np.argmin(distances, axis=0)]


def _spread_ratios(reference: Reference, values: Floats) -> Floats:
    """Per sample, its SD over the one that the reference implies for the genes that it has. 0 if it has none."""
    known = ~np.isnan(values)

    def mean(by_gene: Floats) -> Floats:
        return column_means(np.where(known, by_gene, np.nan).T)[:, None]

    expected = mean((reference.means - mean(reference.means)) ** 2 + reference.spreads**2)
    return np.sqrt(mean((values - mean(values)) ** 2) / np.maximum(expected, 1e-100))[:, 0]

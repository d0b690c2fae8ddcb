"""Whether new values are on the scale of the training data."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from predictor.arrays import Array, Floats
from predictor.columnwise import column_means
from predictor.errors import InputError
from predictor.predict import fields
from predictor.predict.reference import Reference
from predictor.study.scale import SCALES, describe_scale
from predictor.transforms import is_counts

_FEWEST_GENES = 20
_PANEL_SHIFT = 3  # signature genes differ between the classes by design, so their mean may move this many SDs
_LONE_ALLOWANCE = 1.5  # one or two samples are no average, and are refused only this far past the limit


@dataclass(frozen=True)
class Scale:
    name: str  # one of SCALES
    is_counts: bool
    spread: float  # the median within-sample SD, as a multiple of what the reference's genes imply

    @classmethod
    def fit(cls, name: str, counts: bool, reference: Reference, values: Floats) -> "Scale":
        ratios = _measure(reference, values)[1]
        usual = float(np.median(ratios[~np.isnan(ratios)])) if not np.isnan(ratios).all() else 1.0
        return cls(name, counts, min(max(usual, 1e-6), 1e6))

    def check(self, reference: Reference, n_signature: int, values: Floats) -> tuple[Array, str | None]:
        """Which samples are past the limit on their own, and in what way the file as a whole is, if it is."""
        shifts, ratios = _measure(reference, values)
        known = ~np.isnan(values)
        is_broad = known[:, n_signature:].sum(axis=1) >= _FEWEST_GENES
        is_broad |= known.sum(axis=1) >= max(0.9 * len(reference.genes), _FEWEST_GENES)
        # Both are in units of their limit: one SD, and a factor of two.
        shifts = np.where(is_broad, shifts, shifts / _PANEL_SHIFT)
        doublings = np.where(is_broad, np.log2(np.maximum(ratios / self.spread, 1e-9)), 0)
        alone, usable = (np.abs(shifts) > 1) | (np.abs(doublings) > 1), ~np.isnan(shifts)
        if not usable.any():
            return alone, None
        limit = _LONE_ALLOWANCE if usable.sum() < 3 else 1
        shift, doubling = shifts[usable].mean(), np.median(doublings[usable])
        if abs(shift) > limit:
            return alone, f"the values are much {'higher' if shift > 0 else 'lower'} than in training"
        if abs(doubling) > limit:
            return alone, f"the values within a sample vary {2**doubling:.2g} times as much as in training"
        return alone, None

    def other_kind(self, raw: Floats) -> str | None:
        """Counts and normalised values can overlap in size, but only one kind has fractions."""
        if self.is_counts and any((gene > np.floor(gene)).any() for gene in raw.T):
            return "the predictor needs whole counts, and these values have fractions"
        if not self.is_counts and self.name == SCALES["log2"] and (raw == 0).any() and is_counts(raw.T):
            return "these are whole counts, and the training values were not"
        return None

    def mismatch(self, raw: Floats, cause: str) -> str:
        new = describe_scale(raw)
        kind = f"{new} too, but on another scale" if new == self.name else new
        return f"The predictor was trained on {self.name}, and this file seems to hold {kind}: {cause}."

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "is_counts": self.is_counts, "spread": self.spread}

    @classmethod
    def from_dict(cls, data: Any) -> "Scale":
        name = fields.get(data, "name", str)
        fields.require(name in SCALES.values(), "its scale is unknown")
        return cls(name, fields.get(data, "is_counts", bool), fields.number(data, "spread", 1e-6, 1e6))


def scale_refusal(mismatch: str) -> InputError:
    return InputError(
        f"{mismatch} Prepare the new samples exactly as the training data was, or go on regardless "
        "(--allow-other-scale), and every call will be flagged.",
        "allow_other_scale",
    )


def _measure(reference: Reference, values: Floats) -> tuple[Floats, Floats]:
    """Per sample, over the genes that it has: the shift of its mean and its SD, in training SDs. NaN if it has none."""
    known = ~np.isnan(values)

    def mean(by_gene: Floats) -> Floats:
        return np.where(known.any(axis=1), column_means(np.where(known, by_gene, np.nan).T), np.nan)

    expected, observed = mean(reference.means), mean(values)
    training_sd = np.sqrt(mean((reference.means - expected[:, None]) ** 2 + reference.spreads**2))
    return (observed - expected) / training_sd, np.sqrt(mean((values - observed[:, None]) ** 2)) / training_sd

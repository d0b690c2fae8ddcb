"""Transforms. Each uses one sample's own values, so it cannot leak and works on a single new sample."""

import numpy as np

from predictor.arrays import Floats

# These use every gene of a sample, so a predictor needs the whole gene list and not only its signature.
NEEDS_ALL_GENES = frozenset({"log-cpm", "rank"})


def choose_transform(values: Floats) -> str:
    """What `auto` stands for, given samples x genes values with NaN for gaps."""
    if not (values > 50).any():
        return "none"
    if is_counts(values):
        return "log-cpm"
    known = np.count_nonzero(~np.isnan(values))
    if np.count_nonzero(values < 0) > 0.01 * known and np.nanmedian(values) > 20:
        return "log2-floor"
    return "log2"


def is_counts(values: Floats) -> bool:
    """Whether the values are non-negative whole numbers that include a 1."""
    return not any(((row < 0) | (row > np.floor(row))).any() for row in values) and bool((values == 1).any())


def apply_transform(name: str, values: Floats) -> Floats:
    """Transform samples x genes values. Gaps stay gaps, and `none` returns the very array."""
    if name == "none":
        return values
    result = np.empty(values.shape)
    for row, sample in zip(result, values, strict=True):
        row[:] = _TRANSFORMS[name](sample)
    return result


def _log_cpm(sample: Floats) -> Floats:
    counts = np.maximum(sample, 0)
    return np.log2(1 + 1e6 * counts / (np.nansum(counts) or 1))


def _rank(sample: Floats) -> Floats:
    known = np.sort(sample[~np.isnan(sample)])
    midranks = (np.searchsorted(known, sample, "left") + np.searchsorted(known, sample, "right") + 1) / 2
    return np.where(np.isnan(sample), np.nan, midranks / max(len(known), 1))


_TRANSFORMS = {
    "log2": lambda sample: np.log2(np.maximum(sample, 0) + 1),
    "log2-floor": lambda sample: np.log2(np.maximum(sample, 20)),
    "log-cpm": _log_cpm,
    "rank": _rank,
}

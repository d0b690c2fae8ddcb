"""Transforms. Each uses one sample's own values, so it cannot leak and works on a single new sample."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from predictor.arrays import Floats, Ints

# These use every gene of a sample, so a predictor needs the whole gene list and not only its signature.
_NEED_ALL_GENES = frozenset({"log-cpm", "rank"})
# These measure each gene against the reference genes, or against the middle of all genes if none are named.
RELATIVE = frozenset({"delta-ct", "log-ratio", "centre"})

FLOORS = {"log2": 0, "log2-floor": 20, "log-cpm": 0, "log-ratio": 0}  # all values below these become equal

_REFERENCE_LEVEL = 1000  # `log-ratio` scales the reference to this before it adds 1


def needs_all_genes(name: str, has_reference: bool) -> bool:
    return name in _NEED_ALL_GENES or (name in RELATIVE and not has_reference)


def apply_transform(name: str, values: Floats, reference_columns: Sequence[int] | Ints = ()) -> Floats:
    """Transform samples x genes values. Gaps stay gaps, and `none` returns the very array.

    Only the `RELATIVE` transforms use the reference columns. A sample that lacks one of them becomes all gaps, since
    the others would put it on another level.
    """
    if name == "none":
        return values
    reference = list(reference_columns)
    result = np.empty(values.shape)
    for row, sample in zip(result, values, strict=True):
        if name in RELATIVE:
            # Rounded, so that a lone reference gene comes out constant and ties survive a shift.
            row[:] = _RELATIVE[name](sample, reference).round(10)
        else:
            row[:] = _PLAIN[name](sample)
    return result


def undetected_level(name: str, has_reference: bool) -> float:
    """A value below all that can be measured, after this transform. It is fixed, so that nothing is learnt."""
    if name not in ("delta-ct", "centre"):
        return 0.0
    return -25.0 if has_reference else -15.0  # reference genes are abundant


def fill_floors(values: Floats, genes: Sequence[str], floors: Mapping[str, float]) -> None:
    """Put each named gene's floor in its gaps, in place. A sample with no values stays empty."""
    if floors:
        has_values = ~np.isnan(values).all(axis=1)
        for column, gene in enumerate(genes):
            if gene in floors:
                values[np.isnan(values[:, column]) & has_values, column] = floors[gene]


def _log_cpm(sample: Floats) -> Floats:
    counts = np.maximum(sample, 0)
    return np.log2(1 + 1e6 * counts / (np.nansum(counts) or 1))


def _rank(sample: Floats) -> Floats:
    known = np.sort(sample[~np.isnan(sample)])
    midranks = (np.searchsorted(known, sample, "left") + np.searchsorted(known, sample, "right") + 1) / 2
    return np.where(np.isnan(sample), np.nan, midranks / max(len(known), 1))


def _level(logs: Floats, reference: list[int]) -> float:
    """The mean of the reference genes, or else of all genes but the highest and the lowest fifth."""
    if reference:
        return float(np.sort(logs[reference]).mean())
    known = np.sort(logs[~np.isnan(logs)])
    cut = len(known) // 5
    return float(known[cut : len(known) - cut].mean()) if len(known) else np.nan


def _log_ratio(sample: Floats, reference: list[int]) -> Floats:
    level = _level(np.log2(np.where(sample > 0, sample, np.nan)), reference)
    return np.log2(1 + _REFERENCE_LEVEL * np.maximum(sample, 0) / 2**level)


_PLAIN: dict[str, Callable[[Floats], Floats]] = {
    "log2": lambda sample: np.log2(np.maximum(sample, 0) + 1),
    "log2-floor": lambda sample: np.log2(np.maximum(sample, 20)),
    "log-cpm": _log_cpm,
    "rank": _rank,
    "asinh": lambda sample: np.arcsinh(sample / 20) / np.log(2),
}
_RELATIVE: dict[str, Callable[[Floats, list[int]], Floats]] = {
    "delta-ct": lambda sample, reference: _level(sample, reference) - sample,
    "centre": lambda sample, reference: sample - _level(sample, reference),
    "log-ratio": _log_ratio,
}
TRANSFORMS = ("none", *_PLAIN, *_RELATIVE)

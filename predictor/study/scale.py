"""The scale of a matrix, in words."""

from predictor.arrays import Floats
from predictor.data_types import choose_transform
from predictor.transforms import is_counts

SCALES = {
    "small counts": "small whole numbers",
    "none": "log-scale values",
    "log-cpm": "raw counts",
    "log2-floor": "raw intensities with negative values",
    "delta-ct": "qPCR Ct values",
    "centre": "log-scale values",
    "log-ratio": "unlogged values such as intensities, TPM or FPKM",
    "asinh": "raw intensities with negative values",
    "log2": "unlogged values such as intensities, TPM or FPKM",
}


def describe_scale(values: Floats, auto_transform: str | None = None) -> str:
    transform = auto_transform or choose_transform(values)
    return SCALES["small counts" if transform == "none" and is_counts(values) else transform]


def sums_repeats(values: Floats, transform: str) -> bool:
    """Whether rows with one id are parts of a count, to be summed, rather than measurements, to be averaged."""
    return transform == "log-cpm" or is_counts(values)

"""How the study was read, in the words that the page and the methods paragraph share."""

from predictor.data_types import DATA_TYPES
from predictor.dataset import Dataset
from predictor.report.phrases import listed

_TRANSFORMS = {
    "none": "used as given",
    "log2": "transformed to log2(x + 1), with negative values set to 0",
    "log2-floor": "floored at 20 and transformed to log2",
    "log-cpm": "transformed to log2(1 + counts per million)",
    "rank": "replaced by their percentile rank within each sample",
    "asinh": "transformed to asinh(x / 20) / ln 2",
    "delta-ct": "subtracted from {level}, so that higher means more RNA (−ΔCt)",
    "centre": "centred on {level}",
    "log-ratio": "transformed to log2(1 + 1000 x / g), where log g is {level}",
}
_ROLES = {
    "class": "Class",
    "group": "Group",
    "cohort": "Cohort",
    "batch": "Batch",
    "covariate": "Covariate",
}


def transform_phrase(dataset: Dataset, transform: str) -> str:
    """What was done to the values, such as `floored at 20 and transformed to log2`."""
    genes = dataset.reference_genes
    level = f"each sample's mean of {listed(genes)}" if genes else "each sample's trimmed mean of all genes"
    return _TRANSFORMS[transform].format(level=level)


def values_phrase(dataset: Dataset, transform: str) -> str:
    """The kind of data and its transform, cohort by cohort if they differ."""
    if not dataset.cohort_transforms:
        return f"{DATA_TYPES[dataset.data_type]}, {transform_phrase(dataset, transform)}"
    alike: dict[str, list[str]] = {}
    for name, own in dataset.cohort_transforms.items():
        kind = DATA_TYPES[dataset.cohort_types.get(name, dataset.data_type)]
        alike.setdefault(f"{kind}, {transform_phrase(dataset, own)}", []).append(name)
    text = "; ".join(f"{phrase} ({listed(names)})" for phrase, names in alike.items())
    return text if transform == dataset.auto_transform else f"{text}; all then {transform_phrase(dataset, transform)}"


def roles(dataset: Dataset) -> dict[str, list[str]]:
    """The names of the sample table's columns that were used, by role."""
    found = {label: [item.name for item in dataset.columns if item.role == role] for role, label in _ROLES.items()}
    return {label: names for label, names in found.items() if names}

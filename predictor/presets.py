"""The presets: what each fills in for the options that the user left open."""

from typing import Any

PLAIN_GRID: dict[str, Any] = {"directions": ("all",), "discretise": "no", "add": "no"}

_COMMON = PLAIN_GRID | {
    "bootstraps": 100,
    "folds": 5,
    "repeats": 2,
    "outer_folds": 10,
    "outer_repeats": 1,
    "metric": "error",
    "selection": "fewest-genes",
}

PRESETS: dict[str, dict[str, Any]] = {
    "standard": _COMMON
    | {
        "rankers": ("sam",),
        "classifiers": ("elastic-net", "ridge"),
        "sizes": (2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000),
        "inner": "kfold",
        "repeats": 1,
        "outer": "kfold",
        "outer_repeats": 2,
        "metric": "balanced-error",
        "selection": "smooth",
    },
    "prophet": _COMMON
    | {
        "rankers": ("f-ratio", "wilcoxon"),
        "classifiers": ("svm-linear", "knn", "dlda", "pam", "som"),
        "sizes": (2, 5, 10, 20, 35, 50, 75, 100),
        "inner": "loo",
        "outer": "loo",
    },
    "figs": _COMMON
    | {
        "rankers": ("t-test", "wilcoxon", "info-gain"),
        "classifiers": ("svm-rbf", "forest"),
        "sizes": (10, 15, 20, 25, 30, 50, 70, 100),
        "directions": ("all", "up", "down"),
        "discretise": "both",
        "add": "both",
        "inner": "bootstrap",
        "outer": "bbc",
    },
}

_PANEL_SIZES = (2, 3, 4, 6, 8, 10, 15, 20, 30, 50, 75, 100, 150)


def panel_grid(most: int, n_references: int) -> dict[str, Any]:
    """The grid of a search for a panel that measures at most so many genes."""
    sizes = tuple(size for size in _PANEL_SIZES if n_references < size < most)
    return PLAIN_GRID | {"classifiers": ("panel",), "sizes": (*sizes, most), "selection": "smooth"}

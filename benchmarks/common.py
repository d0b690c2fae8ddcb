"""What the benchmarks share: the public data sets, and Markdown tables."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd

from predictor.arrays import Array, Floats, Ints
from predictor.dataset import Dataset
from predictor.fitting.model import fit_model
from predictor.options import Options
from predictor.read import read_table
from predictor.result import Result
from predictor.search import planning, search
from predictor.study import build_dataset
from predictor.transforms import apply_transform

REFERENCE = Path(os.environ.get("PROPHET_REFERENCE_DIR", Path(__file__).resolve().parents[2] / "shared"))
FIGS_SETS = ("leukemia", "colon", "prostate", "adenocarcinoma", "breast", "dlbcl")
SHAPES = ((60, 2000), (240, 12_000))  # of a small and a large study


def data_file(name: str) -> Path:
    path = REFERENCE / "data" / f"{name}.tsv.gz"
    if not path.exists():
        raise SystemExit(f"{path} is missing. docs/development.md says what PROPHET_REFERENCE_DIR should hold.")
    return path


def reference_table(name: str) -> pd.DataFrame:
    return pd.read_csv(REFERENCE / "reference" / name, sep="\t", index_col=0)


def read_set(name: str) -> Dataset:
    return build_dataset(read_table(data_file(name)), Options())


def generated(values: Floats, y: Ints, groups: tuple[str, ...] | None = None) -> Dataset:
    genes = tuple(f"g{gene:06}" for gene in range(values.shape[1]))
    return Dataset(values, genes, tuple(f"s{sample}" for sample in range(len(y))), tuple(f"c{k:02}" for k in y), groups)


def weak_signal(n_samples: int, n_genes: int, n_classes: int = 2, shift: float = 0.5) -> Dataset:
    """Log-scale noise, with 50 weakly informative genes for each class but the first."""
    values = np.random.default_rng(1).normal(7, 1, (n_samples, n_genes))
    y = np.arange(n_samples) % n_classes
    for label in range(1, n_classes):
        values[y == label, 50 * label : 50 * label + 50] += shift
    return generated(values, y)


def main_search(dataset: Dataset, options: Options) -> Result:
    """On one thread, and without the searches for a panel and gene pairs, which change nothing of the main one."""
    with mock.patch.object(planning, "side_loops", return_value={}):
        return search(dataset, options, threads=1)


def scores(dataset: Dataset, result: Result, values: Floats, candidate: int | None = None) -> Floats:
    """What the search's predictor makes of new samples that have the dataset's genes."""
    model = fit_model(dataset, result.options, result.candidates[result.saved if candidate is None else candidate])
    columns = np.searchsorted(dataset.genes, np.array(model.genes, str))
    return model.scores((values if model.data_type else apply_transform(result.options.transform, values))[:, columns])


def both_errors(wrong: Array, y: Ints) -> tuple[float, float]:
    """Plain and balanced."""
    return float(wrong.mean()), float((np.bincount(y, wrong) / np.bincount(y)).mean())


def timed(action: Callable[[], object]) -> float:
    """In wall seconds."""
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def shape_title(shape: tuple[int, int]) -> str:
    return "{} x {:,}".format(*shape)


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(columns)
    row(["---"] * len(columns))


def row(cells: Iterable[object], digits: int = 3) -> None:
    print("| " + " | ".join(f"{c:.{digits}f}" if isinstance(c, float) else str(c) for c in cells) + " |", flush=True)

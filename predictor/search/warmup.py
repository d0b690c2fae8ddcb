"""Compiling the kernels. The first run on an install does it; later runs load them from the cache."""

import hashlib
import sys
from pathlib import Path

import numba
import numpy as np

from predictor.dataset import Dataset
from predictor.fitting.jit import CACHE
from predictor.fitting.model import fit_model
from predictor.methods import CLASSIFIERS, RANKERS
from predictor.options import Options
from predictor.search import search


def _marker() -> Path:
    """A file whose name changes with whatever makes Numba compile again."""
    paths = [path for folder in ("fitting", "search") for path in (Path(__file__).parents[1] / folder).rglob("*.py")]
    sources = sorted((str(path), path.stat().st_mtime) for path in paths)
    return (
        CACHE / f"compiled-{hashlib.sha256(repr((sources, sys.version, numba.__version__)).encode()).hexdigest()[:16]}"
    )


def is_compiled() -> bool:
    return _marker().exists()


def compile_kernels() -> None:
    """Run every kernel once, on a tiny study."""
    values = np.random.default_rng(0).normal(size=(8, 120)) + np.arange(8)[:, None] // 4 * 5
    gappy = np.where(np.eye(*values.shape), np.nan, values)
    rankers = tuple(name for name in RANKERS if name != "given")
    options = Options(
        preset="figs",
        rankers=rankers,
        classifiers=tuple(CLASSIFIERS),
        sizes=(2, 50),
        inner="kfold",
        folds=2,
        repeats=1,
        outer_folds=2,
    )
    for matrix in (values, gappy):
        dataset = Dataset(matrix, tuple(map(str, range(values.shape[1]))), tuple("12345678"), tuple("xxxxyyyy"))
        result = search(dataset, options, threads=1)
    for candidate in {candidate.classifier: candidate for candidate in reversed(result.candidates)}.values():
        model = fit_model(dataset, options, candidate)
        model.scores(np.zeros((2, len(model.genes))))
    _marker().parent.mkdir(parents=True, exist_ok=True)
    _marker().touch()

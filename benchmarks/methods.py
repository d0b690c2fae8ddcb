"""CPU time of each ranker and classifier, on a small and a large study, beside the estimate that users see."""

import time
from typing import Any

from benchmarks.common import SHAPES, heading, main_search, row, shape_title, weak_signal
from predictor.dataset import Dataset
from predictor.methods import CLASSIFIERS, RANKERS
from predictor.options import Options
from predictor.search import plan, search
from predictor.search.warmup import compile_kernels

_BASE = {"rankers": "f-ratio", "classifiers": "dlda", "sizes": "10,100", "outer_repeats": 1}
_METHODS: dict[str, dict[str, Any]] = {
    **{f"ranker `{name}`": {"rankers": name} for name in RANKERS if name != "given"},
    **{f"classifier `{name}`": {"classifiers": name} for name in CLASSIFIERS},
    "discretise and add": {"discretise": "both", "add": "both"},
}


def search_seconds(dataset: Dataset, options: Options) -> float:
    compile_kernels()
    start = time.process_time()
    search(dataset, options, threads=1)
    return time.process_time() - start


def methods() -> None:
    heading("Methods: CPU seconds of the main search (estimate)", "Method", *map(shape_title, SHAPES))
    compile_kernels()
    datasets = [weak_signal(*shape) for shape in SHAPES]
    for name, changes in _METHODS.items():
        row([name, *(_timed_method(dataset, Options.parse(_BASE | changes)) for dataset in datasets)])


def _timed_method(dataset: Dataset, options: Options) -> str:
    start = time.process_time()
    main_search(dataset, options)
    return f"{time.process_time() - start:.2f} ({plan(dataset, options).seconds:.2f})"

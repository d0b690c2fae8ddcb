"""CPU time of each feature of a search and its report, on a small and a large study, beside the estimate users see."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.common import generated, heading, read_set, row
from predictor.dataset import Dataset
from predictor.methods import CLASSIFIERS, RANKERS
from predictor.options import Options
from predictor.predict import build_predictor
from predictor.read import Table
from predictor.report import write_pngs, write_result
from predictor.search import plan, search
from predictor.search.warmup import compile_kernels

_BASE = {"rankers": "f-ratio", "classifiers": "dlda", "sizes": "10,100", "repeats": 1}
_SEARCHES: dict[str, dict[str, Any]] = {
    **{f"ranker `{name}`": {"rankers": name} for name in RANKERS if name != "given"},
    **{f"classifier `{name}`": {"classifiers": name} for name in CLASSIFIERS},
    "discretise and add": {"discretise": "both", "add": "both"},
    "loo in kfold": {"inner": "loo", "outer": "kfold"},
    "loo in loo": {"inner": "loo", "outer": "loo"},
    "bootstrap in kfold": {"inner": "bootstrap", "outer": "kfold"},
    "bootstrap in bbc": {"inner": "bootstrap", "outer": "bbc"},
    "20 permutations": {"permutations": 20},
}


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def search_seconds(dataset: Dataset, options: Options) -> float:
    compile_kernels()
    return _seconds(lambda: search(dataset, options, threads=1))


def _designs(dataset: Dataset) -> dict[str, Dataset]:
    n = len(dataset.y)
    values = dataset.values
    return {
        "as it is": dataset,
        "5% gaps": generated(np.where(np.random.default_rng(1).random(values.shape) < 0.05, np.nan, values), dataset.y),
        "groups of two": replace(dataset, groups=tuple(str(sample // 2) for sample in range(n))),
        "ten classes": generated(values, np.arange(n) % 10),
    }


def measure(folder: Path) -> None:
    random = np.random.default_rng(1)
    y = np.arange(240) % 2
    studies = [read_set("colon"), generated(random.normal(size=(240, 12_000)) + np.outer(y, np.arange(12_000) < 30), y)]
    heading("Searches: CPU seconds (estimate)", "Feature", "colon, 62 x 2,000", "Generated, 240 x 12,000")

    def line(name: str, datasets: list[Dataset], options: Options) -> None:
        times = [(search_seconds(dataset, options), plan(dataset, options).estimated_seconds) for dataset in datasets]
        row([name, *(f"{spent:.2f} ({estimate:.2f})" for spent, estimate in times)])

    for name, changes in _SEARCHES.items():
        line(name, studies, Options.parse(_BASE | changes))
    designs = [_designs(study) for study in studies]
    for name in designs[0]:
        line(f"`standard`, {name}", [design[name] for design in designs], Options())
    for name in ("as it is", "5% gaps"):  # on colon alone, as nested leave-one-out is slow on the other
        line(f"`prophet`, {name}", [designs[0][name]], Options(preset="prophet"))

    heading("After the search: CPU seconds", "Set", "Report, with enrichment", "PNG plots", "Predictor", "Predicting")
    for name, options in (
        ("prostate", Options()),
        ("colon", Options(preset="figs")),
        ("tcga_brca", Options(repeats=1)),
    ):
        dataset = read_set(name)
        result = search(dataset, options)
        table = Table(dataset.values, dataset.genes, dataset.samples)
        steps: list[Callable[[], object]] = [
            partial(write, result, dataset, folder) for write in (write_result, write_pngs)
        ]
        steps += [partial(build_predictor, result, dataset), partial(build_predictor(result, dataset).predict, table)]
        row([f"{name}, `{options.preset}`", *map(_seconds, steps)], digits=2)

"""CPU time of each method and feature, on a small and a large study, beside the estimate that users see."""

import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.common import generated, heading, main_search, row, weak_signal
from benchmarks.processes import prophet, train, write_matrix
from predictor.dataset import Dataset
from predictor.methods import CLASSIFIERS, RANKERS
from predictor.options import Options
from predictor.read import read_table
from predictor.search import plan, search
from predictor.search.warmup import compile_kernels
from predictor.study import build_dataset

SHAPES = ((60, 2000), (240, 12_000))
_TITLES = [f"{n_samples} x {n_genes:,}" for n_samples, n_genes in SHAPES]

_BASE = {"rankers": "f-ratio", "classifiers": "dlda", "sizes": "10,100", "outer_repeats": 1}
_METHODS: dict[str, dict[str, Any]] = {
    **{f"ranker `{name}`": {"rankers": name} for name in RANKERS if name != "given"},
    **{f"classifier `{name}`": {"classifiers": name} for name in CLASSIFIERS},
    "discretise and add": {"discretise": "both", "add": "both"},
}
_FEATURES: dict[str, dict[str, str]] = {
    "The default": {},
    "A panel of 10": {"panel_size": "10"},
    "An operating point": {"operating_point": "sensitivity=0.9"},
    "Groups of two": {"group_column": "pair"},
    "A batch column": {"batch_columns": "lab"},
    "Three cohorts": {"cohort_column": "lab"},
    "A covariate": {"covariates": "age"},
    "A learning curve": {"learning_curve": "true"},
    "5 permutations": {"permutations": "5"},
    "Ten classes": {"class_column": "subtype"},
}


def search_seconds(dataset: Dataset, options: Options) -> float:
    compile_kernels()
    start = time.process_time()
    search(dataset, options, threads=1)
    return time.process_time() - start


def methods() -> None:
    heading("Methods: CPU seconds of the main search (estimate)", "Method", *_TITLES)
    compile_kernels()
    datasets = [weak_signal(*shape) for shape in SHAPES]
    for name, changes in _METHODS.items():
        row([name, *(_timed_method(dataset, Options.parse(_BASE | changes)) for dataset in datasets)])


def _timed_method(dataset: Dataset, options: Options) -> str:
    start = time.process_time()
    main_search(dataset, options)
    return f"{time.process_time() - start:.2f} ({plan(dataset, options).seconds:.2f})"


def features(folder: Path) -> None:
    columns = [f"{title}: {way}" for title in _TITLES for way in ("library (estimate)", "command")]
    heading("Features: CPU seconds", "Feature", *columns)
    studies = [_write_study(weak_signal(*shape), folder / str(shape[0])) for shape in SHAPES]
    for name, settings in _FEATURES.items():
        row([name, *(cell for study in studies for cell in _timed_feature(study, "matrix.tsv", settings))], digits=1)
    row(["5% gaps", *(cell for study in studies for cell in _timed_feature(study, "gaps.tsv", {}))], digits=1)

    heading("After the search: CPU seconds of the command", "Step", *_TITLES)
    drawing = [prophet("train", study / "matrix.tsv", "--out", study, "--png").cpu for study in studies]
    row(["`train --png`", *drawing], digits=1)
    for name, *flags in (["predictor"], ["predictor", "--align"], ["portable-predictor"], ["panel-predictor"]):
        times = [prophet("predict", study / f"{name}.json", study / "matrix.tsv", *flags).cpu for study in studies]
        row(["`" + " ".join(["predict", f"{name}.json", *flags]) + "`", *times], digits=1)


def _write_study(dataset: Dataset, folder: Path) -> Path:
    folder.mkdir()
    random = np.random.default_rng(1)
    write_matrix(dataset, folder / "matrix.tsv")
    gappy = np.where(random.random(dataset.values.shape) < 0.05, np.nan, dataset.values)
    write_matrix(generated(gappy, dataset.y), folder / "gaps.tsv")
    places = np.arange(len(dataset.y))
    sheet = {
        "class": dataset.labels,
        "subtype": [f"type{place % 10}" for place in places],
        "pair": [f"pair{place // 2}" for place in places],
        "lab": [f"lab{place // 2 % 3}" for place in places],
        "age": random.normal(60, 10, len(places)).round(1),
    }
    pd.DataFrame(sheet, pd.Index(dataset.samples, name="sample")).to_csv(folder / "sheet.tsv", sep="\t")
    return folder


def _timed_feature(study: Path, matrix: str, settings: dict[str, str]) -> tuple[str, float]:
    settings = {"class_column": "class", "group_column": "none", "batch_columns": "none"} | settings
    options = Options.parse(settings)
    dataset = build_dataset(read_table(study / matrix, study / "sheet.tsv", class_column=options.class_column), options)
    flags = [f"--{name.replace('_', '-')}" + f"={value}" * (value != "true") for name, value in settings.items()]
    in_library = f"{search_seconds(dataset, options):.1f} ({plan(dataset, options).estimated_seconds:.1f})"
    return in_library, train(study / matrix, "--labels", study / "sheet.tsv", *flags).cpu

"""Each feature through the library, the command line, the API and Chromium. Wall seconds, so keep the machine idle."""

import json
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd
from playwright.sync_api import Page, sync_playwright

from benchmarks.common import SHAPES, generated, heading, row, shape_title, timed, weak_signal
from benchmarks.processes import prophet, write_matrix
from predictor import example
from predictor.dataset import Dataset
from predictor.options import Options
from predictor.predict import Predictor
from predictor.predict_options import PredictOptions
from predictor.read import read_table
from predictor.report import write_prediction, write_result
from predictor.search import plan, search
from predictor.search.warmup import compile_kernels
from predictor.study import build_dataset
from tests.service.site import Site, embedded

Settings = dict[str, str]

_COLUMNS = {"class_column": "class", "group_column": "none", "batch_columns": "none"}
_SEARCHES: dict[str, tuple[str, Settings]] = {
    "The default": ("matrix.tsv", {}),
    "A panel of 10": ("matrix.tsv", {"panel_size": "10"}),
    "An operating point": ("matrix.tsv", {"operating_point": "sensitivity=0.9"}),
    "Groups of two": ("matrix.tsv", {"group_column": "pair"}),
    "A batch column": ("matrix.tsv", {"batch_columns": "lab"}),
    "Three cohorts": ("matrix.tsv", {"cohort_column": "lab"}),
    "A covariate": ("matrix.tsv", {"covariates": "age"}),
    "A learning curve": ("matrix.tsv", {"learning_curve": "true"}),
    "5 permutations": ("matrix.tsv", {"permutations": "5"}),
    "Ten classes": ("matrix.tsv", {"class_column": "subtype"}),
    "5% gaps": ("gaps.tsv", {}),
}
_PREDICTIONS: dict[str, tuple[str, Settings]] = {
    "Predict": ("predictor.json", {}),
    "Predict, aligned": ("predictor.json", {"align": "true"}),
    "Predict, portable": ("portable-predictor.json", {}),
    "Predict, panel": ("panel-predictor.json", {}),
}
_FILL_IN = """(settings) => Object.entries(settings).forEach(([name, value]) => {
    for (const field of document.getElementsByName(name)) {
        if (["checkbox", "radio"].includes(field.type)) field.checked = field.value === value || value === "true";
        else if (field.type !== "hidden") field.value = value;
    }
})"""


class Interfaces:
    """Each method goes from the files to the finished report, and returns its JSON."""

    def __init__(self, site: Site, page: Page, out: Path) -> None:
        self.site = site
        self.page = page
        self.out = out

    def library(self, kind: str, files: dict[str, Path], settings: Settings) -> Any:
        if kind == "train":
            dataset, options = _read(files, settings)
            write_result(search(dataset, options), dataset, self.out)
        else:
            prediction = Predictor.load(files["predictor"]).predict_file(
                files["data"], None, PredictOptions.parse(settings)
            )
            write_prediction(prediction, self.out, for_site=False)
        return json.loads((self.out / _json_name(kind)).read_text())

    def command(self, kind: str, files: dict[str, Path], settings: Settings) -> Any:
        flags = [f"--{name.replace('_', '-')}" + f"={value}" * (value != "true") for name, value in settings.items()]
        inputs = (
            (files["data"], "--labels", files["labels"]) if kind == "train" else (files["predictor"], files["data"])
        )
        prophet(kind, *inputs, *flags, "--out", self.out)
        return json.loads((self.out / _json_name(kind)).read_text())

    def api(self, kind: str, files: dict[str, Path], settings: Settings) -> Any:
        uploads = {name: (path.name, path.read_bytes()) for name, path in files.items()}
        return self.site.finish(self.site.api("POST", kind, files=uploads, data=settings).json())["result"]

    def browser(self, kind: str, files: dict[str, Path], settings: Settings) -> Any:
        page = self.page
        page.goto(self.site.url + ("/" if kind == "train" else "/predict/"))
        for name, path in files.items():
            page.locator(f"input[type=file][name={name}]").set_input_files(path)
        if kind == "train":
            page.get_by_role("button", name="Upload and check").click()
            self._arrive("Check what was read")
        page.evaluate(_FILL_IN, settings)
        page.get_by_role("button", name="Start the search" if kind == "train" else "Predict", exact=True).click()
        self._arrive("Result for" if kind == "train" else "Predictions for")
        return page.request.get(f"{page.url}files/{_json_name(kind)}").json()

    def _arrive(self, title: str) -> None:
        shown = "title => document.readyState == 'complete' && document.querySelector('h1').innerText.includes(title)"
        self.page.wait_for_function(shown, arg=title, polling=50, timeout=120_000)

    def seconds(self, kind: str, files: dict[str, Path], settings: Settings) -> list[float]:
        """All four must come to the same figures."""
        ways: list[Callable[..., Any]] = [self.library, self.command, self.api, self.browser]
        found: list[Any] = []
        key = "error" if kind == "train" else "predictions"
        times = [timed(partial(lambda way: found.append(way(kind, files, settings)[key]), way)) for way in ways]
        assert all(figures == found[0] for figures in found), found
        return times


def _json_name(kind: str) -> str:
    return "result.json" if kind == "train" else "prediction.json"


def _read(files: dict[str, Path], settings: Settings) -> tuple[Dataset, Options]:
    options = Options.parse(settings)
    return build_dataset(read_table(files["data"], files["labels"], **options.reading), options), options


def _write_study(n_samples: int, n_genes: int, folder: Path) -> None:
    random = np.random.default_rng(1)
    both = weak_signal(2 * n_samples, n_genes, shift=1.0)  # enough for a small study to be aligned
    places = np.arange(n_samples)
    dataset = both.subset(np.arange(2 * n_samples) < n_samples)
    write_matrix(dataset, folder / "matrix.tsv")
    write_matrix(both.subset(np.arange(2 * n_samples) >= n_samples), folder / "new.tsv")
    gappy = np.where(random.random(dataset.values.shape) < 0.05, np.nan, dataset.values)
    write_matrix(generated(gappy, dataset.y), folder / "gaps.tsv")
    sheet = {
        "class": dataset.labels,
        "subtype": [f"type{place % 10}" for place in places],
        "pair": [f"pair{place // 2}" for place in places],
        "lab": [f"lab{place // 2 % 3}" for place in places],
        "age": random.normal(60, 10, n_samples).round(1),
    }
    pd.DataFrame(sheet, pd.Index(dataset.samples, name="sample")).to_csv(folder / "sheet.tsv", sep="\t")


def _table(interfaces: Interfaces, folder: Path, only: str) -> None:
    prophet("train", folder / "matrix.tsv", "--out", folder)
    for name, (matrix, changes) in _SEARCHES.items():
        if only in name:
            files = {"data": folder / matrix, "labels": folder / "sheet.tsv"}
            estimate = plan(*_read(files, _COLUMNS | changes)).estimated_seconds
            row([name, *interfaces.seconds("train", files, _COLUMNS | changes), estimate], digits=1)
    for name, (predictor, settings) in _PREDICTIONS.items():
        if only in name:
            files = {"data": folder / "new.tsv", "predictor": folder / predictor}
            row([name, *interfaces.seconds("predict", files, settings), ""], digits=1)


@click.command(help=__doc__)
@click.option("--only", default="", help="A part of a feature's name.")
def main(only: str) -> None:
    compile_kernels()
    with tempfile.TemporaryDirectory() as name, embedded(Path(name)) as site, sync_playwright() as playwright:
        site.finish(site.submit("train", example.TRAIN))  # so that the worker has started
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for shape in SHAPES:
            heading(shape_title(shape), "Feature", "Library", "Command", "API", "Browser", "Estimate (CPU)")
            _write_study(*shape, Path(name))
            _table(Interfaces(site, page, Path(name) / "out"), Path(name), only)


if __name__ == "__main__":
    main()

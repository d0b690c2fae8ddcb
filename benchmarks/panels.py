"""Held-out balanced error of a panel on the fixed folds of ten public sets, beside a lasso held to as many genes."""

import subprocess
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
import numpy as np

from benchmarks.common import REFERENCE, both_errors, data_file, heading, read_set, reference_table, row
from predictor.dataset import Dataset
from predictor.fitting.grid import own_candidates
from predictor.fitting.model import Model, fit_model
from predictor.options import Options
from predictor.search import search

_MEAN = "mean of all genes"


@click.command(help=__doc__)
@click.option("--size", default=10, help="The most genes.")
def main(size: int) -> None:
    columns = (f"`--panel-size {size}`", f"Exactly {size} genes", f"{size} genes and the {_MEAN}", "Lasso")
    heading("Balanced error", "Set", *columns)
    table = []
    for name in reference_table("accuracy.tsv").index.unique():
        dataset = read_set(name)
        errors = [
            _held_out_error(name, dataset, partial(_searched, size)),
            _held_out_error(name, dataset, partial(_fitted, size)),
            _held_out_error(name, _with_mean(dataset), partial(_fitted, size + 1)),
            _lasso_error(name, size),
        ]
        table.append(errors)
        row([name, *errors])
    row(["**Mean**", *(f"**{error:.3f}**" for error in np.mean(table, axis=0))])


def _searched(size: int, training: Dataset) -> Model:
    # The outer loop has no say in which predictor is chosen, so it is cut to the least.
    result = search(training, Options(panel_size=size, outer_folds=3), threads=1)
    return fit_model(training, result.options, result.candidates[result.saved])


def _fitted(size: int, training: Dataset) -> Model:
    return fit_model(training, Options(), *own_candidates("panel", [size]))


def _with_mean(dataset: Dataset) -> Dataset:
    """With a reference that only a whole array could measure, which shows the cost of needing no other gene."""
    values = np.column_stack([dataset.values, dataset.values.mean(axis=1)])
    return replace(dataset, values=values, genes=(*dataset.genes, _MEAN), reference_genes=(_MEAN,))


def _held_out_error(name: str, dataset: Dataset, fit: Callable[[Dataset], Model]) -> float:
    wrong = []
    truth = []
    for folds in reference_table(f"folds/{name}.tsv").loc[list(dataset.samples)].to_numpy().T:
        for fold in np.unique(folds):
            held = folds == fold
            model = fit(dataset.subset(~held))
            own_genes = dataset.values[np.ix_(held, np.searchsorted(dataset.genes, model.genes))]
            wrong.append(model.scores(own_genes).argmax(axis=1) != dataset.y[held])
            truth.append(dataset.y[held])
    return both_errors(np.concatenate(wrong), np.concatenate(truth))[1]


def _lasso_error(name: str, size: int) -> float:
    script = Path(__file__).with_name("peers") / "lasso_panel.R"
    folds = REFERENCE / "reference" / "folds" / f"{name}.tsv"
    return float(subprocess.check_output(["Rscript", script, data_file(name), folds, str(size)]))


if __name__ == "__main__":
    main()

"""Whole `prophet` processes, beside R and scikit-learn in the same run. Name some PARTS, or none for all."""

import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from timeit import timeit

import click
import numpy as np

from benchmarks import features
from benchmarks.common import FIGS_SETS, data_file, generated, heading, read_set, row
from benchmarks.peers import scikit_learn
from benchmarks.processes import prophet, r_seconds, train, write_matrix
from predictor import example
from predictor.dataset import Dataset
from predictor.options import Options
from predictor.search import plan, search


def _study(n_samples: int, n_genes: int, n_classes: int = 2) -> Dataset:
    """Log-scale noise, with 50 weakly informative genes for each class but the first."""
    values = np.random.default_rng(1).normal(7, 1, (n_samples, n_genes))
    y = np.arange(n_samples) % n_classes
    for label in range(1, n_classes):
        values[y == label, 50 * label : 50 * label + 50] += 0.5
    return generated(values, y)


def presets(folder: Path) -> None:
    others = {"80 x 12,000, generated": write_matrix(_study(80, 12_000), folder / "wide.tsv")}
    others["srbct_train, four classes"] = data_file("srbct_train")
    for preset in ("prophet", "figs"):
        heading(f"`{preset}`, CPU seconds", "Set", "Prophet", "R", "R / Prophet", "scikit-learn / Prophet")
        ratios = []
        for name, path in ({name: data_file(name) for name in FIGS_SETS} | others).items():
            ours = train(path, "--preset", preset).cpu
            theirs = r_seconds("search_time.R", path, preset)
            plain = f"{scikit_learn.seconds(read_set(name), preset) / ours:.0f}" if name in FIGS_SETS else ""
            row([name, ours, f"{theirs:.0f}", f"{theirs / ours:.0f}", plain], digits=1)
            ratios.append(theirs / ours)
        row(["**Geometric mean of the first six**", "", "", f"**{geometric_mean(ratios[:6]):.0f}**", ""])


def threads(folder: Path) -> None:
    heading("Two threads against one, wall seconds", "Search", "One", "Two", "Ratio", "Ratio of the search alone")
    for name, preset in (("tcga_brca", "standard"), ("prostate", "figs"), ("prostate", "prophet")):
        path = data_file(name)
        searching = partial(search, read_set(name), Options(preset=preset))
        runs = [
            [train(path, "--preset", preset, "--threads", count).wall for count in (1, 2)]
            + [timeit(partial(searching, count), number=1) for count in (1, 2)]
            for _ in range(3)
        ]
        one, two, search_one, search_two = np.median(runs, axis=0)
        row([f"`{preset}` on {name}", one, two, one / two, search_one / search_two], digits=2)


def scale(folder: Path) -> None:
    columns = ("Prophet, CPU s", "glmnet, CPU s", "Prophet / glmnet", "Peak MB", "500 MB + 6 matrices", "Estimate, s")
    heading("The default search beside a nested glmnet", "Set", *columns)
    large = _study(1000, 20_000)
    sets = [(name, read_set(name), data_file(name)) for name in ("prostate", "hsmm_fpkm")]
    for name, dataset, path in [*sets, ("1,000 x 20,000, generated", large, write_matrix(large, folder / "large.tsv"))]:
        ours = train(path)
        theirs = r_seconds("glmnet_time.R", path)
        memory = (f"{ours.megabytes:.0f}", f"{500 + 6 * dataset.values.nbytes / 2**20:.0f}")
        row(
            [name, ours.cpu, theirs, f"{ours.cpu / theirs:.2f}", *memory, plan(dataset, Options()).estimated_seconds], 1
        )


def growth(folder: Path) -> None:
    heading("Ten times the genes (60 samples), CPU seconds of the search", "Preset", "4,000", "40,000", "Ratio")
    for options in (Options(), Options(preset="prophet"), Options(preset="figs", bootstraps=10)):
        few, many = (features.search_seconds(_study(60, n_genes), options) for n_genes in (4000, 40_000))
        row([f"`{options.preset}`", few, many, many / few], digits=1)
    heading(
        "Twice the samples (2,000 genes), CPU seconds of the search",
        "Preset",
        "Inner",
        "Outer",
        "40",
        "80",
        "160",
        "Power",
    )
    schemes = [("standard", "kfold", "kfold"), ("prophet", "kfold", "kfold"), ("prophet", "loo", "kfold")]
    schemes += [("prophet", "kfold", "loo"), ("prophet", "loo", "loo"), ("prophet", "bootstrap", "kfold")]
    for preset, inner, outer in [*schemes, ("prophet", "bootstrap", "loo"), ("figs", "bootstrap", "bbc")]:
        options = Options(preset=preset, inner=inner, outer=outer, bootstraps=10)
        times = [features.search_seconds(_study(n, 2000), options) for n in (40, 80, 160)]
        row([f"`{preset}`", inner, outer, *times, f"{np.log2(times[2] / times[0]) / 2:.1f}"], digits=2)


def start(folder: Path) -> None:
    heading("Starting up", "Step", "Wall seconds")
    row(["First run, with its compiling", train(example.TRAIN, NUMBA_CACHE_DIR=str(folder / "cache")).wall], digits=1)
    row(["`prophet --help`", prophet("--help").wall], digits=2)
    row(["`prophet inspect`, the example", prophet("inspect", example.TRAIN).wall], digits=2)
    row(["`prophet train`, the example", prophet("train", example.TRAIN, "--out", folder).wall], digits=2)
    row(["`prophet predict`", prophet("predict", folder / "predictor.json", example.NEW_SAMPLES).wall], digits=2)


PARTS = {part.__name__: part for part in (presets, threads, scale, growth, start)} | {"features": features.measure}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    train(example.TRAIN)  # so that the compile cache is warm
    for name in parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Path(folder))


if __name__ == "__main__":
    main()

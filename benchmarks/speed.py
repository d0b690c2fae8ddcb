"""Whole `prophet` processes, beside R and scikit-learn in the same run. Name some PARTS, or none for all."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import click
import numpy as np

from benchmarks import methods
from benchmarks.common import FIGS_SETS, data_file, heading, read_set, row, shape_title, timed, weak_signal
from benchmarks.peers import scikit_learn
from benchmarks.processes import prophet, r_seconds, train, write_matrix
from predictor import example
from predictor.options import Options
from predictor.search import plan, search

LARGE = "1,000 x 20,000"
DEFAULT_SETS = ("prostate", "nci60", "tcga_brca", "hsmm_fpkm", LARGE)

Names = tuple[str, ...]


def default(folder: Path, names: Names) -> None:
    columns = ("Prophet", "glmnet", "glmnet / Prophet", "Estimate", "Peak MB", "500 MB + 6 matrices")
    heading("The default beside a nested glmnet, CPU seconds", "Set", *columns)
    ratios = []
    for name in names or DEFAULT_SETS:
        dataset = weak_signal(1000, 20_000) if name == LARGE else read_set(name)
        path = write_matrix(dataset, folder / "large.tsv") if name == LARGE else data_file(name)
        ours = train(path)
        theirs = r_seconds("glmnet_time.R", path)
        ratios.append(theirs / ours.cpu)
        memory = round(ours.megabytes), round(500 + 6 * dataset.values.nbytes / 2**20)
        row([name, ours.cpu, theirs, ratios[-1], plan(dataset, Options()).estimated_seconds, *memory], digits=1)
    row(["**Geometric mean**", "", "", f"**{geometric_mean(ratios):.1f}**", "", "", ""])


def _preset(preset: str, folder: Path, names: Names) -> None:
    heading(f"`{preset}`, CPU seconds", "Set", "Prophet", "R", "R / Prophet", "scikit-learn / Prophet")
    ratios = []
    for name in names or FIGS_SETS:
        ours = train(data_file(name), "--preset", preset).cpu
        theirs = r_seconds("search_time.R", data_file(name), preset)
        ratios.append(theirs / ours)
        row(
            [name, ours, round(theirs), round(ratios[-1]), round(scikit_learn.seconds(read_set(name), preset) / ours)],
            1,
        )
    row(["**Geometric mean**", "", "", f"**{geometric_mean(ratios):.0f}**", ""])


def threads(folder: Path, names: Names) -> None:
    heading("Two threads against one, wall seconds", "Search", "One", "Two", "Ratio", "Ratio of the search alone")
    for name, preset in (("hsmm_fpkm", "standard"), ("prostate", "figs"), ("prostate", "prophet")):
        if names and name not in names:
            continue
        searching = partial(search, read_set(name), Options(preset=preset))
        searching(2)
        training = partial(train, data_file(name), "--preset", preset, "--threads")
        # Whatever else the computer does can only add time, so the least of several runs is the truest.
        runs = [[(training(count).wall, timed(partial(searching, count))) for count in (1, 2)] for _ in range(3)]
        (one, search_one), (two, search_two) = np.min(runs, axis=0)
        row([f"`{preset}` on {name}", one, two, one / two, search_one / search_two], digits=2)


def growth(folder: Path, names: Names) -> None:
    shapes = ((40, 2000), (40, 20_000), (160, 2000))
    columns = map(shape_title, shapes)
    heading("CPU seconds of the search alone", "Preset", "Inner", "Outer", *columns, "Power of the samples")
    for options in (
        Options(),
        Options(preset="prophet"),
        Options(preset="prophet", inner="kfold"),
        Options(preset="figs", bootstraps=10),
    ):
        times = [methods.search_seconds(weak_signal(*shape), options) for shape in shapes]
        resolved = options.resolved()
        row([f"`{options.preset}`", resolved.inner, resolved.outer, *times, np.log2(times[2] / times[0]) / 2], digits=1)


def start(folder: Path, names: Names) -> None:
    heading("Starting up", "Step", "CPU seconds")
    row(["First run, with its compiling", train(example.TRAIN, NUMBA_CACHE_DIR=str(folder / "cache")).cpu], digits=0)
    row(["`prophet --help`", prophet("--help").cpu], digits=2)
    row(["`prophet inspect`, the example", prophet("inspect", example.TRAIN).cpu], digits=2)
    row(["`prophet train`, the example", prophet("train", example.TRAIN, "--out", folder).cpu], digits=2)
    row(["`prophet predict`", prophet("predict", folder / "predictor.json", example.NEW_SAMPLES).cpu], digits=2)


PARTS: dict[str, Callable[[Path, Names], None]] = {
    "default": default,
    "prophet": partial(_preset, "prophet"),
    "figs": partial(_preset, "figs"),
    "threads": threads,
    "growth": growth,
    "start": start,
    "methods": lambda folder, names: methods.methods(),
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--set", "names", multiple=True, help="For the first four parts, only this data set.")
def main(parts: Names, names: Names) -> None:
    train(example.TRAIN)  # so that the compile cache is warm
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[part](Path(folder), names)


if __name__ == "__main__":
    main()

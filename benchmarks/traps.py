"""How often a study with no biology, but with a trap in its design, is said to be better than the baseline.

python -m benchmarks.traps [--studies 50] [--presets standard,prophet,figs] [--traps NAME,NAME]
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from predictor.arrays import Floats, Ints
from predictor.options import Options
from predictor.presets import PRESETS
from predictor.read import Table
from predictor.search import search
from predictor.study import describe

N_SAMPLES = 40
N_GENES = 100
Y = np.arange(N_SAMPLES) % 2


def table_of(values: Floats, y: Ints = Y, **columns: Ints) -> Table:
    cells = {name: tuple(map(str, column)) for name, column in columns.items()}
    genes = tuple(f"GN{number}" for number in range(values.shape[1]))
    samples = tuple(f"S{number:02}" for number in range(len(y)))
    return Table(values, genes, samples, {"class": tuple(np.array(["control", "case"])[y].tolist()), **cells})


def logs(random: Generator, n_samples: int = N_SAMPLES) -> Floats:
    return random.normal(8, 1.5, N_GENES) + random.normal(size=(n_samples, N_GENES))


def depth(random: Generator, level: float = 300, estimated: bool = False) -> Table:
    """Negative binomial counts, with the cases sequenced twice as deep."""
    means = level * random.lognormal(0, 1, N_GENES) * ((1 + Y) * random.lognormal(0, 0.15, N_SAMPLES))[:, None]
    counts = random.poisson(means * random.gamma(10, 0.1, means.shape)).astype(float)
    if estimated:
        is_shared = random.random(counts.shape) < 0.6
        counts = np.where(is_shared, counts * random.uniform(0.9, 1.1, counts.shape), counts).round(3)
    return table_of(counts)


def repeats(random: Generator, in_names: bool) -> Table:
    """14 patients with 3 samples each, which are too noisy to pass for replicates."""
    patients = np.repeat(np.arange(14), 3)
    values = (logs(random, 14)[patients] + random.normal(size=(len(patients), N_GENES))).round(2)
    if not in_names:
        return table_of(values, patients % 2, origin=101 + patients)
    names = tuple(f"{701 + patient}_{at % 3 + 1}" for at, patient in enumerate(patients))
    return replace(table_of(values, patients % 2), samples=names)


def batch(random: Generator, agreement: float, effect: float = 0, n_samples: int = N_SAMPLES) -> Table:
    """Two runs that move every gene, and follow the class in this share of samples. `effect` is planted in 10 genes."""
    y = np.arange(n_samples) % 2
    runs = np.where(np.arange(n_samples) < agreement * n_samples, y, 1 - y)
    values = logs(random, n_samples) + np.outer(runs, random.normal(size=N_GENES))
    values[:, :10] += effect * y[:, None]
    return table_of(values.round(2), y, run=runs + 1)


def strays(random: Generator) -> Table:
    """A copy of the class, an age and a laboratory value among the genes. Only the age has a telling name."""
    extras = {
        "X1": Y,
        "age": random.normal(55 + 15 * Y, 6).round(),
        "LDH": random.normal(180 + 120 * Y, 30).round(1),
    }
    table = table_of(np.column_stack([logs(random).round(2), *extras.values()]))
    return replace(table, genes=(*table.genes[:N_GENES], *extras))


TRAPS: dict[str, Callable[[Generator], Table]] = {
    "depth-whole": depth,
    "depth-estimated": partial(depth, estimated=True),
    "depth-low": partial(depth, level=1.5),
    "repeats-in-names": partial(repeats, in_names=True),
    "repeats-in-column": partial(repeats, in_names=False),
    "batch-partly": partial(batch, agreement=0.85),
    "batch-wholly": partial(batch, agreement=1),
    "stray-columns": strays,
    "real-effect": partial(batch, agreement=0.75, effect=1.5, n_samples=80),
}


def is_better(table: Table, preset: str) -> bool:
    """The verdict under default settings. A question or a refusal would hide it, and so stops the benchmark."""
    options = Options(preset=preset)
    summary = describe(table, options)
    if summary.problems:
        raise summary.problems[0]
    return search(summary.dataset, options, threads=1).is_better


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=50)
    parser.add_argument("--presets", default=",".join(PRESETS))
    parser.add_argument("--traps", default=",".join(TRAPS))
    asked = parser.parse_args()
    presets = asked.presets.split(",")
    print(f"| Better, of {asked.studies} | {' | '.join(presets)} |\n|---|{'---|' * len(presets)}")
    for name in asked.traps.split(","):
        tables = [TRAPS[name](np.random.default_rng([list(TRAPS).index(name), seed])) for seed in range(asked.studies)]
        counts = [str(sum(is_better(table, preset) for table in tables)) for preset in presets]
        print(f"| {name} | {' | '.join(counts)} |", flush=True)


if __name__ == "__main__":
    main()

"""Small studies whose predictor's true error is known: generated ones, and draws from large real cohorts.

A study's held-out calls and its truth are kept in a folder, so that estimates and intervals can be judged again without
a new search. Empty the folder after a change to the search itself.
"""

import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from platformdirs import user_cache_path
from scipy.stats import mannwhitneyu

from benchmarks.common import REFERENCE, generated, main_search, scores
from predictor.arrays import Floats, Ints
from predictor.options import Options
from predictor.read import read_table
from predictor.result import HeldOut
from predictor.study import build_dataset

KEPT = user_cache_path("prophet") / "studies"
FRESH_PER_CLASS = 1000
MOST_GENES = 1000  # of a real cohort: those that vary most, whatever the class
FIRST_REPORTED = 1000  # the studies before this one are there to try things on
BLOCK = 20  # correlated genes come in blocks of this many

Samples = tuple[Floats, Ints]


@dataclass(frozen=True)
class Gaussian:
    """Genes of unit variance. Each class but the first has its own few that are raised by `shift`."""

    sizes: tuple[int, ...]
    shift: float
    n_informative: int = 20
    correlation: float = 0.0  # within a block; the informative genes then lie in several blocks
    n_genes: int = 600

    def draw(self, random: np.random.Generator) -> tuple[Samples, Samples]:
        """A study, and fresh samples."""
        return self._samples(random, self.sizes), self._samples(random, (FRESH_PER_CLASS,) * len(self.sizes))

    def _samples(self, random: np.random.Generator, sizes: tuple[int, ...]) -> Samples:
        y = np.repeat(np.arange(len(sizes)), sizes)
        values = random.standard_normal((len(y), self.n_genes), np.float32).astype(np.float64)
        if self.correlation:
            shared = random.normal(size=(len(y), self.n_genes // BLOCK)).repeat(BLOCK, axis=1)
            values = np.sqrt(1 - self.correlation) * values + np.sqrt(self.correlation) * shared
        for label in range(1, len(sizes)):
            raised = 4 * np.arange(self.n_informative) + label
            values[np.ix_(y == label, raised)] += self.shift
        return values, y


@dataclass(frozen=True)
class Cohort:
    """Some samples of each class are the study, and the rest give the truth."""

    name: str
    sizes: tuple[int, ...] = (20, 20)

    def draw(self, random: np.random.Generator) -> tuple[Samples, Samples]:
        values, y = _read_cohort(self.name)
        drawn = np.zeros(len(y), bool)
        for label, size in enumerate(self.sizes):
            drawn[random.choice(np.flatnonzero(y == label), size, replace=False)] = True
        return (values[drawn], y[drawn]), (values[~drawn], y[~drawn])


@cache
def _read_cohort(name: str) -> Samples:
    dataset = build_dataset(read_table(REFERENCE / "cohorts" / f"{name}.tsv.gz"), Options())
    values = dataset.transformed(dataset.auto_transform)
    values = values[:, ~np.isnan(values).any(axis=0)]
    return values[:, np.sort(np.argsort(-values.var(axis=0))[:MOST_GENES])], dataset.y


Setting = Gaussian | Cohort

# The constants of the interval are fitted on these alone.
FITTING: dict[str, Setting] = {
    "noise, 18 + 18": Gaussian((18, 18), 0.0),
    "correlated noise, 30 + 20": Gaussian((30, 20), 0.0, correlation=0.5),
    "weak signal, 22 + 22": Gaussian((22, 22), 0.55, 25),
    "strong signal, 18 + 18": Gaussian((18, 18), 1.05),
    "few strong genes, correlated": Gaussian((20, 20), 1.3, 5, correlation=0.3),
    "80/20 classes": Gaussian((40, 10), 0.9),
    "three classes": Gaussian((14, 14, 14), 1.0),
    "er_vdx": Cohort("er_vdx"),
    "er_tcga": Cohort("er_tcga"),
    "tb_bloom": Cohort("tb_bloom"),
    "mammaprint_buyse": Cohort("mammaprint_buyse"),
}

# These too, for k-fold. The other schemes would take too long on them.
LARGE: dict[str, Setting] = {
    "few strong genes, 80 + 80": Gaussian((80, 80), 1.0, 8, correlation=0.3, n_genes=200),
    "er_tcga, 70 + 70": Cohort("er_tcga", (70, 70)),
}

REPORTING: dict[str, Setting] = {
    "noise": Gaussian((20, 20), 0.0),
    "weak signal": Gaussian((20, 20), 0.6),
    "strong signal": Gaussian((20, 20), 0.95),
    "85/15 classes": Gaussian((51, 9), 1.0),
    "correlated genes": Gaussian((20, 20), 0.95, correlation=0.5),
    "er_expo": Cohort("er_expo"),
    "er_hu": Cohort("er_hu"),
    "prognosis_nki": Cohort("prognosis_nki"),
    "tb_berry": Cohort("tb_berry"),
}


class Study(NamedTuple):
    y: Ints
    held_out: HeldOut
    true_sensitivities: Floats  # per class
    true_auc: float  # of the last class against the rest

    def true_error(self, balanced: bool) -> float:
        """The plain error is for the study's own mix of classes."""
        return 1 - float(np.average(self.true_sensitivities, weights=None if balanced else np.bincount(self.y)))


def studies(name: str, preset: str, count: int, folder: Path) -> list[Study]:
    options = Options(preset=preset, transform="none")
    first = FIRST_REPORTED if name in REPORTING else 0
    return [study(name, options, first + number, folder / preset) for number in range(count)]


def study(name: str, options: Options, number: int, folder: Path) -> Study:
    """Study `number` of a setting, searched now unless the folder has it."""
    path = folder / f"{name.replace('/', '-')}.{number}.npz"
    if not path.exists():
        found = _search(name, options, number)
        folder.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial.npz")
        np.savez(partial, **found.held_out._asdict(), y=found.y, truth=[*found.true_sensitivities, found.true_auc])
        partial.replace(path)
    with np.load(path) as kept:
        held_out = HeldOut(*(kept[field] for field in HeldOut._fields))
        return Study(kept["y"], held_out, kept["truth"][:-1], float(kept["truth"][-1]))


def _search(name: str, options: Options, number: int) -> Study:
    random = np.random.default_rng([number, zlib.crc32(name.encode())])
    samples, (fresh, y) = (FITTING | LARGE | REPORTING)[name].draw(random)
    dataset = generated(*samples)
    result = main_search(dataset, options)
    fresh_scores = scores(dataset, result, fresh)
    sensitivities = np.bincount(y, fresh_scores.argmax(axis=1) == y) / np.bincount(y)
    lead = fresh_scores[:, -1] - fresh_scores[:, :-1].max(axis=1)
    last = y == y.max()
    auc = mannwhitneyu(lead[last], lead[~last], method="asymptotic").statistic / (last.sum() * (~last).sum())
    return Study(dataset.y, result.best.held_out, sensitivities, float(auc))

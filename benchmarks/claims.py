"""How often a locked threshold, an added value and a verdict over cohorts are right, in seeded studies."""

from collections.abc import Callable
from dataclasses import replace

import click
import numpy as np

from benchmarks.common import generated, heading, row
from predictor.arrays import Floats, Ints
from predictor.dataset import Column, Dataset, Role
from predictor.fitting.model import fit_model
from predictor.options import Options
from predictor.search import search

N_GENES = 300
N_FRESH = 5000


def _genes(random: np.random.Generator, y: Ints, shift: float) -> Floats:
    """Correlated in blocks of ten. One gene in each of ten blocks is raised in class 1."""
    blocks = random.normal(size=(len(y), N_GENES // 10)).repeat(10, axis=1)
    values = 0.5 * blocks + np.sqrt(0.75) * random.normal(size=(len(y), N_GENES))
    values[:, :100:10] += shift * y[:, None]
    return values


def _with(dataset: Dataset, role: Role, **columns: Floats | Ints) -> Dataset:
    return replace(
        dataset, columns=tuple(Column(name, role, tuple(map(str, cells))) for name, cells in columns.items())
    )


def _threshold(seed: int, sizes: tuple[int, int], shift: float) -> list[float]:
    random = np.random.default_rng([1, seed])
    y = np.repeat([0, 1], sizes)
    dataset = generated(_genes(random, y, shift), y)
    result = search(dataset, Options(operating_point="sensitivity=0.9"), threads=1)
    point = result.operating_point
    assert point
    fresh = np.arange(N_FRESH) % 2
    model = fit_model(dataset, result.options, result.candidates[result.saved])
    scores = model.scores(_genes(random, fresh, shift)[:, np.searchsorted(dataset.genes, model.genes)])
    is_positive = scores[:, 1] - scores[:, 0] > point.threshold
    sensitivity = is_positive[fresh == 1].mean()
    specificity = 1 - is_positive[fresh == 0].mean()
    return [
        sensitivity,
        point.sensitivity.low <= sensitivity <= point.sensitivity.high,
        point.specificity.low <= specificity <= point.specificity.high,
    ]


def _adds_value(seed: int, n_mirrors: int, shift: float) -> list[float]:
    random = np.random.default_rng([2, seed])
    age = random.normal(size=120)
    stage = random.integers(3, size=120)
    y = (1.2 * age + 0.8 * (stage - 1) + random.logistic(size=120) > 0).astype(np.int64)
    values = _genes(random, y, shift)
    values[:, N_GENES - n_mirrors :] += 1.5 * age[:, None]
    dataset = _with(generated(values, y), "covariate", age=60 + 10 * age, stage=np.array(["I", "II", "III"])[stage])
    added = search(dataset, Options(covariates=("age", "stage")), threads=1).added_value
    return [bool(added and added.gain.shown)]


def _follows_cohort(seed: int, shares: tuple[float, ...]) -> list[float]:
    random = np.random.default_rng([3, seed])
    cohorts = np.repeat(np.arange(len(shares)), 40)
    y = (np.arange(len(cohorts)) % 40 < 40 * np.array(shares)[cohorts]).astype(np.int64)
    values = _genes(random, y, 0) + random.normal(size=(len(shares), N_GENES))[cohorts]
    return [search(_with(generated(values, y), "cohort", lab=cohorts), Options(), threads=1).is_better]


def _shares(study: Callable[..., list[float]], n_studies: int, *setting: object) -> list[str]:
    return [f"{share:.0%}" for share in np.mean([study(seed, *setting) for seed in range(n_studies)], axis=0)]


@click.command(help=__doc__)
@click.option("--studies", default=100, show_default=True, help="For each setting.")
@click.option("--tables", default="threshold,covariates,cohorts", show_default=True)
def main(studies: int, tables: str) -> None:
    if "threshold" in tables:
        heading("A threshold for 90% sensitivity", "Samples", "Shift", "Reached", "Its coverage", "Specificity's")
        for sizes, shift in (((30, 30), 0.7), ((30, 30), 1.2), ((80, 20), 0.9)):
            row([" + ".join(map(str, sizes)), shift, *_shares(_threshold, studies, sizes, shift)], digits=1)
    if "covariates" in tables:
        heading("Added value in 120 samples", "Genes that mirror age", "Shift of ten others", "Said to add value")
        for n_mirrors, shift in ((50, 0.0), (0, 0.0), (0, 1.0), (50, 1.0)):
            row([n_mirrors, shift, *_shares(_adds_value, studies, n_mirrors, shift)], digits=1)
    if "cohorts" in tables:
        heading("Labels that only follow the cohort", "Share of one class in each cohort", '"Better"')
        for shares in ((0.15, 0.85), (0.4, 0.6), (0.2, 0.5, 0.5, 0.8)):
            row([", ".join(f"{share:.0%}" for share in shares), *_shares(_follows_cohort, studies, shares)])


if __name__ == "__main__":
    main()

from dataclasses import replace
from functools import cache

import numpy as np

from predictor.options import Options
from predictor.predict import build_predictor
from predictor.read import Table
from predictor.search import search
from predictor.study import build_dataset

N_GENES = 300
GENES = tuple(f"ENSG{index:011}" for index in range(N_GENES))


def study(kind="log", seed=0, n_samples=30, n_classes=2):
    """Samples from one population, whose genes differ in level. The seed changes the samples only."""
    levels, random = np.random.default_rng(99).uniform(3, 11, N_GENES), np.random.default_rng(seed)
    y = np.arange(n_samples) % n_classes
    logs = levels + random.normal(0, 0.5, (n_samples, N_GENES)) + 1.5 * (np.arange(N_GENES) // 10 == y[:, None])
    values = {"log": logs, "raw": 2**logs, "counts": random.poisson(2 ** (logs - 2))}[kind]
    names = tuple(f"patient-{seed}-{index}" for index in range(n_samples))
    return Table(values, GENES, names, {"class": tuple("abcd"[k] for k in y)})


def train(table, **options):
    options = Options(**{"classifiers": "dlda", "rankers": "f-ratio", "sizes": 20, "outer_folds": 3} | options)
    dataset = build_dataset(table, options)
    return build_predictor(search(dataset, options, threads=1), dataset)


@cache
def trained(kind="log", **options):
    return train(study(kind), **options)


def with_genes(table, columns):
    columns = list(columns)
    return replace(table, values=table.values[:, columns], genes=tuple(table.genes[column] for column in columns))


def without(table, genes):
    return with_genes(table, (index for index, gene in enumerate(table.genes) if gene not in genes))


def some(table, rows):
    rows = list(rows)
    columns = {name: tuple(cells[row] for row in rows) for name, cells in table.columns.items()}
    return Table(table.values[rows], table.genes, tuple(table.samples[row] for row in rows), columns)


def only_sample(table, index):
    return Table(table.values[[index]], table.genes, (table.samples[index],))


def flagged(prediction, flag):
    return [index for index, flags in enumerate(prediction.flags) if flag in flags]


def assert_same(one, other):
    assert (one.calls, one.flags) == (other.calls, other.flags)
    np.testing.assert_array_equal(one.probabilities, other.probabilities)

"""Small random studies of the kinds that trip kernels up."""

from dataclasses import replace

import numpy as np

from predictor.dataset import Column, Dataset
from tests.helpers import synthetic

KINDS = ("normal", "counts", "gaps")


def study(kind, sizes=(9, 11), seed=0, n_genes=40, shift=1.2, groups=None):
    dataset, random = synthetic(sizes, n_genes, shift, seed, groups), np.random.default_rng(seed)
    values = dataset.values
    if kind == "counts":  # sparse, with many ties and some constant genes
        values = random.poisson(np.exp(values + np.linspace(0.5, -5, n_genes))).astype(float).clip(max=50)
    if kind == "gaps":
        values = np.where(random.random(values.shape) < 0.1, np.nan, values)
    return changed(dataset, values)


def changed(dataset, values=None, labels=None):
    values = dataset.values if values is None else values
    return Dataset(values, dataset.genes, dataset.samples, tuple(labels or dataset.labels), dataset.groups)


def part(dataset, keep):
    samples, labels = (tuple(np.array(names)[keep].tolist()) for names in (dataset.samples, dataset.labels))
    groups = dataset.groups and tuple(np.array(dataset.groups)[keep].tolist())
    return Dataset(dataset.values[keep], dataset.genes, samples, labels, groups)


def split(y, kind, seed=0):
    """How often each sample is in the training part."""
    random, counts = np.random.default_rng(seed), np.ones_like(y)
    if kind == "bootstrap":
        drawn = [random.choice(np.flatnonzero(y == label), (y == label).sum()) for label in np.unique(y)]
        return np.bincount(np.concatenate(drawn), minlength=len(y))
    counts[random.choice(len(y), 2, replace=False)] = 0
    return counts


def with_columns(dataset, role, **columns):
    added = (Column(name, role, tuple(map(str, cells))) for name, cells in columns.items())
    return replace(dataset, columns=(*dataset.columns, *added))

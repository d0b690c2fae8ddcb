"""Data for the tests: the public reference sets, and seeded synthetic ones."""

import gzip
import os
from pathlib import Path

import numpy as np
import pytest

from predictor.dataset import Dataset

SHARED = Path(os.environ.get("PROPHET_REFERENCE_DIR", Path(__file__).resolve().parents[2] / "shared"))


def shared(name):
    """The path of a reference file such as `data/colon.tsv.gz`. Skips the test where it is absent."""
    if not (SHARED / name).exists():
        pytest.skip("the reference data sets are not on this machine (see docs/development.md)")
    return SHARED / name


def reference_set(name):
    """A reference matrix, read without the product's reader."""
    with gzip.open(shared(f"data/{name}.tsv.gz"), "rt") as file:
        samples, labels, *rows = (line.rstrip("\n").split("\t") for line in file)
    values = np.array([row[1:] for row in rows], float).T
    return Dataset(values, tuple(row[0] for row in rows), tuple(samples[1:]), tuple(labels[1:]))


def synthetic(sizes=(10, 10), n_genes=60, shift=1.5, seed=0, groups=None):
    """Gaussian noise in classes a, b, ..., with five genes per class raised by `shift`."""
    y = np.repeat(np.arange(len(sizes)), sizes)
    values = np.random.default_rng(seed).normal(size=(len(y), n_genes))
    for k in range(len(sizes)):
        values[y == k, 5 * k : 5 * k + 5] += shift
    genes = tuple(f"g{index:05}" for index in range(n_genes))
    samples = tuple(f"s{index:03}" for index in range(len(y)))
    return Dataset(values, genes, samples, tuple(chr(ord("a") + k) for k in y), groups)


def matrix_text(dataset):
    """A dataset as a #NAME/#CLASS file."""
    lines = [["#NAME", *dataset.samples], ["#CLASS", *dataset.labels]]
    if dataset.groups:
        lines.append(["#GROUP", *dataset.groups])
    for gene, row in zip(dataset.genes, dataset.values.T.tolist(), strict=True):
        lines.append([gene, *("NA" if np.isnan(value) else repr(value) for value in row)])
    return "".join("\t".join(line) + "\n" for line in lines)

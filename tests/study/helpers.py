import numpy as np

from predictor.options import Options
from predictor.read import Table
from predictor.study import build_dataset


def table_of(labels, values=None, genes=None, **columns):
    """A table of noise, unless values are given. Labels and columns are lists, or text with spaces between."""
    columns = {name: tuple(cells.split() if isinstance(cells, str) else cells) for name, cells in columns.items()}
    labels = tuple(labels.split() if isinstance(labels, str) else labels)
    if values is None:
        values = np.random.default_rng(0).normal(size=(len(labels), len(genes) if genes else 40))
    genes = genes or [f"g{index:05}" for index in range(values.shape[1])]
    return Table(values, tuple(genes), tuple(f"s{index}" for index in range(len(labels))), {"class": labels, **columns})


def build(table, **options):
    return build_dataset(table, Options(**options))


def notes(dataset):
    return " ".join(dataset.warnings)

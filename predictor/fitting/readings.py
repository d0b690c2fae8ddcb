"""The values as read, for the classifiers whose calls rest on their own genes alone."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.dataset import Dataset
from predictor.fitting.algebra import matrix
from predictor.fitting.jit import kernel

UNLOGGED = ("counts", "intensities")


class Readings(NamedTuple):
    """A transform may read every gene of a sample, and an assay of a few genes could not repeat it."""

    values: Floats  # the dataset's samples x genes, NaN for a gap
    genes: Ints  # the dataset's index of each column of the search
    data_type: str
    references: Ints  # the reference genes, as columns of the search

    @classmethod
    def of(cls, dataset: Dataset, genes: Ints) -> Readings:
        references = np.flatnonzero(np.isin(genes, dataset.reference_columns))
        if len(set(dataset.cohort_types.values())) > 1:  # cohorts of several kinds meet only as logs
            return cls(dataset.transformed("auto"), genes, "log", references)
        return cls(dataset.values, genes, dataset.data_type, references)

    def take(self, samples: Ints, columns: Ints) -> Floats:
        """Samples x columns."""
        return _gather(self.values, samples, self.genes[columns])


@kernel
def _gather(values: Floats, rows: Ints, columns: Ints) -> Floats:
    """Several times quicker than NumPy's indexing."""
    block = matrix(len(rows), len(columns))
    for row in range(len(rows)):
        for column in range(len(columns)):
            block[row, column] = values[rows[row], columns[column]]
    return block


def rising(values: Floats, data_type: str) -> Floats:
    """The values, such that higher means more RNA."""
    return -values if data_type == "ct" else values

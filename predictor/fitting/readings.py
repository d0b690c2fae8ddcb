"""The values as read, for the classifiers whose calls rest on their own genes alone."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.dataset import Dataset

UNLOGGED = ("counts", "intensities")


class Readings(NamedTuple):
    """A transform may read every gene of a sample, and an assay of a few genes could not repeat it."""

    values: Floats  # the dataset's samples x genes, NaN for a gap
    genes: Ints  # the dataset's index of each column of the search
    data_type: str
    references: Ints  # the reference genes, as columns of the search

    @classmethod
    def of(cls, dataset: Dataset, genes: Ints) -> "Readings":
        references = np.flatnonzero(np.isin(genes, dataset.reference_columns))
        if len(set(dataset.cohort_types.values())) > 1:  # cohorts of several kinds meet only as logs
            return cls(dataset.transformed("auto"), genes, "log", references)
        return cls(dataset.values, genes, dataset.data_type, references)

    def take(self, samples: Ints, columns: Ints) -> Floats:
        """Samples x columns."""
        return self.values[samples[:, None], self.genes[columns]]


def rising(values: Floats, data_type: str) -> Floats:
    """The values, such that higher means more RNA."""
    return -values if data_type == "ct" else values

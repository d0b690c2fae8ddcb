"""The values as read, for the classifiers whose calls rest on their own genes alone."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints

UNLOGGED = ("counts", "intensities")
DATA_TYPES = (*UNLOGGED, "log", "ct")


class Readings(NamedTuple):
    """A transform may read every gene of a sample, and an assay of a few genes could not repeat it."""

    values: Floats  # the dataset's samples x genes, NaN for a gap
    genes: Ints  # the dataset's index of each column of the search
    data_type: str  # one of DATA_TYPES
    references: Ints  # the reference genes, as columns of the search

    def take(self, samples: Ints, columns: Ints) -> Floats:
        """Samples x columns, `rising`."""
        return rising(self.values[np.ix_(samples, self.genes[columns])], self.data_type)


def rising(values: Floats, data_type: str) -> Floats:
    """The values, such that higher means more RNA."""
    return -values if data_type == "ct" else values

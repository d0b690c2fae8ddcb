"""Features: the selected genes as a classifier sees them, after any discretising and adding."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import matrix, padded, vector
from predictor.fitting.jit import U, kernel
from predictor.fitting.mdl import cut_points
from predictor.fitting.training import Members, Moments, Training, moments


class Standardised(NamedTuple):
    """Features at mean 0 and standard deviation 1 in the training part. Padding and constant features are 0."""

    rows: Floats  # (members + queries) x padded features
    columns: Floats  # features x padded members
    centres: Floats
    factors: Floats


class Features:
    """Rows are the training part's members, then the samples to be called. Columns are in rank order."""

    def __init__(self, training: Training, values: Floats, genes: Ints | None = None) -> None:
        self.training = training
        self.members = training.members
        self.values = values
        self.genes = genes  # which gene each column is; None once they are discretised or added
        self._standardised: Standardised | None = None
        self._moments: Moments | None = None
        self._added: dict[int, Features] = {}

    @classmethod
    def of_genes(cls, training: Training, genes: Ints, queries: Ints) -> Features:
        return cls(training, _gather(training.expression.values, training.members.samples, queries, genes), genes)

    @property
    def train(self) -> Floats:
        return self.values[: len(self.members.y)]

    @property
    def query(self) -> Floats:
        return self.values[len(self.members.y) :]

    def standardised(self) -> Standardised:
        if self._standardised is None:
            self._standardised = standardise(self.values, self.members)
        return self._standardised

    def moments(self) -> Moments:
        if self._moments is None:
            self._moments = moments(self.values, self.members, np.arange(len(self.members.y)))
        return self._moments

    def added(self, size: int) -> Features:
        """The one feature that is the sum of the first `size`."""
        if size not in self._added:
            self._added[size] = Features(self.training, added(self.values, size))
        return self._added[size]

    def leading_constants(self) -> int:
        """How many columns come before the first one that varies in the training part."""
        return _leading_constants(self.train) if self.genes is None else 0  # a constant gene is never selected


def learn_cuts(training: Training, genes: Ints) -> Floats:
    expression = training.expression
    return cut_points(expression.order(), expression.values, genes, training.y, training.counts, training.members)


def discretised(values: Floats, cuts: Floats) -> Floats:
    """Bin numbers. A value equal to a cut falls below it."""
    bins = np.zeros(values.shape)
    for cut in cuts.T:
        bins += values > cut
    return bins


@kernel
def added(values: Floats, size: int) -> Floats:
    sums = matrix(len(values), 1)
    for row in range(len(values)):
        for value in values[row, :size]:
            sums[row, 0] += value
    return sums


@kernel
def _leading_constants(train: Floats) -> int:
    for feature in range(train.shape[1]):
        for member in range(len(train)):
            if train[member, feature] != train[0, feature]:
                return feature
    return train.shape[1]


@kernel
def _gather(values: Floats, members: Ints, queries: Ints, genes: Ints) -> Floats:
    features = matrix(len(members) + len(queries), len(genes))
    for row in range(len(features)):
        sample = members[row] if row < len(members) else queries[row - len(members)]
        for column in range(len(genes)):
            features[row, column] = values[sample, U(genes[column])]
    return features


@kernel
def standardise(values: Floats, members: Members) -> Standardised:
    size = len(members.y)
    n_features = values.shape[1]
    centres = vector(n_features)
    factors = vector(n_features)
    for member in range(size):  # about the first member, so that a constant feature's centre is exact
        for feature in range(n_features):
            centres[feature] += members.counts[member] * (values[member, feature] - values[0, feature])
    for feature in range(n_features):
        centres[feature] = values[0, feature] + centres[feature] / members.n
    for member in range(size):
        for feature in range(n_features):
            factors[feature] += members.counts[member] * (values[member, feature] - centres[feature]) ** 2
    for feature in range(n_features):
        factors[feature] = np.sqrt((members.n - 1) / factors[feature]) if factors[feature] > 0 else 0.0
    rows = matrix(len(values), padded(n_features))
    columns = matrix(n_features, padded(size))
    for row in range(len(values)):
        for feature in range(n_features):
            rows[row, feature] = (values[row, feature] - centres[feature]) * factors[feature]
    for feature in range(n_features):
        for member in range(size):
            columns[feature, member] = rows[member, feature]
    return Standardised(rows, columns, centres, factors)

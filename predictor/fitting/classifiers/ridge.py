"""Ridge discriminant: penalised least squares on class indicators, which unlike DLDA allows for correlated genes.

Features are divided by s + s0, as in PAM. The penalty is a fixed share of a sample's mean squared length, so nothing
needs tuning. It also keeps the equations so well conditioned that single precision solves them to four digits or more.
"""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.fitting.algebra import (
    add_strip,
    dot,
    linear_scores,
    matrix,
    padded,
    single_matrix,
    to_common_scale,
    vector,
)
from predictor.fitting.cholesky import inverse_factor
from predictor.fitting.classifiers import linear
from predictor.fitting.features import Features
from predictor.fitting.jit import Signed, helper, kernel, kernel_keeping_gil
from predictor.fitting.lanes import WIDTH
from predictor.fitting.rankers.sam import fudge
from predictor.fitting.training import Members, Moments

PENALTY = 0.3


class _Problem(NamedTuple):
    """Both sides are centred on their weighted means, which settles the intercept, and multiplied by `roots`."""

    rows: Array  # members x features, float32
    targets: Array  # classes x members, float32
    roots: Floats  # of the members' weights
    centres: Floats
    factors: Floats
    penalties: Floats  # for the first 1, 2, ... features
    class_means: Floats


class _Solution(NamedTuple):
    coefficients: Array  # classes x features
    residuals: Floats  # classes x members
    freedoms: Floats  # per member: 1 less its leverage, not counting the intercept's


def _sweep(features: Features, sizes: Ints, out: Floats) -> tuple[Floats, Floats]:
    """Each size is solved from the smaller table of products. Gene lists are nested, so the members' only grow."""
    training = features.training
    problem = _pose(features.train, features.members, features.moments(), training.learn(fudge))
    given = problem, features.members, training.settings.balanced, features.query
    n_few = int(sizes.searchsorted(len(problem.rows)))
    if n_few:
        widest = problem.rows[:, : sizes[n_few - 1]]
        rule = _fit_and_score(*given, widest.T @ widest, sizes[:n_few], out)
    products = np.zeros((len(problem.rows),) * 2 if n_few < len(sizes) else (0, 0), np.float32)
    for step in range(n_few, len(sizes)):
        training.tick()
        added = problem.rows[:, sizes[step - 1] if step > n_few else 0 : sizes[step]]
        rule = _fit_and_score(*given, _accumulated(added @ added.T, products), sizes[step : step + 1], out[step:])
    return rule


@kernel_keeping_gil
def _accumulated(more: Array, sums: Array) -> Array:
    """NumPy would hand over the GIL for this."""
    for row in range(len(sums)):
        for column in range(len(sums)):
            sums[row, column] += more[row, column]
    return sums


@kernel
def _fit_and_score(
    problem: _Problem, members: Members, balanced: bool, query: Floats, products: Array, sizes: Ints, out: Floats
) -> tuple[Floats, Floats]:
    for step, size in enumerate(sizes):
        factor = inverse_factor(products, min(size, len(problem.rows)), problem.penalties[size - 1])
        solution = _by_features(problem, factor) if size < len(problem.rows) else _by_members(problem, factor, size)
        weights, intercepts = _rule(solution, problem, members, balanced, size)
        linear_scores(out[step], query, weights, intercepts, size)
    return weights, intercepts


@helper
def _by_features(problem: _Problem, factor: Array) -> _Solution:
    """From the features' products with each other, while they are fewer than the members."""
    size, width = factor.shape
    n_classes, n_members = problem.targets.shape
    transposed = single_matrix(size, width)
    for row in range(size):
        for column in range(row + 1):
            transposed[column, row] = factor[row, column]
    whitened = single_matrix(n_members, width)
    for column in range(0, size, WIDTH):
        add_strip(whitened, problem.rows, transposed, Signed(0), min(column + WIDTH, size), column)
    pulls = _weighted_sums(problem.targets, whitened, size)
    solution = _Solution(_weighted_sums(pulls, factor, size), matrix(n_classes, n_members), vector(n_members))
    for member in range(n_members):
        solution.freedoms[member] = 1 - dot(whitened[member], whitened[member], width)
        for label in range(n_classes):
            fitted = dot(whitened[member], pulls[label], width)
            solution.residuals[label, member] = problem.targets[label, member] - fitted
    return solution


@helper
def _by_members(problem: _Problem, factor: Array, size: int) -> _Solution:
    """From the members' products with each other."""
    n_classes, n_members = problem.targets.shape
    penalty = problem.penalties[size - 1]
    pulls = single_matrix(n_classes, padded(n_members))
    freedoms = vector(n_members)
    for member in range(n_members):
        for label in range(n_classes):
            pulls[label, member] = dot(factor[member], problem.targets[label], member + 1)
        for earlier in range(member + 1):
            freedoms[earlier] += penalty * factor[member, earlier] ** 2
    duals = _weighted_sums(pulls, factor, n_members)
    residuals = matrix(n_classes, n_members)
    for label in range(n_classes):
        for member in range(n_members):
            residuals[label, member] = penalty * duals[label, member]
    return _Solution(_weighted_sums(duals, problem.rows, size), residuals, freedoms)


@helper
def _weighted_sums(weights: Array, rows: Array, size: int) -> Array:
    """weights @ rows[:, :size], padded. The weights are few, so the rows are read once, and in order."""
    sums = single_matrix(len(weights), padded(size))
    for row in range(len(rows)):
        for label in range(len(weights)):
            weight = weights[label, row]
            for column in range(size):
                sums[label, column] += weight * rows[row, column]
    return sums


@kernel
def _pose(train: Floats, members: Members, moments: Moments, s0: float) -> _Problem:
    n_members, n_features = train.shape
    n_classes = len(members.sizes)
    centres = vector(n_features)
    squares = vector(n_features)
    for label in range(n_classes):
        for feature in range(n_features):
            gap = moments.class_means[label, feature] - moments.means[feature]
            centres[feature] += members.priors[label] * gap
            squares[feature] += moments.squares[label, feature] + members.sizes[label] * gap**2
    factors = vector(n_features)
    penalties = vector(n_features)
    length = 0.0
    for feature in range(n_features):
        centres[feature] += moments.means[feature]
        factors[feature] = 1 / (np.sqrt(moments.variances[feature]) + s0)
        length += squares[feature] * factors[feature] ** 2 / members.n
        penalties[feature] = PENALTY * length
    rows = np.empty((n_members, n_features), np.float32)
    targets = np.empty((n_classes, n_members), np.float32)
    roots = vector(n_members)
    for member in range(n_members):
        root = roots[member] = np.sqrt(members.counts[member] * members.weights[members.y[member]])
        for feature in range(n_features):
            rows[member, feature] = root * factors[feature] * (train[member, feature] - centres[feature])
        for label in range(n_classes):
            targets[label, member] = root * ((members.y[member] == label) - members.priors[label])
    return _Problem(rows, targets, roots, centres, factors, penalties, moments.class_means)


@helper
def _rule(solution: _Solution, problem: _Problem, members: Members, balanced: bool, size: int) -> tuple[Floats, Floats]:
    """The weights and intercepts for the features' own values, on the common scale."""
    n_classes = len(members.sizes)
    weights = matrix(n_classes, size)
    intercepts = vector(n_classes)
    for label in range(n_classes):
        for feature in range(size):
            weights[label, feature] = solution.coefficients[label, feature] * problem.factors[feature]
        intercepts[label] = members.priors[label] - dot(weights[label], problem.centres, size)
    # With many genes a small class is fitted well, yet its new samples drift towards the large ones. Leave-one-out
    # scores, which have a closed form, show by how much. Each class's zero goes midway between it and the rest.
    for member in range(len(members.y) if balanced else 0):
        own = members.y[member]
        root = problem.roots[member]
        freedom = solution.freedoms[member] - root**2 / members.n
        for label in range(n_classes):
            left_out = (label == own) - solution.residuals[label, member] / (root * freedom)
            side = 0.5 if label == own else 0.5 / (n_classes - 1)
            intercepts[label] -= side * left_out * members.counts[member] / members.sizes[own]
    to_common_scale(weights, intercepts, problem.class_means, size)
    return weights, intercepts


RIDGE = linear.linear_classifier(_sweep)

"""Ridge discriminant: penalised least squares on class indicators, which unlike DLDA allows for correlated genes.

Features are divided by s + s0, as in PAM. The penalty is a fixed share of a sample's mean squared length, so nothing
needs tuning. It also keeps the equations so well conditioned that single precision solves them to four digits or more.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.fitting.algebra import matrix, to_common_scale, vector
from predictor.fitting.cholesky import inverse_factor
from predictor.fitting.classifiers import linear
from predictor.fitting.features import Features
from predictor.fitting.jit import kernel
from predictor.fitting.rankers.sam import fudge
from predictor.fitting.training import Members, Moments

PENALTY = 0.3


class _Problem(NamedTuple):
    """Both sides are centred on their weighted means, which settles the intercept, and multiplied by `roots`."""

    rows: Array  # members x features, float32
    targets: Array  # members x classes, float32
    roots: Floats  # of the members' weights
    centres: Floats
    factors: Floats
    penalties: Floats  # for the first 1, 2, ... features


class _Solution(NamedTuple):
    coefficients: Array  # classes x features
    residuals: Array  # members x classes
    freedoms: Array  # per member: 1 less its leverage, not counting the intercept's


def _sweep(features: Features, sizes: Ints, out: Floats) -> tuple[Floats, Floats]:
    training = features.training
    moments = features.moments()
    problem = _pose(features.train, features.members, moments, training.learn(fudge))
    few = sizes < len(problem.rows)
    solutions = (*_by_features(problem, sizes[few].tolist()), *_by_members(problem, sizes[~few].tolist(), features))
    for solution, scores in zip(solutions, out, strict=True):
        weights, intercepts = _rule(solution, problem, features.members, moments, training.settings.balanced)
        scores[:] = features.query[:, : weights.shape[1]] @ weights.T + intercepts
    return weights, intercepts


def _by_features(problem: _Problem, sizes: list[int]) -> Iterator[_Solution]:
    """From the features' products with each other, while they are fewer than the members."""
    widest = problem.rows[:, : max(sizes, default=0)]
    products = widest.T @ widest
    for size in sizes:
        factor = inverse_factor(products[:size, :size], problem.penalties[size - 1])
        whitened = widest[:, :size] @ factor.T
        pulls = problem.targets.T @ whitened
        leverages = np.einsum("ij,ij->i", whitened, whitened)
        yield _Solution(pulls @ factor, problem.targets - whitened @ pulls.T, 1 - leverages)


def _by_members(problem: _Problem, sizes: list[int], features: Features) -> Iterator[_Solution]:
    """From the members' products with each other. Gene lists are nested, so those only grow."""
    products = np.zeros((len(problem.rows),) * 2, np.float32)
    for done, size in zip([0, *sizes], sizes, strict=False):
        features.training.tick()
        added = problem.rows[:, done:size]
        products += added @ added.T
        penalty = float(problem.penalties[size - 1])
        factor = inverse_factor(products, penalty)
        duals = factor.T @ (factor @ problem.targets)
        freedoms = penalty * np.einsum("ij,ij->j", factor, factor)
        yield _Solution(duals.T @ problem.rows[:, :size], penalty * duals, freedoms)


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
    targets = np.empty((n_members, n_classes), np.float32)
    roots = vector(n_members)
    for member in range(n_members):
        root = roots[member] = np.sqrt(members.counts[member] * members.weights[members.y[member]])
        for feature in range(n_features):
            rows[member, feature] = root * factors[feature] * (train[member, feature] - centres[feature])
        for label in range(n_classes):
            targets[member, label] = root * ((members.y[member] == label) - members.priors[label])
    return _Problem(rows, targets, roots, centres, factors, penalties)


@kernel
def _rule(
    solution: _Solution, problem: _Problem, members: Members, moments: Moments, balanced: bool
) -> tuple[Floats, Floats]:
    """The weights and intercepts for the features' own values, on the common scale."""
    n_classes, size = solution.coefficients.shape
    weights = matrix(n_classes, size)
    intercepts = vector(n_classes)
    for label in range(n_classes):
        intercept = members.priors[label]
        for feature in range(size):
            weights[label, feature] = solution.coefficients[label, feature] * problem.factors[feature]
            intercept -= weights[label, feature] * problem.centres[feature]
        intercepts[label] = intercept
    # With many genes a small class is fitted well, yet its new samples drift towards the large ones. Leave-one-out
    # scores, which have a closed form, show by how much. Each class's zero goes midway between it and the rest.
    for member in range(len(members.y) if balanced else 0):
        own = members.y[member]
        root = problem.roots[member]
        freedom = solution.freedoms[member] - root**2 / members.n
        for label in range(n_classes):
            left_out = (label == own) - solution.residuals[member, label] / (root * freedom)
            side = 0.5 if label == own else 0.5 / (n_classes - 1)
            intercepts[label] -= side * left_out * members.counts[member] / members.sizes[own]
    to_common_scale(weights, intercepts, moments.class_means, size)
    return weights, intercepts


RIDGE = linear.linear_classifier(_sweep)

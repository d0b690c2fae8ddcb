"""Support vector machines as libsvm fits them: C = 1, one class against one, on standardised features.

The solver is sequential minimal optimisation with second-order pair selection (Fan, Chen & Lin 2005).
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import add_product, fill, first_largest, integers, matrix, padded, vector
from predictor.fitting.classifiers import Classifier, Formula, Parameters
from predictor.fitting.features import Features, Standardised
from predictor.fitting.jit import Signed, U, arrayless_helper, helper, inlined, kernel
from predictor.fitting.lanes import (
    WIDTH,
    greater,
    if_greater,
    largest,
    load,
    multiply_add,
    spread,
    store,
    tag_of,
    tagged,
)
from predictor.fitting.training import Members

TOLERANCE = 1e-3
# Where only calls are wanted, the solver stops once every query's decision is this many times the tolerance reached.
# On real studies, solving on to the end moves a decision by up to about three times that tolerance.
_CLEAR = 8.0
_FIRST_TOLERANCE = 0.25
_FLAT = 1e-12  # stands in for a curvature of 0
_FAR = 1e100  # stands in for infinity, which cannot be tagged
_MOST_STEPS = 10_000_000


class _Machines(NamedTuple):
    """One machine for each pair of classes a < b. A positive decision is a vote for a."""

    coefficients: Floats  # classes x members: a member's signed weight in the machine against each other class
    intercepts: Floats  # classes x classes
    leads: Floats  # classes x classes: the size of a typical training sample's decision


class _Problem(NamedTuple):
    """The dual problem of one machine, in signed weights. Padding can neither rise nor fall."""

    weights: Floats
    lower: Floats
    upper: Floats
    errors: Floats  # target less the decision without its intercept
    diagonal: Floats
    stuck_up: Floats  # -_FAR where the weight cannot rise, else 0
    stuck_down: Floats  # _FAR where the weight cannot fall, else 0


def _sweep(radial: bool, features: Features, sizes: Ints, out: Floats) -> _Machines:
    calls_only = features.training.calls_only
    return fit_and_score(features.standardised(), features.members, radial, calls_only, sizes, out)


def _fit(radial: bool, features: Features) -> Parameters:
    data = features.standardised()
    members = features.members
    n_features = features.values.shape[1]
    machines = _sweep(radial, features, np.array([n_features]), np.empty((1, 0, len(members.sizes))))
    support = np.flatnonzero(machines.coefficients.any(axis=0))
    return machines._asdict() | {
        "centres": data.centres,
        "factors": data.factors,
        "vectors": data.rows[support, :n_features],
        "labels": members.y[support],
        "coefficients": machines.coefficients[:, support],
    }


def _score(radial: bool, parameters: Parameters, query: Floats, n_classes: int) -> Floats:
    vectors = parameters["vectors"]
    out = np.empty((len(query), n_classes))
    rows = np.concatenate([vectors, (query - parameters["centres"]) * parameters["factors"]])
    columns = np.ascontiguousarray(np.pad(vectors.T, ((0, 0), (0, -len(vectors) % WIDTH))))
    machines = _Machines(*(parameters[name] for name in _Machines._fields))
    _score_saved(rows, columns, parameters["labels"].astype(np.int64), machines, radial, out)
    return out


def _is_sound(parameters: Parameters, n_classes: int, n_features: int) -> bool:
    leads = parameters["leads"][np.triu_indices(n_classes, 1)]
    return bool(np.isin(parameters["labels"], range(n_classes)).all() and (leads > 0).all())


def _formula(parameters: Parameters, n_classes: int) -> Formula | None:
    if n_classes > 2:  # a vote among several machines is no single weighted sum
        return None
    weights = parameters["coefficients"].sum(axis=0) @ parameters["vectors"] * parameters["factors"]
    intercept = parameters["intercepts"][0, 1] - weights @ parameters["centres"]
    sides = np.array([0.5, -0.5]) / parameters["leads"][0, 1]
    return Formula(np.outer(sides, weights), sides * intercept)


@kernel
def fit_and_score(
    data: Standardised, members: Members, radial: bool, calls_only: bool, sizes: Ints, out: Floats
) -> _Machines:
    n_members = len(members.y)
    n_classes = len(members.sizes)
    width = data.columns.shape[1]
    machines = _Machines(matrix(n_classes, n_members), matrix(n_classes, n_classes), matrix(n_classes, n_classes))
    products = matrix(len(data.rows), width)
    norms = vector(len(data.rows))
    kernels = matrix(len(data.rows), width) if radial else products
    done = Signed(0)
    for step, size in enumerate(sizes):  # gene lists are nested, so the products only grow
        add_product(products, data.rows, data.columns, done, size, width)
        if radial:
            _add_norms(norms, data.rows, done, size)
            _radial(kernels, products, norms, n_members, size)
        done = size
        for first in range(n_classes):
            for second in range(first + 1, n_classes):
                _fit_machine(kernels, members, first, second, calls_only, machines)
        _score_rows(kernels[n_members:], members.y, machines, out[step])
    return machines


@kernel
def _score_saved(rows: Floats, columns: Floats, y: Ints, machines: _Machines, radial: bool, out: Floats) -> None:
    (size, width) = columns.shape
    norms = vector(len(rows))
    kernels = matrix(len(rows), width)
    add_product(kernels, rows, columns, Signed(0), size, width)
    if radial:
        _add_norms(norms, rows, Signed(0), size)
        _radial(kernels, kernels, norms, len(y), size)
    _score_rows(kernels[len(y) :], y, machines, out)


@arrayless_helper
def _add_norms(norms: Floats, rows: Floats, first: int, last: int) -> None:
    for row in range(len(rows)):
        for feature in range(first, last):
            norms[row] += rows[row, feature] ** 2


@arrayless_helper
def _radial(kernels: Floats, products: Floats, norms: Floats, n_members: int, size: int) -> None:
    for row in range(len(norms)):
        for member in range(min(row + 1, n_members)):
            kernels[row, member] = np.exp((2 * products[row, member] - norms[row] - norms[member]) / size)
        for member in range(row if row < n_members else 0):
            kernels[member, row] = kernels[row, member]


@helper
def _fit_machine(
    kernels: Floats, members: Members, first: int, second: int, calls_only: bool, machines: _Machines
) -> None:
    starts = members.starts
    n_first = starts[first + 1] - starts[first]
    size = n_first + starts[second + 1] - starts[second]
    chosen = integers(size)
    width = padded(size)
    queries = kernels[len(members.y) :]
    for place in range(size):
        chosen[place] = starts[first] + place if place < n_first else starts[second] + place - n_first
    if size < len(members.y):
        kernels = _submatrix(kernels, chosen)
    block = matrix(7, width)
    problem = _Problem(block[0], block[1], block[2], block[3], block[4], block[5], block[6])
    for place, member in enumerate(chosen):
        cost = members.counts[member] * members.weights[members.y[member]]  # a duplicate doubles the bound
        if place < n_first:
            problem.upper[place] = cost
            problem.errors[place] = 1.0
        else:
            problem.lower[place] = -cost
            problem.errors[place] = -1.0
        problem.diagonal[place] = kernels[place, place]
    for place in range(width):
        _set_weight(problem, place, 0.0)

    tolerance = _FIRST_TOLERANCE if calls_only else TOLERANCE
    _solve(kernels, problem, tolerance)
    while tolerance > TOLERANCE:
        closest = _closest_decision(queries, chosen, problem)
        if closest > _CLEAR * tolerance:
            break
        tolerance = max(0.8 * closest / _CLEAR, TOLERANCE)
        _solve(kernels, problem, tolerance)

    gap = 2.0
    for place, member in enumerate(chosen):
        own, rival, side = (first, second, 1) if place < n_first else (second, first, -1)
        machines.coefficients[rival, member] = problem.weights[place]
        gap -= side * problem.errors[place] * members.counts[member] / members.sizes[own]
    machines.intercepts[first, second] = _intercept(problem, size)
    machines.leads[first, second] = max(gap / 2, 0.5)  # the floor keeps a machine that learnt nothing modest


@arrayless_helper
def _closest_decision(queries: Floats, chosen: Ints, problem: _Problem) -> float:
    intercept = _intercept(problem, len(chosen))
    closest = np.inf
    for query in range(len(queries)):
        decision = intercept
        for place in range(len(chosen)):
            decision += problem.weights[place] * queries[query, U(chosen[place])]
        closest = min(closest, abs(decision))
    return closest


@helper
def _submatrix(kernels: Floats, chosen: Ints) -> Floats:
    part = matrix(len(chosen), padded(len(chosen)))
    for row in range(len(chosen)):
        for column in range(len(chosen)):
            part[row, column] = kernels[chosen[row], U(chosen[column])]
    return part


@inlined
def _set_weight(problem: _Problem, place: int, weight: float) -> None:
    problem.weights[place] = weight
    problem.stuck_up[place] = 0.0 if weight < problem.upper[place] else -_FAR
    problem.stuck_down[place] = 0.0 if weight > problem.lower[place] else _FAR


@arrayless_helper
def _solve(kernels: Floats, problem: _Problem, tolerance: float) -> None:
    """Move weight from one member to another until no pair's errors differ by more than the tolerance."""
    errors = problem.errors
    diagonal = problem.diagonal
    width = len(problem.errors)
    rising = U(0)
    falling = U(0)
    moved = 0.0
    for _ in range(_MOST_STEPS):
        # Apply the last move, and find the highest error that can rise and the lowest that can fall.
        high = spread(-np.inf)
        low = spread(np.inf)
        for start in range(0, width, WIDTH):
            change = load(kernels, (falling, start)) - load(kernels, (rising, start))
            error = multiply_add(spread(moved), change, load(errors, start))
            store(errors, start, error)
            up = error + load(problem.stuck_up, start)
            down = error + load(problem.stuck_down, start)
            high = greater(tagged(up, start), high)
            low = if_greater(low, down, down, low)
        highest = largest(high)
        if highest + largest(spread(0.0) - low) < tolerance:
            return
        rising = tag_of(highest)

        # Its partner is the one whose move gains most.
        best = spread(0.0)
        for start in range(0, width, WIDTH):
            slope = greater(
                spread(errors[rising]) - (load(errors, start) + load(problem.stuck_down, start)), spread(0.0)
            )
            both = spread(diagonal[rising]) + load(diagonal, start)
            curvature = greater(multiply_add(spread(-2.0), load(kernels, (rising, start)), both), spread(_FLAT))
            best = greater(tagged(slope * slope / curvature, start), best)
        falling = tag_of(largest(best))
        moved = _move(problem, rising, falling, kernels[rising, falling])


@inlined
def _move(problem: _Problem, rising: int, falling: int, product: float) -> float:
    curvature = max(problem.diagonal[rising] + problem.diagonal[falling] - 2 * product, _FLAT)
    up = problem.weights[rising]
    down = problem.weights[falling]
    room_up = problem.upper[rising] - up
    room_down = down - problem.lower[falling]
    moved = min((problem.errors[rising] - problem.errors[falling]) / curvature, room_up, room_down)
    _set_weight(problem, rising, problem.upper[rising] if room_up - moved < _FLAT else up + moved)
    _set_weight(problem, falling, problem.lower[falling] if room_down - moved < _FLAT else down - moved)
    return moved


@arrayless_helper
def _intercept(problem: _Problem, size: int) -> float:
    """The mean error of the members on the margin or, with none there, the middle of the allowed range."""
    errors = 0.0
    n_free = 0
    high = -np.inf
    low = np.inf
    for place in range(size):
        error = problem.errors[place]
        high = max(high, error + problem.stuck_up[place])
        low = min(low, error + problem.stuck_down[place])
        if problem.stuck_up[place] == problem.stuck_down[place]:
            errors += error
            n_free += 1
    return errors / n_free if n_free else (high + low) / 2


@helper
def _score_rows(kernels: Floats, y: Ints, machines: _Machines, out: Floats) -> None:
    """A class scores half its worst decision. The winner of the vote is lifted to the top if it is not there."""
    n_classes = len(machines.intercepts)
    sums = matrix(n_classes, n_classes)
    votes = vector(n_classes)
    for row in range(len(out)):
        scores = out[row]
        fill(scores, np.inf)
        fill(votes, 0.0)
        for rival in range(n_classes):
            fill(sums[rival], 0.0)
            for member in range(len(y)):
                if machines.coefficients[rival, member]:
                    sums[rival, y[member]] += machines.coefficients[rival, member] * kernels[row, member]
        for first in range(n_classes):
            for second in range(first + 1, n_classes):
                decision = sums[second, first] + sums[first, second] + machines.intercepts[first, second]
                votes[first if decision >= 0 else second] += 1
                half = decision / (2 * machines.leads[first, second])
                scores[first] = min(scores[first], half)
                scores[second] = min(scores[second], -half)
        winner = first_largest(votes)
        top = first_largest(scores)
        if winner != top:
            scores[winner] = scores[top] + 1e-4


_SHAPES: dict[str, tuple[str, ...]] = {
    "centres": ("features",),
    "factors": ("features",),
    "vectors": ("vectors", "features"),
    "labels": ("vectors",),
    "coefficients": ("classes", "vectors"),
    "intercepts": ("classes", "classes"),
    "leads": ("classes", "classes"),
}


def _classifier(radial: bool) -> Classifier:
    sweep = partial(_sweep, radial)
    fit = partial(_fit, radial)
    score = partial(_score, radial)
    return Classifier(sweep=sweep, fit=fit, score=score, shapes=_SHAPES, is_sound=_is_sound)


LINEAR = replace(_classifier(radial=False), formula=_formula)
RBF = _classifier(radial=True)

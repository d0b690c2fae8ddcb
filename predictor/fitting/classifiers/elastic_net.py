"""Elastic-net logistic regression along a path of falling penalties, as glmnet fits it (Friedman 2010), alpha 0.5.

Two classes have one row of coefficients, and more have one row each. For a cap on the number of genes, the predictor is
the last point of the path before that cap is first passed.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import integers, matrix, padded, vector
from predictor.fitting.classifiers import OwnGenesClassifier, Parameters, linear
from predictor.fitting.jit import arrayless_helper, helper, kernel
from predictor.fitting.lanes import WIDTH, load, multiply_add, spread, store, total
from predictor.fitting.training import Training

ALPHA = 0.5
STEPS = 100
TOLERANCE = 1e-7  # on the weighted square of a coefficient's change
_EXPLAINED = 0.999  # the path ends once this share of the deviance is explained
_MOST_ROUNDS = 1000


class Point(NamedTuple):
    """A point of the path, on the genes' own scale."""

    penalty: float
    genes: Ints  # those with a non-zero coefficient, by falling standardised size
    weights: Floats  # classes x genes
    intercepts: Floats


class _Fit(NamedTuple):
    """The state of the descent, over the genes that are in play. Members are padded."""

    targets: Floats  # rows x members
    shares: Floats  # each member's weight, summing to 1
    links: Floats  # rows x members: the linear predictor
    residuals: Floats  # rows x members: share * (target - probability)
    intercepts: Floats


class _Pool(NamedTuple):
    """All genes, and what standardises them."""

    values: Floats
    samples: Ints
    centres: Floats
    factors: Floats


class _InPlay(NamedTuple):
    """The genes that the descent works on."""

    genes: Ints
    columns: Floats  # genes x members, standardised
    coefficients: Floats  # genes x rows


class Step(NamedTuple):
    n_genes: int
    point: Callable[[], Point]  # made on demand, since a search needs few


def path(training: Training) -> Iterator[Step]:
    fit, pool = _null_fit(training), _Pool(training.expression.values, training.members.samples, *_scaling(training))
    slopes = _steepest(pool, fit.residuals)
    if not slopes.any():
        return
    smallest = 0.01 if training.members.n < np.count_nonzero(pool.factors) else 1e-4
    penalties = np.geomspace(1, smallest, STEPS) * slopes.max() / ALPHA
    play = _InPlay(np.empty(0, np.int64), np.empty((0, len(fit.shares))), np.empty((0, len(fit.links))))
    null_deviance = _descend(fit, play.columns, play.coefficients, 0.0)
    for previous, penalty in pairwise(penalties.tolist()):
        training.tick()
        play, slopes, deviance, n_genes = _advance(pool, fit, play, slopes, previous, penalty)
        yield Step(n_genes, partial(_point, penalty, play.genes, play.coefficients.copy(), fit.intercepts.copy(), pool))
        if deviance < (1 - _EXPLAINED) * null_deviance:
            return


def _null_fit(training: Training) -> _Fit:
    members = training.members
    n_classes, width = len(members.sizes), -(-len(members.y) // WIDTH) * WIDTH
    classes = np.arange(n_classes) if n_classes > 2 else np.array([1])
    targets, shares = np.zeros((len(classes), width)), np.zeros(width)
    targets[:, : len(members.y)] = members.y == classes[:, None]
    shares[: len(members.y)] = members.counts * members.weights[members.y] / members.n
    priors = members.priors
    intercepts = np.log(priors[classes] / priors[0])
    links = np.repeat(intercepts[:, None], width, axis=1)
    return _Fit(targets, shares, links, shares * (targets - priors[classes, None]), intercepts)


def _scaling(training: Training) -> tuple[Floats, Floats]:
    """Each gene's weighted mean and 1 / standard deviation, which is 0 for a constant gene."""
    members, moments = training.members, training.moments
    shares = members.priors[:, None]
    centres = moments.class_means[0] + (shares * (moments.class_means - moments.class_means[0])).sum(axis=0)
    spreads = moments.squares / members.sizes[:, None] + (moments.class_means - centres) ** 2
    return centres, 1 / np.sqrt(np.where(moments.variances > 0, (shares * spreads).sum(axis=0), np.inf))


def _point(penalty: float, genes: Ints, coefficients: Floats, at_mean: Floats, pool: _Pool) -> Point:
    sizes = np.abs(coefficients).max(axis=1, initial=0)
    kept = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    weights = np.ascontiguousarray(coefficients[kept].T * pool.factors[genes[kept]])
    intercepts = at_mean - (weights * pool.centres[genes[kept]]).sum(axis=1)
    if len(weights) == 1:
        weights, intercepts = np.concatenate([-weights, weights]) / 2, np.concatenate([-intercepts, intercepts]) / 2
    return Point(penalty, genes[kept], weights, intercepts)


def _capped(training: Training, caps: Ints) -> list[tuple[Ints, Parameters]]:
    n_classes = len(training.members.sizes)
    last = Step(0, partial(Point, np.inf, np.empty(0, np.int64), np.empty((n_classes, 0)), np.zeros(n_classes)))
    steps: list[Step] = []
    for step in path(training):
        while len(steps) < len(caps) and caps[len(steps)] < step.n_genes:
            steps.append(last)
        if len(steps) == len(caps):
            break
        last = step
    points = [step.point() for step in steps] + [last.point()] * (len(caps) - len(steps))
    return [(point.genes, _parameters(training, point)) for point in points]


def _parameters(training: Training, point: Point) -> Parameters:
    weights, intercepts = point.weights.copy(), point.intercepts.copy()
    class_means, no_rows = training.moments.class_means.take(point.genes, axis=1), np.empty((0, 0))
    linear.rescale_and_score(weights, intercepts, class_means, no_rows, no_rows)
    return {"weights": weights, "intercepts": intercepts}


@kernel
def _advance(
    pool: _Pool, fit: _Fit, play: _InPlay, slopes: Floats, previous: float, penalty: float
) -> tuple[_InPlay, Floats, float, int]:
    """Move to the next penalty. Also returns the new slopes, the deviance and how many genes have a coefficient."""
    # The strong rule guesses which genes will enter; the slopes of all genes then check the guess.
    play, n_solved, deviance = _admit(pool, play, slopes, ALPHA * (2 * penalty - previous)), -1, 0.0
    while len(play.genes) > n_solved:
        n_solved, deviance = len(play.genes), _descend(fit, play.columns, play.coefficients, penalty)
        slopes = _steepest(pool, fit.residuals)
        play = _admit(pool, play, slopes, ALPHA * penalty)
    n_genes = 0
    for coefficients in play.coefficients:
        n_genes += 1 if coefficients.any() else 0
    return play, slopes, deviance, n_genes


@helper
def _admit(pool: _Pool, play: _InPlay, slopes: Floats, bound: float) -> _InPlay:
    """Add the genes whose slope is above the bound."""
    size = n_old = len(play.genes)
    for gene in play.genes:
        slopes[gene] = 0
    for slope in slopes:
        size += slope > bound
    if size == n_old:
        return play
    new = _InPlay(integers(size), _extended(play.columns, size), _extended(play.coefficients, size))
    for place in range(n_old):
        new.genes[place] = play.genes[place]
    place = n_old
    for gene in range(len(slopes)):
        if slopes[gene] > bound:
            new.genes[place] = gene
            for member, sample in enumerate(pool.samples):
                new.columns[place, member] = (pool.values[sample, gene] - pool.centres[gene]) * pool.factors[gene]
            place += 1
    return new


@helper
def _extended(rows: Floats, size: int) -> Floats:
    longer = matrix(size, rows.shape[1])
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            longer[row, column] = rows[row, column]
    return longer


@kernel
def _steepest(pool: _Pool, residuals: Floats) -> Floats:
    """For each standardised gene, the largest size of the log-likelihood's slope along one of its coefficients."""
    values, samples, centres, factors = pool
    last = len(samples) - 1
    steepest, slopes = vector(len(centres)), matrix(len(residuals), 2048)
    for start in range(0, len(centres), slopes.shape[1]):
        end = min(start + slopes.shape[1], len(centres))
        centre, factor, out = centres[start:end], factors[start:end], steepest[start:end]
        for member in range(0, len(samples), 4):  # the residuals' padding is 0, so any sample can stand in there
            a, b = values[samples[member]][start:end], values[samples[min(member + 1, last)]][start:end]
            c, d = values[samples[min(member + 2, last)]][start:end], values[samples[min(member + 3, last)]][start:end]
            for row in range(len(residuals)):
                slope, (of_a, of_b, of_c, of_d) = slopes[row], residuals[row, member : member + 4]
                for gene in range(len(out)):
                    zero = centre[gene]
                    half = of_a * (a[gene] - zero) + of_b * (b[gene] - zero)
                    slope[gene] += half + (of_c * (c[gene] - zero) + of_d * (d[gene] - zero))
        for row in range(len(residuals)):
            for gene in range(len(out)):
                out[gene], slopes[row, gene] = max(out[gene], abs(slopes[row, gene]) * factor[gene]), 0.0
    return steepest


@kernel
def _descend(fit: _Fit, columns: Floats, coefficients: Floats, penalty: float) -> float:
    """Newton steps, one row of coefficients at a time, until none moves. Returns the deviance."""
    width = padded(len(fit.shares))
    curvatures, odds = vector(width), matrix(len(fit.links) + 1, width)
    for row in range(len(fit.links)):
        _update_odds(fit, row, odds)
    for _ in range(_MOST_ROUNDS):
        change = 0.0
        for row in range(len(fit.links)):
            _update_residuals(fit, row, odds, curvatures)
            change = max(change, _newton_step(fit, row, columns, coefficients, curvatures, penalty))
            _update_odds(fit, row, odds)
        if change < TOLERANCE:
            break
    deviance = 0.0
    for row in range(len(fit.links)):
        _update_residuals(fit, row, odds, curvatures)
        for member in range(width):
            deviance -= fit.shares[member] * fit.targets[row, member] * fit.links[row, member]
    for member in range(width):
        deviance += fit.shares[member] * np.log(odds[-1, member])
    return 2 * deviance


@arrayless_helper
def _update_odds(fit: _Fit, row: int, odds: Floats) -> None:
    """The last row of `odds` is the sum over classes, in which the first of two classes counts 1."""
    for member in range(len(fit.shares)):
        odds[row, member] = np.exp(min(max(fit.links[row, member], -300.0), 300.0))
        odds[-1, member] = len(fit.links) == 1
        for other in range(len(fit.links)):
            odds[-1, member] += odds[other, member]


@arrayless_helper
def _update_residuals(fit: _Fit, row: int, odds: Floats, curvatures: Floats) -> None:
    for member in range(len(fit.shares)):
        probability = odds[row, member] / odds[-1, member]
        fit.residuals[row, member] = fit.shares[member] * (fit.targets[row, member] - probability)
        curvatures[member] = fit.shares[member] * max(probability * (1 - probability), 1e-5)


@arrayless_helper
def _newton_step(
    fit: _Fit, row: int, columns: Floats, coefficients: Floats, curvatures: Floats, penalty: float
) -> float:
    """Coordinate descent on one row's quadratic approximation. Returns the largest weighted square of a move."""
    residuals, links, largest_move, all_genes = fit.residuals[row], fit.links[row], 0.0, True
    for _ in range(_MOST_ROUNDS):
        change = _move_intercept(fit, row, curvatures)
        for gene in range(len(columns)):
            old = coefficients[gene, row]
            if not (all_genes or old):
                continue
            slopes = bends = spread(0.0)
            for start in range(0, len(links), WIDTH):
                lanes = load(columns, (gene, start))
                slopes = multiply_add(lanes, load(residuals, start), slopes)
                bends = multiply_add(lanes * lanes, load(curvatures, start), bends)
            bend = total(bends)
            pull = total(slopes) + bend * old
            new = np.copysign(max(abs(pull) - ALPHA * penalty, 0.0), pull) / (bend + (1 - ALPHA) * penalty)
            if new != old:
                coefficients[gene, row], change = new, max(change, bend * (new - old) ** 2)
                for start in range(0, len(links), WIDTH):
                    move = spread(new - old) * load(columns, (gene, start))
                    store(links, start, load(links, start) + move)
                    store(residuals, start, load(residuals, start) - move * load(curvatures, start))
        largest_move = max(largest_move, change)
        if change < TOLERANCE and all_genes:
            break
        all_genes = change < TOLERANCE  # cycle over the non-zero ones until they rest, then look at all again
    return largest_move


@arrayless_helper
def _move_intercept(fit: _Fit, row: int, curvatures: Floats) -> float:
    slopes = bends = spread(0.0)
    for start in range(0, len(curvatures), WIDTH):
        slopes, bends = slopes + load(fit.residuals, (row, start)), bends + load(curvatures, start)
    move = total(slopes) / total(bends)
    fit.intercepts[row] += move
    for member in range(len(curvatures)):
        fit.links[row, member] += move
        fit.residuals[row, member] -= move * curvatures[member]
    return total(bends) * move**2


ELASTIC_NET = OwnGenesClassifier(path=_capped, score=linear.score, shapes=linear.SHAPES, formula=linear.formula)

"""Elastic-net logistic regression along a path of falling penalties, after glmnet (Friedman 2010), with alpha 0.5.

For a cap on the number of genes, the predictor is the last point of the path before that cap is first passed.

Reading every gene is what takes the time. So the path is followed on a shortlist: the genes in use, and those along
which the likelihood was steepest when the list was last drawn up.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import matrix, padded, vector
from predictor.fitting.classifiers import OwnGenesClassifier, Parameters, linear
from predictor.fitting.classifiers.descent import ALPHA, Fit, Shortlist, descend
from predictor.fitting.jit import U, kernel
from predictor.fitting.lanes import WIDTH
from predictor.fitting.training import Members, Moments, Training

STEPS = 16
SMALLEST = 0.01  # the last penalty, as a share of the one at which the first gene enters
TOLERANCE = 1e-5
RENEWAL = 0.4  # the shortlist is drawn up again once the penalty has fallen to this share
LEAST_NEWCOMERS = 100  # to a shortlist; there are as many as samples, if that is more
_EXPLAINED = 0.999  # the path ends once this share of the deviance is explained
_TILE = 1024  # genes whose running sums stay in the cache


class Point(NamedTuple):
    """A point of the path, on the genes' own scale."""

    penalty: float
    genes: Ints  # those with a non-zero coefficient, by falling standardised size
    weights: Floats  # classes x genes
    intercepts: Floats


class Step(NamedTuple):
    n_genes: int
    point: Callable[[int], Point]  # with at most that many genes; made on demand, since a search needs few


class _Pool(NamedTuple):
    """All genes, and what standardises them."""

    values: Floats
    samples: Ints
    centres: Floats
    factors: Floats  # 1 / standard deviation, or 0 for a constant gene


def path(training: Training) -> Iterator[Step]:
    fit = _null_fit(training.members)
    centres, factors, slopes = _at_the_start(training.moments, training.members)
    if not slopes.any():
        return
    pool = _Pool(training.expression.values, training.members.samples, centres, factors)
    # The first steps are short, since there each of them may pass a small cap.
    penalties = SMALLEST ** ((np.arange(1, STEPS + 1) / STEPS) ** 2) * slopes.max() / ALPHA
    shortlist = Shortlist(np.empty(0, np.int64), np.empty((0, len(fit.shares))), np.empty((len(fit.links), 0)))
    null_deviance, _ = descend(fit, shortlist, 0.0, TOLERANCE)
    shortlist = _renewed(shortlist, pool, slopes)
    renewed_at = penalties[0]
    for penalty in penalties.tolist():
        training.tick()
        if penalty < RENEWAL * renewed_at and len(shortlist.genes) < np.count_nonzero(factors):
            shortlist = _renewed(shortlist, pool, _steepest(pool, fit.residuals))
            renewed_at = penalty
        deviance, n_genes = descend(fit, shortlist, penalty, TOLERANCE)
        now = shortlist.genes, shortlist.coefficients.copy(), fit.intercepts.copy()
        yield Step(n_genes, partial(_point, penalty, pool, *now))
        if deviance < (1 - _EXPLAINED) * null_deviance:
            return


def _null_fit(members: Members) -> Fit:
    n_classes = len(members.sizes)
    classes = np.arange(n_classes) if n_classes > 2 else np.array([1])
    width = -(-len(members.y) // WIDTH) * WIDTH
    targets = np.zeros((len(classes), width))
    targets[:, : len(members.y)] = members.y == classes[:, None]
    shares = np.zeros(width)
    shares[: len(members.y)] = members.counts * members.weights[members.y] / members.n
    intercepts = np.log(members.priors[classes] / members.priors[0])
    return Fit(targets, shares, np.repeat(intercepts[:, None], width, axis=1), np.zeros_like(targets), intercepts)


@kernel
def _at_the_start(moments: Moments, members: Members) -> tuple[Floats, Floats, Floats]:
    """Each gene's centre and factor, and its steepest slope while no gene is in use. Class means tell all three."""
    class_means = moments.class_means
    n_classes, n_genes = class_means.shape
    centres = vector(n_genes)
    factors = vector(n_genes)
    slopes = vector(n_genes)
    for label in range(n_classes):
        for gene in range(n_genes):
            centres[gene] += members.priors[label] * class_means[label, gene]
    for label in range(n_classes):
        prior = members.priors[label]
        share = 1 / members.sizes[label]
        for gene in range(n_genes):
            gap = class_means[label, gene] - centres[gene]
            factors[gene] += prior * (moments.squares[label, gene] * share + gap**2)
            slopes[gene] = max(slopes[gene], prior * abs(gap))
    for gene in range(n_genes):
        factors[gene] = 1 / np.sqrt(factors[gene]) if moments.variances[gene] > 0 else 0.0
        slopes[gene] *= factors[gene]
    return centres, factors, slopes


@kernel
def _steepest(pool: _Pool, residuals: Floats) -> Floats:
    """For each standardised gene, the largest size of the log-likelihood's slope along one of its coefficients."""
    values, samples, centres, factors = pool
    last = len(samples) - 1
    steepest = vector(len(centres))
    slopes = matrix(len(residuals), _TILE)
    for start in range(0, len(centres), _TILE):
        end = min(start + _TILE, len(centres))
        centre = centres[start:end]
        for member in range(0, len(samples), 4):  # the residuals' padding is 0, so any sample can stand in there
            a = values[samples[member]][start:end]
            b = values[samples[min(member + 1, last)]][start:end]
            c = values[samples[min(member + 2, last)]][start:end]
            d = values[samples[min(member + 3, last)]][start:end]
            for row in range(len(residuals)):
                slope = slopes[row]
                of_a, of_b, of_c, of_d = residuals[row, member : member + 4]
                for gene in range(end - start):
                    zero = centre[gene]
                    half = of_a * (a[gene] - zero) + of_b * (b[gene] - zero)
                    slope[gene] += half + (of_c * (c[gene] - zero) + of_d * (d[gene] - zero))
        out = steepest[start:end]
        factor = factors[start:end]
        for row in range(len(residuals)):
            for gene in range(end - start):
                out[gene] = max(out[gene], abs(slopes[row, gene]) * factor[gene])
                slopes[row, gene] = 0.0
    return steepest


def _renewed(old: Shortlist, pool: _Pool, slopes: Floats) -> Shortlist:
    used = old.coefficients.any(axis=0)
    slopes[old.genes[used]] = np.inf
    n_passed_over = max(len(slopes) - int(used.sum()) - max(len(pool.samples), LEAST_NEWCOMERS), 0)
    genes = np.flatnonzero((slopes >= np.partition(slopes, n_passed_over)[n_passed_over]) & (slopes > 0))
    coefficients = np.zeros((len(old.coefficients), len(genes)))
    coefficients[:, genes.searchsorted(old.genes[used])] = old.coefficients[:, used]
    return Shortlist(genes, _columns(pool, genes), coefficients)


@kernel
def _columns(pool: _Pool, genes: Ints) -> Floats:
    n_members = len(pool.samples)
    columns = matrix(len(genes), padded(n_members))
    for first in range(0, n_members, 8):  # eight members fill a cache line of each column
        for place in range(len(genes)):
            gene = U(genes[place])
            for member in range(U(first), U(min(first + 8, n_members))):
                value = pool.values[U(pool.samples[member]), gene]
                columns[place, member] = (value - pool.centres[gene]) * pool.factors[gene]
    return columns


def _point(penalty: float, pool: _Pool, genes: Ints, coefficients: Floats, at_mean: Floats, most: int) -> Point:
    sizes = np.abs(coefficients).max(axis=0)
    kept = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), most)]
    weights = coefficients.take(kept, axis=1) * pool.factors[genes[kept]]
    intercepts = at_mean - (weights * pool.centres[genes[kept]]).sum(axis=1)
    if len(weights) == 1:
        weights = np.concatenate([-weights, weights]) / 2
        intercepts = np.concatenate([-intercepts, intercepts]) / 2
    return Point(penalty, genes[kept], weights, intercepts)


def _capped(training: Training, caps: Ints) -> list[tuple[Ints, Parameters]]:
    """If even the first point passes a cap, its largest coefficients serve."""
    steps: list[Step] = []
    last = None
    for step in path(training):
        while len(steps) < len(caps) and caps[len(steps)] < step.n_genes:
            steps.append(last or step)
        if len(steps) == len(caps):
            break
        last = step
    if not (steps or last):
        return [(np.empty(0, np.int64), {})] * len(caps)
    fits = [_fitted(training, step.point(cap)) for step, cap in zip(steps, caps.tolist(), strict=False)]
    if last and len(fits) < len(caps):
        fits += [_fitted(training, last.point(last.n_genes))] * (len(caps) - len(fits))
    return fits


def _fitted(training: Training, point: Point) -> tuple[Ints, Parameters]:
    class_means = training.moments.class_means.take(point.genes, axis=1)
    linear.rescale(point.weights, point.intercepts, class_means)
    return point.genes, {"weights": point.weights, "intercepts": point.intercepts}


ELASTIC_NET = OwnGenesClassifier(path=_capped, score=linear.score, shapes=linear.SHAPES, formula=linear.formula)
